/* Which events to keep. Names are matched once for each kind, not for each event. */
#pragma once

#include "cmd/nettrace-to-tsv/event.h"
#include "cmd/nettrace-to-tsv/settings.h"

enum treatment {
	DROP,
	KEEP,
	KEEP_ONE,        /* for each process: it only shows that its keyword was on */
	SUM_TICKS,       /* see ticks.h */
	KEEP_AFTER_SUMS, /* the sums of ticks so far come before it */
	SUM_NODES,       /* see nodes.h */
};

struct choice {
	enum treatment treatment;
	bool has_kept;
	uint64_t kept_pid;
};

struct selection {
	const struct settings *settings;
	int64_t from_ns, to_ns;
	ARRAY(struct choice) choices; /* by kind */
	struct arena layouts;
};

/* The settings must outlive the selection. */
struct selection selection_start(const struct settings *settings);

/* May trim the kind's layout, which then lasts as long as the selection. */
void selection_define(struct selection *selection, struct event_kind *kind);

static inline enum treatment treatment_of(const struct selection *selection,
					  const struct event *event)
{
	return selection->choices.at[event->kind->number].treatment;
}

/* Ask once for each event. */
static inline bool selection_keeps(struct selection *selection, const struct event *event)
{
	struct choice *choice = &selection->choices.at[event->kind->number];

	if (choice->treatment == DROP || event->time_ns < selection->from_ns ||
	    event->time_ns > selection->to_ns)
		return false;
	if (choice->treatment == KEEP_ONE) {
		if (choice->has_kept && choice->kept_pid == event->pid)
			return false;
		choice->has_kept = true;
		choice->kept_pid = event->pid;
	}
	return true;
}
