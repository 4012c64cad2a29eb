/*
 * A blocking GC writes these events, though under server GC not all on one thread:
 *
 *     SuspendBegin SuspendEnd Start GlobalHistory PerHeapHistory... End HeapStats RestartEnd
 *
 * A background GC writes Start in one suspension, often followed there by a whole young GC. It
 * suspends again later, and writes its histories, End and HeapStats while threads run: a server
 * writes the histories last. Foreground GCs come in between. The sample profiler's suspensions
 * may overlap any of this.
 */
#include "cmd/gc-filter/tracker.h"

#include <math.h>

enum { MECHANISM_COMPACTION = 0x2 };

bool is_gc_event(uint64_t id)
{
	return (id >= GC_START && id <= GC_FINALIZERS_BEGIN) || id == GC_FINALIZE_OBJECT ||
	       id == GC_PIN_OBJECT || id == GC_TRIGGERED || id == GC_DYNAMIC ||
	       (id >= GC_MEMORY_PRESSURE && id <= GC_GLOBAL_HISTORY);
}

static bool has_ended(const struct gc *gc)
{
	return !isnan(gc->end_ms);
}

static struct gc *newest(struct tracker *tracker)
{
	return tracker->gcs.len > 0 ? &tracker->gcs.at[tracker->gcs.len - 1] : NULL;
}

static struct gc *running_background(struct tracker *tracker)
{
	struct gc *oldest = tracker->gcs.len > 0 ? tracker->gcs.at : NULL;

	return oldest && oldest->type == GC_BACKGROUND && !has_ended(oldest) ? oldest : NULL;
}

/* The GC that an event with this value belongs to. Only the newest and the oldest can be open. */
static struct gc *find_gc(struct tracker *tracker, bool (*fits)(const struct gc *, uint64_t),
			  uint64_t value)
{
	if (tracker->gcs.len == 0)
		return NULL;
	if (fits(newest(tracker), value))
		return newest(tracker);
	return fits(tracker->gcs.at, value) ? tracker->gcs.at : NULL;
}

static bool awaits_end(const struct gc *gc, uint64_t number)
{
	return gc->number == number && !has_ended(gc);
}

static bool awaits_stats(const struct gc *gc, uint64_t tid)
{
	return has_ended(gc) && gc->end_tid == tid && gc->stats.generations == 0;
}

static bool awaits_global_history(const struct gc *gc, uint64_t gen)
{
	return gc->gen == gen && !gc->history.has_global;
}

static bool awaits_heap_history(const struct gc *gc, uint64_t tid)
{
	return gc->history.tid == tid && gc->history.heaps_seen < gc->history.heaps;
}

void tracker_report(struct tracker *tracker)
{
	const struct gc *previous = &tracker->previous;

	FOR_EACH (gc, tracker->gcs) {

		if (has_ended(gc))
			tracker->reporter.report(tracker->reporter.context, gc, previous);
		else
			tracker->incomplete++;
		previous = gc;
	}
	if (tracker->gcs.len > 0)
		tracker->previous = *previous;
	tracker->gcs.len = 0;
	tracker->for_background.open = false;
}

/*
 * A suspension is charged to the GC in it. If a second GC starts there, that one is charged from
 * its own start. The first then keeps what came before (provisional mode's gen 1 GC), or just the
 * time taken to suspend (a background GC, as in PerfView).
 */
static void start_pause(struct tracker *tracker, struct gc *gc)
{
	struct suspension *suspension = &tracker->for_gc;
	struct gc *earlier = newest(tracker);

	if (!suspension->open)
		return;
	if (suspension->has_gc && earlier) {
		earlier->pause_ms = earlier->type == GC_BACKGROUND
					    ? earlier->suspend_ms
					    : gc->start_ms - earlier->pause_start_ms;
		gc->pause_start_ms = gc->start_ms;
		gc->suspend_ms = 0;
	} else {
		gc->pause_start_ms = suspension->begin_ms;
		gc->suspend_ms = suspension->stopped_ms - suspension->begin_ms;
	}
	suspension->has_gc = true;
}

/* Whether the background GC is still at work as `gc` starts, and not one whose end was lost. */
static bool starts_in_background(struct tracker *tracker, const struct gc *gc)
{
	if (!running_background(tracker) || gc->gen >= GEN_2)
		return false;
	return gc->type != GC_BLOCKING || tracker->gcs.len == 1;
}

static void on_start(struct tracker *tracker, struct events *in)
{
	struct gc gc = { .start_ms = event_time_ms(in) };

	gc.end_ms = gc.pause_start_ms = gc.pause_ms = gc.suspend_ms = NAN;
	gc.number = payload_uint(&in->payload, VIEW("Count"));
	gc.gen = payload_uint(&in->payload, VIEW("Depth"));
	gc.reason = payload_uint(&in->payload, VIEW("Reason"));
	gc.type = payload_uint(&in->payload, VIEW("Type"));
	if (find_gc(tracker, awaits_end, gc.number))
		return; /* the same event in a second version */

	start_pause(tracker, &gc);
	if (!starts_in_background(tracker, &gc))
		tracker_report(tracker);
	ARRAY_PUSH(tracker->gcs, gc);
	tracker->has_gcs = true;
}

static void on_end(struct tracker *tracker, struct events *in)
{
	struct gc *gc = find_gc(tracker, awaits_end, payload_uint(&in->payload, VIEW("Count")));

	if (!gc) {
		tracker->incomplete++;
		return;
	}
	gc->end_ms = event_time_ms(in);
	gc->end_tid = event_tid(in);
	tracker->has_whole_gcs = true;
}

static void on_heap_stats(struct tracker *tracker, struct events *in)
{
	struct gc *gc = find_gc(tracker, awaits_stats, event_tid(in));

	if (gc) {
		read_heap_stats(&gc->stats, &in->payload);
		gc->ticks = tracker->ticks;
	}
	tracker->ticks.small = tracker->ticks.large = 0;
}

static void on_global_history(struct tracker *tracker, struct events *in)
{
	uint64_t heaps = payload_uint(&in->payload, VIEW("NumHeaps"));
	uint64_t gen = payload_uint(&in->payload, VIEW("CondemnedGeneration"));
	uint64_t mechanisms = payload_uint(&in->payload, VIEW("GlobalMechanisms"));
	struct gc *gc = find_gc(tracker, awaits_global_history, gen);

	if (gc)
		gc->history = (struct heap_history){
			.has_global = true,
			.compacting = mechanisms & MECHANISM_COMPACTION,
			.tid = event_tid(in),
			.heaps = heaps,
		};
}

static void on_heap_history(struct tracker *tracker, struct events *in)
{
	struct gc *gc = find_gc(tracker, awaits_heap_history, event_tid(in));

	if (gc)
		add_heap_history(gc, &in->payload);
}

static void on_dynamic(struct tracker *tracker, struct events *in)
{
	struct gc *gc = newest(tracker);

	if (gc && !gc->committed_after.known)
		read_committed(gc->committed_before.known ? &gc->committed_after
							  : &gc->committed_before,
			       &in->payload);
}

/* The suspension that the event's thread has begun, if it is one of the GC's. */
static struct suspension *suspension_of(struct tracker *tracker, const struct events *in)
{
	uint64_t tid = event_tid(in);

	if (tracker->for_gc.open && tracker->for_gc.tid == tid)
		return &tracker->for_gc;
	if (tracker->for_background.open && tracker->for_background.tid == tid)
		return &tracker->for_background;
	return NULL;
}

static void on_suspend_begin(struct tracker *tracker, struct events *in)
{
	uint64_t reason = payload_uint(&in->payload, VIEW("Reason"));
	struct suspension *stale = suspension_of(tracker, in);
	struct suspension begun = {
		.open = true,
		.tid = event_tid(in),
		.begin_ms = event_time_ms(in),
		.stopped_ms = NAN,
	};

	if (stale)
		stale->open = false;
	/* DATAS gives the second reason too, between GCs, when it changes the number of heaps. */
	if (reason == SUSPEND_FOR_GC)
		tracker->for_gc = begun;
	else if (reason == SUSPEND_FOR_GC_PREP && running_background(tracker))
		tracker->for_background = begun;
}

static void on_suspend_end(struct tracker *tracker, struct events *in)
{
	struct suspension *suspension = suspension_of(tracker, in);

	if (suspension)
		suspension->stopped_ms = event_time_ms(in);
}

static void on_restart(struct tracker *tracker, struct events *in)
{
	struct suspension *suspension = suspension_of(tracker, in);

	if (!suspension)
		return;
	suspension->open = false;
	if (suspension == &tracker->for_background) {
		struct gc *background = tracker->gcs.at;

		background->later_pause_ms += event_time_ms(in) - suspension->begin_ms;
		background->later_suspend_ms += suspension->stopped_ms - suspension->begin_ms;
	} else if (suspension->has_gc) {
		struct gc *gc = newest(tracker);

		gc->pause_ms = event_time_ms(in) - gc->pause_start_ms;
		/* No more is to come of a lone GC, and a reader of a live trace is waiting. */
		if (gc == tracker->gcs.at && gc->type != GC_BACKGROUND)
			tracker_report(tracker);
	}
}

/* Whether a background GC has said all, and no GC that started during it is under way. */
static bool background_is_over(struct tracker *tracker)
{
	const struct gc *oldest = tracker->gcs.at;

	return tracker->gcs.len > 0 && oldest->type == GC_BACKGROUND &&
	       oldest->stats.generations > 0 && oldest->history.has_global &&
	       oldest->history.heaps_seen == oldest->history.heaps && has_ended(newest(tracker)) &&
	       !tracker->for_gc.open && !tracker->for_background.open;
}

void tracker_add(struct tracker *tracker, struct events *in)
{
	static void (*const handlers[])(struct tracker *, struct events *) = {
		[GC_SUSPEND_BEGIN] = on_suspend_begin,
		[GC_SUSPEND_END] = on_suspend_end,
		[GC_START] = on_start,
		[GC_DYNAMIC] = on_dynamic,
		[GC_GLOBAL_HISTORY] = on_global_history,
		[GC_PER_HEAP_HISTORY] = on_heap_history,
		[GC_END] = on_end,
		[GC_HEAP_STATS] = on_heap_stats,
		[GC_RESTART_END] = on_restart,
	};

	if (in->id == GC_ALLOCATION_TICK)
		add_tick(&tracker->ticks, &in->payload);
	if (in->id >= LENGTH_OF(handlers) || !handlers[in->id])
		return;
	handlers[in->id](tracker, in);
	if (background_is_over(tracker)) /* a reader of a live trace is waiting */
		tracker_report(tracker);
}

void tracker_skip_gap(struct tracker *tracker)
{
	tracker->for_gc.open = false;
	tracker->for_background.open = false;
}
