/* Numbers for people, by the unit that ends a column's name: 12.3 ms, 1.2 GiB, 4.5%, 12,345. */
#pragma once

#include "common/base/buf.h"
#include "common/base/number.h"

enum unit { UNIT_NONE, UNIT_NS, UNIT_MS, UNIT_S, UNIT_BYTES, UNIT_PCT, UNIT_PER_S };

enum unit unit_of(struct view column);

/* Adds three significant digits in a fitting unit. A plain integer is given whole. */
void add_readable(struct buf *to, struct number value, enum unit unit);

/* The same, with + before a positive value. */
void add_readable_change(struct buf *to, struct number value, enum unit unit);
