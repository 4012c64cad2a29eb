/* Numbers for people, by their unit: 12.3 ms, 1.2 GiB, 4.5%, 12,345. */
#pragma once

#include "common/base/buf.h"
#include "common/base/number.h"

enum unit { UNIT_NONE, UNIT_NS, UNIT_MS, UNIT_S, UNIT_BYTES, UNIT_PCT, UNIT_PER_S, UNIT_SAMPLES };

static inline bool is_time_or_rate(enum unit unit)
{
	return unit == UNIT_NS || unit == UNIT_MS || unit == UNIT_S || unit == UNIT_PER_S;
}

/* As it ends a column's name: "ms", "bytes". Without a unit, "count". Only `traits` tell "samples".
 */
const char *unit_name(enum unit unit);

/* Adds three significant digits in a fitting unit. A plain integer is given whole. */
void add_readable(struct buf *to, struct number value, enum unit unit);

/* The same, with + before a positive value. Every percentage of change is printed by this. */
void add_readable_change(struct buf *to, struct number value, enum unit unit);

/* The same as strings, for a sentence. The last eight results stay good. */
const char *readable(double value, enum unit unit);
const char *readable_count(uint64_t count);
const char *readable_change(double pct);

/* A cell for people. It stays as it is if it is no number, or is a name such as 007. */
void add_readable_cell(struct buf *to, struct view cell, enum unit unit);

/* Whether the text is a number with a unit, such as 250ms, 2GiB or 5%. */
bool is_amount(struct view text);

/* Gives such an amount in `unit`. False if it is of another kind, as a time is to bytes. */
bool amount_in(enum unit unit, struct view text, struct number *value);
