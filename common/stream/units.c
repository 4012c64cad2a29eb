#include "common/stream/units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

enum { SHOWN_DIGITS = 3 };

/* A unit for people, and its size in seconds, bytes or events. Each ladder ends with { 0 }. */
struct rung {
	const char *name;
	double size;
};

static const struct rung times[] = {
	{ " ns", 1e-9 }, { " µs", 1e-6 }, { " ms", 1e-3 }, { " s", 1 }, { 0 },
};
static const struct rung sizes[] = {
	{ " B", 1 },        { " KiB", 0x1p10 }, { " MiB", 0x1p20 },
	{ " GiB", 0x1p30 }, { " TiB", 0x1p40 }, { 0 },
};
static const struct rung rates[] = {
	{ "/s", 1 }, { "k/s", 1e3 }, { "M/s", 1e6 }, { "G/s", 1e9 }, { 0 },
};
static const struct rung percent[] = { { "%", 1 }, { 0 } };
static const struct rung samples[] = { { " samples", 1 }, { 0 } };
static const struct rung plain[] = { { "", 1 }, { 0 } };

static const struct {
	const char *name;
	const struct rung *ladder;
	size_t own_rung;
} units[] = {
	[UNIT_NONE] = { "count", plain, 0 },  [UNIT_NS] = { "ns", times, 0 },
	[UNIT_MS] = { "ms", times, 2 },       [UNIT_S] = { "s", times, 3 },
	[UNIT_BYTES] = { "bytes", sizes, 0 }, [UNIT_PCT] = { "pct", percent, 0 },
	[UNIT_PER_S] = { "per_s", rates, 0 }, [UNIT_SAMPLES] = { "samples", samples, 0 },
};

const char *unit_name(enum unit unit)
{
	return units[unit].name;
}

/* Puts commas into a number, in place, and returns its new end. */
static char *group_digits(char *start, char *end)
{
	start += *start == '-';

	char *point = start;

	while (point < end && *point >= '0' && *point <= '9')
		point++;
	for (; point - start > 3; end++) {
		point -= 3;
		memmove(point + 1, point, (size_t)(end - point));
		*point = ',';
	}
	return end;
}

void add_readable(struct buf *to, struct number value, enum unit unit)
{
	const struct rung *ladder = units[unit].ladder, *rung = ladder + units[unit].own_rung;
	double own_size = rung->size;
	char *start, *end;

	if (!isfinite(value.real))
		return;
	if (value.real != 0) /* 999.5 rounds to four digits, so it takes the next unit */
		for (rung = ladder; rung[1].name; rung++)
			if (fabs(value.real) * own_size < 999.5 * rung->size)
				break;
	start = buf_room(to, (size_t)2 * NUMBER_ROOM);
	if ((unit == UNIT_NONE || unit == UNIT_SAMPLES) && value.is_integer)
		end = format_number(start, value);
	else
		end = format_real(start, value.real * (own_size / rung->size), SHOWN_DIGITS);
	buf_written(to, group_digits(start, end));
	buf_add_str(to, rung->name);
}

void add_readable_change(struct buf *to, struct number value, enum unit unit)
{
	if (value.real > 0 && isfinite(value.real))
		buf_add_char(to, '+');
	add_readable(to, value, unit);
}

static const char *in_slot(void (*add)(struct buf *, struct number, enum unit), struct number value,
			   enum unit unit)
{
	enum { SLOTS = 8, ROOM = 3 * NUMBER_ROOM };
	static _Thread_local char slots[SLOTS][ROOM];
	static _Thread_local unsigned turn;
	char *slot = slots[turn++ % SLOTS];
	struct buf text = { 0 };

	add(&text, value, unit);
	snprintf(slot, ROOM, "%s", buf_str(&text));
	buf_free(&text);
	return slot;
}

const char *readable(double value, enum unit unit)
{
	return in_slot(add_readable, number_of_real(value), unit);
}

const char *readable_count(uint64_t count)
{
	return in_slot(add_readable, number_of_integer(count), UNIT_NONE);
}

const char *readable_change(double pct)
{
	return in_slot(add_readable_change, number_of_real(pct), UNIT_PCT);
}

void add_readable_cell(struct buf *to, struct view cell, enum unit unit)
{
	struct number value;

	if (!parse_number(cell, &value) ||
	    (unit == UNIT_NONE && value.is_integer && cell.at[0] == '0'))
		buf_add(to, cell);
	else
		add_readable(to, value, unit);
}

/* What people type after a number. Times are in ns, so that every size is a whole number. */
static const struct suffix {
	const char *spellings;
	enum unit kind;
	double size;
} suffixes[] = {
	{ "ns", UNIT_NS, 1 },          { "us µs μs", UNIT_NS, 1e3 },  { "ms", UNIT_NS, 1e6 },
	{ "s", UNIT_NS, 1e9 },         { "m min", UNIT_NS, 60e9 },    { "h", UNIT_NS, 3600e9 },
	{ "d", UNIT_NS, 86400e9 },     { "B", UNIT_BYTES, 1 },        { "kB", UNIT_BYTES, 1e3 },
	{ "MB", UNIT_BYTES, 1e6 },     { "GB", UNIT_BYTES, 1e9 },     { "TB", UNIT_BYTES, 1e12 },
	{ "KiB", UNIT_BYTES, 0x1p10 }, { "MiB", UNIT_BYTES, 0x1p20 }, { "GiB", UNIT_BYTES, 0x1p30 },
	{ "TiB", UNIT_BYTES, 0x1p40 }, { "%", UNIT_PCT, 1 },          { "/s", UNIT_PER_S, 1 },
	{ "k/s", UNIT_PER_S, 1e3 },    { "M/s", UNIT_PER_S, 1e6 },    { "G/s", UNIT_PER_S, 1e9 },
};

static const struct suffix *split_amount(struct view text, double *count)
{
	size_t len = text.len;

	while (len > 0 && text.at[len - 1] != '.' && !isdigit((unsigned char)text.at[len - 1]))
		len--;
	if (!parse_real(view_first(text, len), count))
		return NULL;
	for (size_t i = 0; i < LENGTH_OF(suffixes); i++)
		if (view_is_one_of(view_trim(view_after(text, len)), suffixes[i].spellings))
			return &suffixes[i];
	return NULL;
}

bool is_amount(struct view text)
{
	double count;

	return split_amount(text, &count) != NULL;
}

bool amount_in(enum unit unit, struct view text, struct number *value)
{
	bool is_time = unit == UNIT_MS || unit == UNIT_S;
	double own_size = !is_time ? 1 : unit == UNIT_MS ? 1e6 : 1e9, count;
	const struct suffix *suffix = split_amount(text, &count);
	char digits[NUMBER_ROOM];

	if (!suffix || suffix->kind != (is_time ? UNIT_NS : unit))
		return false;
	/* Through its digits, 1.1s is the 1100 that a cell in ms holds, and not a hair more. */
	return parse_number(
		view_between(digits,
			     format_real(digits, count * suffix->size / own_size, REAL_DIGITS)),
		value);
}
