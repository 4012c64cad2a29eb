#include "cmd/gc-summary/metrics.h"

#include <math.h>

#include "common/stats/quantile.h"

enum formula { COUNT, SUM, MEAN, LARGEST, P50, P95, P99, SHARE_OF_SPAN, PER_PAUSED_SECOND, SPREAD };

struct metric {
	const char *name;
	enum kind_name kind;
	enum formula formula;
	enum measure_name measure;
};

enum { MAIN_METRICS = 14, DECIMALS = 4 };

static const struct metric metrics[] = {
	{ "gc_count", EVERY_GC, .formula = COUNT },
	{ "gen0_count", GEN0, .formula = COUNT },
	{ "gen1_count", GEN1, .formula = COUNT },
	{ "gen2_count", GEN2, .formula = COUNT },
	{ "pause_total_ms", EVERY_GC, SUM, PAUSE },
	{ "pause_mean_ms", EVERY_GC, MEAN, PAUSE },
	{ "pause_p50_ms", EVERY_GC, P50, PAUSE },
	{ "pause_p95_ms", EVERY_GC, P95, PAUSE },
	{ "pause_p99_ms", EVERY_GC, P99, PAUSE },
	{ "pause_max_ms", EVERY_GC, LARGEST, PAUSE },
	{ "pause_pct", EVERY_GC, SHARE_OF_SPAN, PAUSE },
	{ "allocated_bytes", EVERY_GC, SUM, ALLOCATED },
	{ "promoted_bytes", EVERY_GC, SUM, PROMOTED },
	{ "heap_peak_bytes", EVERY_GC, LARGEST, HEAP_BEFORE },

	{ "blocking_gen2_count", BLOCKING_GEN2, .formula = COUNT },
	{ "background_count", BACKGROUND, .formula = COUNT },
	{ "gen0_pause_total_ms", GEN0, SUM, PAUSE },
	{ "gen0_pause_mean_ms", GEN0, MEAN, PAUSE },
	{ "gen0_pause_p95_ms", GEN0, P95, PAUSE },
	{ "gen1_pause_total_ms", GEN1, SUM, PAUSE },
	{ "gen1_pause_mean_ms", GEN1, MEAN, PAUSE },
	{ "gen1_pause_p95_ms", GEN1, P95, PAUSE },
	{ "ephemeral_pause_mean_ms", EPHEMERAL, MEAN, PAUSE },
	{ "blocking_gen2_pause_total_ms", BLOCKING_GEN2, SUM, PAUSE },
	{ "blocking_gen2_pause_mean_ms", BLOCKING_GEN2, MEAN, PAUSE },
	{ "blocking_gen2_pause_p95_ms", BLOCKING_GEN2, P95, PAUSE },
	{ "background_pause_total_ms", BACKGROUND, SUM, PAUSE },
	{ "background_pause_mean_ms", BACKGROUND, MEAN, PAUSE },
	{ "background_pause_p95_ms", BACKGROUND, P95, PAUSE },
	{ "suspend_total_ms", EVERY_GC, SUM, SUSPEND },
	{ "first_to_last_gc_s", EVERY_GC, .formula = SPREAD },
	{ "gen1_promoted_mean_bytes", GEN1, MEAN, PROMOTED },
	{ "promoted_bytes_per_s", EVERY_GC, PER_PAUSED_SECOND, PROMOTED },
	{ "heap_count", EVERY_GC, LARGEST, HEAP_COUNT },
	{ "heap_before_mean_bytes", EVERY_GC, MEAN, HEAP_BEFORE },
	{ "heap_after_mean_bytes", EVERY_GC, MEAN, HEAP_AFTER },
	{ "fragmentation_mean_bytes", EVERY_GC, MEAN, FRAGMENTATION },
	{ "committed_peak_bytes", EVERY_GC, LARGEST, COMMITTED_BEFORE },
	{ "committed_before_mean_bytes", EVERY_GC, MEAN, COMMITTED_BEFORE },
	{ "committed_after_mean_bytes", EVERY_GC, MEAN, COMMITTED_AFTER },
	{ "committed_in_use_mean_bytes", EVERY_GC, MEAN, COMMITTED_IN_USE },
	{ "committed_decommit_mean_bytes", EVERY_GC, MEAN, COMMITTED_DECOMMIT },
	{ "committed_free_mean_bytes", EVERY_GC, MEAN, COMMITTED_FREE },
	{ "committed_global_free_mean_bytes", EVERY_GC, MEAN, COMMITTED_GLOBAL_FREE },
	{ "committed_bookkeeping_mean_bytes", EVERY_GC, MEAN, COMMITTED_BOOKKEEPING },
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

/* From the first pause's start to the last GC's end, as in PerfView. */
static double share_of_span(const struct totals *totals, double pause_ms)
{
	/* A pause outlasts its GC a little, which must not give over 100%. */
	double span_ms = totals->last_end_ms - totals->first_pause_ms;

	return 100 * pause_ms / (span_ms < pause_ms ? pause_ms : span_ms);
}

static double pause_percentile(struct kind *kind, double percent)
{
	return percentile(kind->pauses.at, kind->pauses.len, percent);
}

/* A quotient that is not finite becomes an empty cell. */
static struct number compute(struct totals *totals, const struct metric *metric)
{
	struct kind *kind = &totals->kind[metric->kind];
	const struct measure *measure = &kind->measure[metric->measure];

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
		return number_of_real(pause_percentile(kind, 50));
	case P95:
		return number_of_real(pause_percentile(kind, 95));
	case P99:
		return number_of_real(pause_percentile(kind, 99));
	case SHARE_OF_SPAN:
		return number_of_real(share_of_span(totals, measure->sum.real));
	case PER_PAUSED_SECOND:
		return number_of_real(1000 * measure->sum.real / kind->measure[PAUSE].sum.real);
	case SPREAD:
		return number_of_real((totals->last_start_ms - totals->first_start_ms) / 1000);
	}
	return number_of_real(NAN);
}

void put_metrics(struct tsv_writer *out, struct totals *totals, bool all)
{
	for (size_t i = 0; i < metric_count(all); i++) {
		struct number value = compute(totals, &metrics[i]);
		bool is_size = strstr(metrics[i].name, "_bytes") != NULL;

		if (value.is_integer)
			tsv_put_number(out, value);
		else
			tsv_put_fixed(out, value.real, is_size ? 0 : DECIMALS);
	}
}
