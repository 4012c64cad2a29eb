/* The table of --count. Counts start zeroed. */
#pragma once

#include "cmd/nettrace-to-tsv/event.h"

struct kind_count {
	const struct event_kind *kind;
	uint64_t count;
};

struct counts {
	ARRAY(struct kind_count) kinds;
};

void counts_define(struct counts *counts, const struct event_kind *kind);

static inline void counts_add(struct counts *counts, const struct event *event)
{
	counts->kinds.at[event->kind->number].count++;
}

/* Writes a row for each provider, id and name, in that order. Nothing may be added afterwards. */
void counts_write(struct counts *counts);
