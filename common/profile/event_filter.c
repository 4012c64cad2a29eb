#include "common/profile/event_filter.h"

#include <inttypes.h>

#include "common/base/text.h"

#define TIMED_WAITS "LockWait BlockingWait AwaitWait QueueWait"

enum { MAX_LISTED = 20 };

/* Of two events, the one of higher rank is taken. */
enum { RANK_NO_MATCH, RANK_MATCH, RANK_WAIT, RANK_CPU, RANK_EXACT };

struct event {
	uint64_t samples;
	enum unit unit;
	bool matches, is_taken;
};

/* perf adds modifiers and terms, as in "cpu-clock:u" and "cpu-clock/freq=99/". */
static bool is_clock(struct view name)
{
	return view_starts_with(name, "cpu-clock") || view_starts_with(name, "task-clock");
}

bool event_is_thread_sample(struct view name)
{
	return view_is_one_of(name, "ThreadSample");
}

enum unit event_unit(struct view name)
{
	if (is_clock(name) || view_is_one_of(name, TIMED_WAITS))
		return UNIT_NS;
	if (event_is_thread_sample(name))
		return UNIT_SAMPLES;
	return view_is_one_of(name, "GCAllocationTick AllocationSampled") ? UNIT_BYTES : UNIT_NONE;
}

bool event_is_cpu(struct view name)
{
	return is_clock(name) || view_find(name, "cycles") || event_is_thread_sample(name) ||
	       view_is_one_of(name, "cpu");
}

bool event_is_wait(struct view name)
{
	return view_is_one_of(name, TIMED_WAITS " ContentionStart cswitch delay contentions");
}

static int rank_of(const struct event_wish *wish, struct view name)
{
	if (wish->pattern && !pattern_matches(wish->pattern, name))
		return RANK_NO_MATCH;
	if (wish->pattern)
		return view_is(name, wish->pattern->source) ? RANK_EXACT : RANK_MATCH;
	if (wish->first)
		return RANK_MATCH;
	if (event_is_cpu(name))
		return RANK_CPU;
	return view_is_one_of(name, "LockWait AwaitWait") ? RANK_WAIT : RANK_MATCH;
}

static enum event_use add_event(struct event_filter *filter, struct view name)
{
	int rank = rank_of(&filter->wish, name);
	enum event_use use = EVENT_SKIPPED;

	if (filter->wish.merge && rank != RANK_NO_MATCH) {
		use = EVENT_TAKEN;
	} else if (rank > filter->rank) {
		for (size_t i = 0; i < filter->all.len; i++)
			filter->all.at[i].is_taken = false;
		use = filter->rank == RANK_NO_MATCH ? EVENT_TAKEN : EVENT_REPLACES;
	}
	filter->rank = MAX(filter->rank, rank);
	ARRAY_PUSH(filter->all, (struct event){ 1, event_unit(name), rank != RANK_NO_MATCH,
						use != EVENT_SKIPPED });
	return use;
}

enum event_use event_filter_consider(struct event_filter *filter, struct view name)
{
	size_t number = filter->latest;

	if (filter->all.len == 0 || !view_equal(name, intern_key(&filter->all.keys, number)))
		number = filter->latest = intern_add(&filter->all.keys, name);

	if (number == filter->all.len)
		return add_event(filter, name);
	filter->all.at[number].samples++;
	return filter->all.at[number].is_taken ? EVENT_TAKEN : EVENT_SKIPPED;
}

/* Lists the events that are taken or not, as asked, among those that match if any do. */
static void list_events(struct buf *list, const struct event_filter *filter, bool taken)
{
	size_t listed = 0;

	FOR_EACH (event, filter->all) {

		if (event->is_taken != taken || event->matches != (filter->rank != RANK_NO_MATCH))
			continue;
		buf_separate(list, ", ");
		if (listed++ == MAX_LISTED) {
			buf_add_str(list, "...");
			break;
		}
		buf_printf(list, "%s (%" PRIu64 " sample%s)", quoted(MAP_KEY(filter->all, event)),
			   event->samples, event->samples == 1 ? "" : "s");
	}
}

enum unit event_filter_unit(const struct event_filter *filter)
{
	return filter->all.at[filter->latest].unit;
}

struct view event_filter_taken(const struct event_filter *filter)
{
	for (size_t i = 0; i < filter->all.len; i++)
		if (filter->all.at[i].is_taken)
			return intern_key(&filter->all.keys, i);
	return VIEW("");
}

void event_filter_finish(struct event_filter *filter, bool tell)
{
	struct buf taken = { 0 };
	struct buf others = { 0 };

	list_events(&taken, filter, true);
	list_events(&others, filter, false);
	if (others.len > 0 && filter->rank == RANK_NO_MATCH)
		die("no event matches %s; %s has %s", quoted(view_of(filter->wish.pattern->source)),
		    filter->source ? filter->source : "the input", buf_str(&others));
	if (others.len > 0 && filter->rank != RANK_EXACT && tell)
		warning("took the event %s; --event can choose %s", buf_str(&taken),
			buf_str(&others));
	buf_free(&taken);
	buf_free(&others);
	intern_free(&filter->all.keys);
	free(filter->all.at);
}
