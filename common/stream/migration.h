/* All that is done for tables that earlier releases stored, whose producers declared less. */
#pragma once

#include "common/pipe/header.h"

/* The `traits` cell that the table's producer would write today, as far as it bears on `name`. */
struct view migration_traits(const struct header *header, struct view name);

/* Where one side's producer could not yet state units and directions, gives it the other's cell. */
void migration_lend_traits(const struct header *header, struct view *base, struct view *cand);

/* The note of a comparison that has no column for it. `has_summary`: both sides were measured. */
struct view migration_note(struct view message, bool has_summary);
