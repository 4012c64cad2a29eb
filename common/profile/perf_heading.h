/*
 * The line that starts a sample. Any field may be absent:
 *
 *   comm  pid/tid  [cpu]  misc  date tod  time:  period  event:  rest
 */
#pragma once

#include "common/base/view.h"

enum { HAS_ID = 1, HAS_PID = 2, HAS_CPU = 4, HAS_TIME = 8, HAS_PERIOD = 16, HAS_EVENT = 32 };
enum { LAYOUT_COUNT = 64 };

/* Views into the line. An absent field is empty, and a lone id is in `tid`. */
struct heading {
	struct view comm, pid, tid, cpu, time, period, event;
	struct view rest;    /* all that follows the last field, with its blanks */
	unsigned layout;     /* HAS_ bits */
	bool is_side_record; /* PERF_RECORD_... stands in the event's place, and starts `rest` */
	bool is_certain;     /* it has fields that other text is unlikely to have */
	bool is_aligned;     /* every field has perf's own width */
};

/* The layouts of the samples so far. It starts zeroed, and the caller adds to it. */
struct layouts {
	bool seen[LAYOUT_COUNT];
};

/* False if the line is not a heading. Known layouts settle what the line leaves in doubt. */
bool heading_parse(struct view line, const struct layouts *layouts, struct heading *heading);

/* No name is long enough to hold an aligned id and time, so no other reading could be better. */
bool heading_is_beyond_doubt(const struct heading *heading, const struct layouts *layouts);

static inline struct view moved(struct view field, const char *from, const char *to)
{
	return (struct view){ field.len > 0 ? to + (field.at - from) : to, field.len };
}

/* Makes it the same heading in a copy of its line, but for `rest`. */
static inline void move_heading(struct heading *heading, const char *from, const char *to)
{
	heading->comm = moved(heading->comm, from, to);
	heading->pid = moved(heading->pid, from, to);
	heading->tid = moved(heading->tid, from, to);
	heading->cpu = moved(heading->cpu, from, to);
	heading->time = moved(heading->time, from, to);
	heading->period = moved(heading->period, from, to);
	heading->event = moved(heading->event, from, to);
}
