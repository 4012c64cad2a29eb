#include "cmd/gc-summary/metrics.h"

#include <math.h>

#include "common/stats/quantile.h"

enum formula { COUNT, SUM, MEAN, LARGEST, P50, P95, P99, SHARE_OF_SPAN, PER_PAUSED_SECOND, SPREAD };

static const double percents[] = { [P50] = 50, [P95] = 95, [P99] = 99 };

struct metric {
	const char *name;
	enum kind_name kind;
	enum formula formula;
	const char *measure; /* a column of the gcs stream, or NULL */
};

enum { MAIN_METRICS = 14, DECIMALS = 4 };

static const struct metric metrics[] = {
	{ "gc_count", EVERY_GC, .formula = COUNT },
	{ "gen0_count", GEN0, .formula = COUNT },
	{ "gen1_count", GEN1, .formula = COUNT },
	{ "gen2_count", GEN2, .formula = COUNT },
	{ "pause_total_ms", EVERY_GC, SUM, "pause_ms" },
	{ "pause_mean_ms", EVERY_GC, MEAN, "pause_ms" },
	{ "pause_p50_ms", EVERY_GC, P50, "pause_ms" },
	{ "pause_p95_ms", EVERY_GC, P95, "pause_ms" },
	{ "pause_p99_ms", EVERY_GC, P99, "pause_ms" },
	{ "pause_max_ms", EVERY_GC, LARGEST, "pause_ms" },
	{ "pause_pct", EVERY_GC, SHARE_OF_SPAN, "pause_ms" },
	{ "allocated_bytes", EVERY_GC, SUM, "allocated_bytes" },
	{ "promoted_bytes", EVERY_GC, SUM, "promoted_bytes" },
	{ "heap_peak_bytes", EVERY_GC, LARGEST, "heap_before_bytes" },

	{ "blocking_gen2_count", BLOCKING_GEN2, .formula = COUNT },
	{ "background_count", BACKGROUND, .formula = COUNT },
	{ "gen0_pause_total_ms", GEN0, SUM, "pause_ms" },
	{ "gen0_pause_mean_ms", GEN0, MEAN, "pause_ms" },
	{ "gen0_pause_p95_ms", GEN0, P95, "pause_ms" },
	{ "gen1_pause_total_ms", GEN1, SUM, "pause_ms" },
	{ "gen1_pause_mean_ms", GEN1, MEAN, "pause_ms" },
	{ "gen1_pause_p95_ms", GEN1, P95, "pause_ms" },
	{ "ephemeral_pause_mean_ms", EPHEMERAL, MEAN, "pause_ms" },
	{ "blocking_gen2_pause_total_ms", BLOCKING_GEN2, SUM, "pause_ms" },
	{ "blocking_gen2_pause_mean_ms", BLOCKING_GEN2, MEAN, "pause_ms" },
	{ "blocking_gen2_pause_p95_ms", BLOCKING_GEN2, P95, "pause_ms" },
	{ "background_pause_total_ms", BACKGROUND, SUM, "pause_ms" },
	{ "background_pause_mean_ms", BACKGROUND, MEAN, "pause_ms" },
	{ "background_pause_p95_ms", BACKGROUND, P95, "pause_ms" },
	{ "suspend_total_ms", EVERY_GC, SUM, "suspend_ms" },
	{ "first_to_last_gc_s", EVERY_GC, SPREAD, "pause_ms" },
	{ "gen1_promoted_mean_bytes", GEN1, MEAN, "promoted_bytes" },
	{ "promoted_bytes_per_s", EVERY_GC, PER_PAUSED_SECOND, "promoted_bytes" },
	{ "heap_count", EVERY_GC, LARGEST, "heap_count" },
	{ "heap_before_mean_bytes", EVERY_GC, MEAN, "heap_before_bytes" },
	{ "heap_after_mean_bytes", EVERY_GC, MEAN, "heap_after_bytes" },
	{ "fragmentation_mean_bytes", EVERY_GC, MEAN, "fragmentation_bytes" },
	{ "committed_peak_bytes", EVERY_GC, LARGEST, "committed_before_bytes" },
	{ "committed_before_mean_bytes", EVERY_GC, MEAN, "committed_before_bytes" },
	{ "committed_after_mean_bytes", EVERY_GC, MEAN, "committed_after_bytes" },
	{ "committed_in_use_mean_bytes", EVERY_GC, MEAN, "committed_in_use_bytes" },
	{ "committed_decommit_mean_bytes", EVERY_GC, MEAN, "committed_decommit_bytes" },
	{ "committed_free_mean_bytes", EVERY_GC, MEAN, "committed_free_bytes" },
	{ "committed_global_free_mean_bytes", EVERY_GC, MEAN, "committed_global_free_bytes" },
	{ "committed_bookkeeping_mean_bytes", EVERY_GC, MEAN, "committed_bookkeeping_bytes" },
};

static size_t metric_count(bool all)
{
	return all ? LENGTH_OF(metrics) : MAIN_METRICS;
}

void add_metric_names(struct header *header, bool all)
{
	for (size_t i = 0; i < metric_count(all); i++)
		header_add(header, view_of(metrics[i].name));
}

struct header measures_needed(bool all)
{
	struct header measures = { 0 };

	for (size_t i = 0; i < metric_count(all); i++)
		if (metrics[i].measure &&
		    header_find(&measures, view_of(metrics[i].measure)) == NOT_FOUND)
			header_add(&measures, view_of(metrics[i].measure));
	return measures;
}

/* From the first pause's start to the last GC's end, as in PerfView. */
static double share_of_span(const struct totals *totals, double pause_ms)
{
	/* A pause outlasts its GC a little, which must not give over 100%. */
	double span_ms = totals->last_end_ms - totals->first_pause_ms;

	return 100 * pause_ms / (span_ms < pause_ms ? pause_ms : span_ms);
}

/* A quotient that is not finite becomes an empty cell. */
static struct number compute(struct totals *totals, const struct tsv_reader *in,
			     const struct metric *metric)
{
	struct kind *kind = &totals->kind[metric->kind];
	size_t column = metric->measure ? tsv_find(in, metric->measure) : NOT_FOUND;
	const struct measure *measure =
		column == NOT_FOUND ? &(struct measure){ 0 } : &kind->measure[column];

	if (metric->formula != COUNT && measure->count == 0)
		return number_of_real(NAN);
	switch (metric->formula) {
	case COUNT:
		return number_of_integer(kind->count);
	case SUM:
		return measure->sum;
	case MEAN:
		return number_of_real(measure->sum.real / (double)measure->count);
	case LARGEST:
		return measure->max;
	case P50:
	case P95:
	case P99:
		return number_of_real(
			percentile(kind->pauses.at, kind->pauses.len, percents[metric->formula]));
	case SHARE_OF_SPAN:
		return number_of_real(share_of_span(totals, measure->sum.real));
	case PER_PAUSED_SECOND:
		return number_of_real(1000 * measure->sum.real /
				      kind->measure[tsv_find(in, "pause_ms")].sum.real);
	case SPREAD:
		return number_of_real((totals->last_start_ms - totals->first_start_ms) / 1000);
	}
	return number_of_real(NAN);
}

void put_metrics(struct tsv_writer *out, struct totals *totals, const struct tsv_reader *in,
		 bool all)
{
	for (size_t i = 0; i < metric_count(all); i++) {
		struct number value = compute(totals, in, &metrics[i]);
		bool is_size = strstr(metrics[i].name, "_bytes") != NULL;

		if (value.is_integer)
			tsv_put_number(out, value);
		else
			tsv_put_fixed(out, value.real, is_size ? 0 : DECIMALS);
	}
}
