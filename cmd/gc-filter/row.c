/* The columns of the gcs stream. gc-filter(1) defines each. */
#include "cmd/gc-filter/gc.h"
#include "common/stream/schema.h"

enum { MS_DECIMALS = 4 };

struct tsv_writer start_gc_table(void)
{
	return tsv_stdout_words(
		"gc gen type reason start_ms pause_ms suspend_ms duration_ms "
		"heap_before_bytes heap_after_bytes promoted_bytes allocated_bytes "
		"gen0_after_bytes gen1_after_bytes gen2_after_bytes loh_after_bytes "
		"poh_after_bytes "
		"compacting heap_count "
		"gen0_before_bytes gen1_before_bytes gen2_before_bytes loh_before_bytes "
		"poh_before_bytes fragmentation_bytes committed_before_bytes committed_after_bytes "
		"committed_in_use_bytes committed_decommit_bytes committed_free_bytes "
		"committed_global_free_bytes committed_bookkeeping_bytes "
		"pinned_objects pause_start_ms events_lost trace_cut " TRAITS_COLUMN);
}

/* Puts the word at that place among the names, or the number if there is none. */
static void put_name(struct tsv_writer *out, const char *names, uint64_t value)
{
	struct view name = word_at(names, value);

	if (name.len > 0)
		tsv_put(out, name);
	else
		tsv_put_uint(out, value);
}

static void put_if(struct tsv_writer *out, bool known, uint64_t value)
{
	if (known)
		tsv_put_uint(out, value);
	else
		tsv_put_empty(out, 1);
}

/* Puts `count` cells, of which the first `known` have values. */
static void put_each(struct tsv_writer *out, const uint64_t *values, size_t known, size_t count)
{
	for (size_t i = 0; i < count; i++)
		put_if(out, i < known, values[i]);
}

static void put_sum(struct tsv_writer *out, const uint64_t *values, size_t known)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < known; i++)
		sum += values[i];
	put_if(out, known > 0, sum);
}

/* How many generations have a history. A sum over only some of the heaps would mislead. */
static size_t known_history(const struct gc *gc)
{
	return gc->history.heaps_seen == gc->history.heaps ? gc->history.generations : 0;
}

static size_t known_parts(const struct committed *committed)
{
	return committed->known ? COMMITTED_PARTS : 0;
}

static uint64_t growth(const struct gc *gc, const struct gc *previous, enum generation gen)
{
	return gc->history.objects_before[gen] - previous->history.objects_after[gen];
}

/*
 * PerfView's estimate. A background GC measures its "after" sizes later than the GCs that start
 * during it measure their "before", so one row can be negative while the sum stays right.
 */
static void put_allocated(struct tsv_writer *out, const struct gc *gc, const struct gc *previous)
{
	/* A process starts with an empty heap, which is what the zeroed `previous` describes. */
	bool is_first = gc->number == 1 && !gc->ticks.known;

	if (!known_history(gc) || !(is_first || known_history(previous))) {
		put_if(out, gc->ticks.known, gc->ticks.small + gc->ticks.large);
		return;
	}

	uint64_t small = gc->type == GC_BACKGROUND ? gc->ticks.small : growth(gc, previous, GEN_0);
	uint64_t large = growth(gc, previous, GEN_LOH) + growth(gc, previous, GEN_POH);

	tsv_put_int(out, (int64_t)(small + large));
}

void write_gc(struct tsv_writer *out, struct gc_row row)
{
	const struct gc *gc = row.gc;
	const struct heap_stats *stats = &gc->stats;
	const struct heap_history *history = &gc->history;

	tsv_put_uint(out, gc->number);
	tsv_put_uint(out, gc->gen);
	put_name(out, GC_TYPES, gc->type);
	put_name(out, GC_REASONS, gc->reason);
	tsv_put_fixed(out, gc->start_ms, MS_DECIMALS);
	tsv_put_fixed(out, whole_pause_ms(gc), MS_DECIMALS);
	tsv_put_fixed(out, gc->suspend_ms + gc->later_suspend_ms, MS_DECIMALS);
	tsv_put_fixed(out, gc->end_ms - gc->start_ms, MS_DECIMALS);

	put_sum(out, history->size_before, known_history(gc));
	put_sum(out, stats->size, stats->generations);
	put_if(out, stats->generations > 0, stats->promoted);
	put_allocated(out, gc, row.previous);
	put_each(out, stats->size, stats->generations, GEN_COUNT);
	put_if(out, history->has_global, history->compacting);
	put_if(out, history->has_global, history->heaps);
	put_each(out, history->size_before, known_history(gc), GEN_COUNT);
	put_if(out, known_history(gc) > 0, history->fragmentation);

	put_sum(out, gc->committed_before.part, known_parts(&gc->committed_before));
	put_sum(out, gc->committed_after.part, known_parts(&gc->committed_after));
	put_each(out, gc->committed_before.part, known_parts(&gc->committed_before),
		 COMMITTED_PARTS);
	put_if(out, stats->generations > 0, stats->pinned_objects);
	tsv_put_fixed(out, gc->pause_start_ms, MS_DECIMALS);
	tsv_put_uint(out, row.events_lost);
	tsv_put_uint(out, row.trace_cut);
	tsv_put_str(out, "file=run gc=sample");
	tsv_end_row(out);
}
