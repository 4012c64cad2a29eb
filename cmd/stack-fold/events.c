#include "cmd/stack-fold/events.h"

#include <inttypes.h>

#include "common/base/text.h"

enum { MAX_LISTED = 20 };

struct event {
	uint64_t samples;
	bool matches, is_taken;
};

static enum event_use add_event(struct events *events, struct view name)
{
	bool matches = !events->pattern || pattern_matches(events->pattern, name);
	bool is_exact = events->pattern && view_is(name, events->pattern->source);
	enum event_use use = EVENT_SKIPPED;

	if (is_exact && !events->merge) {
		for (size_t i = 0; i < events->all.len; i++)
			events->all.at[i].is_taken = false;
		use = EVENT_REPLACES;
	} else if (matches && (events->merge || !events->has_taken)) {
		use = EVENT_TAKEN;
	}
	events->has_taken |= use != EVENT_SKIPPED;
	events->has_exact |= is_exact;
	ARRAY_PUSH(events->all, (struct event){ 1, matches, use != EVENT_SKIPPED });
	return use;
}

enum event_use events_consider(struct events *events, struct view name)
{
	size_t number = events->latest;

	if (events->all.len == 0 || !view_equal(name, intern_key(&events->names, number)))
		number = events->latest = intern_add(&events->names, name);

	if (number == events->all.len)
		return add_event(events, name);
	events->all.at[number].samples++;
	return events->all.at[number].is_taken ? EVENT_TAKEN : EVENT_SKIPPED;
}

/* Lists the events that are taken or not, as asked, among those that match if any do. */
static void list_events(struct buf *list, const struct events *events, bool taken)
{
	size_t listed = 0;

	for (size_t i = 0; i < events->all.len; i++) {
		const struct event *event = &events->all.at[i];

		if (event->is_taken != taken || event->matches != events->has_taken)
			continue;
		buf_separate(list, ", ");
		if (listed++ == MAX_LISTED) {
			buf_add_str(list, "...");
			break;
		}
		buf_printf(list, "%s (%" PRIu64 " sample%s)", quoted(intern_key(&events->names, i)),
			   event->samples, event->samples == 1 ? "" : "s");
	}
}

void events_finish(struct events *events)
{
	struct buf taken = { 0 };
	struct buf others = { 0 };

	list_events(&taken, events, true);
	list_events(&others, events, false);
	if (others.len > 0 && !events->has_taken)
		die("no event matches %s; the input has %s",
		    quoted(view_of(events->pattern->source)), buf_str(&others));
	if (others.len > 0 && !events->has_exact)
		warning("took the event %s; --event can choose %s", buf_str(&taken),
			buf_str(&others));
	buf_free(&taken);
	buf_free(&others);
	intern_free(&events->names);
	free(events->all.at);
}
