#include "cmd/nettrace-to-tsv/values.h"

#include <math.h>
#include <time.h>

#include "common/base/number.h"

static const uint64_t FILETIME_PER_SECOND = 10000000;
static const int64_t SECONDS_FROM_1601_TO_1970 = 11644473600;

static char *put_hex_digits(char *to, uint64_t value, unsigned count)
{
	while (count-- > 0)
		*to++ = "0123456789abcdef"[value >> 4 * count & 0xF];
	return to;
}

/* Takes the second half of a surrogate pair, if the unit before was the first. */
static inline uint32_t finish_character(struct cursor *from, uint32_t high)
{
	if (high < 0xD800 || high > 0xDFFF)
		return high;

	struct cursor ahead = *from;
	uint32_t low = (uint32_t)take_uint(&ahead, 2);

	if (high > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
		return REPLACEMENT_CHARACTER;
	*from = ahead;
	return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

static uint32_t take_utf16_character(struct cursor *from)
{
	return finish_character(from, (uint32_t)take_uint(from, 2));
}

void add_utf16_as_utf8(struct buf *to, struct view text)
{
	for (struct cursor from = cursor_over(text); cursor_left(&from) > 0;)
		buf_written(to, utf8_put(buf_room(to, 4), take_utf16_character(&from)));
}

char *json_from_utf16(char *to, struct view text)
{
	*to++ = '"';
	for (struct cursor from = cursor_over(text); cursor_left(&from) > 0;)
		to = json_put_character(to, take_utf16_character(&from), "");
	*to++ = '"';
	return to;
}

/* The compiler turns these into SSE2 or NEON, which every x86-64 and arm64 has. */
typedef int16_t wide_lanes __attribute__((vector_size(16)));
typedef int8_t narrow_lanes __attribute__((vector_size(8)));
enum { LANES = 8 };

/* How many lanes come before the first that a comparison has marked. */
static size_t lanes_before(wide_lanes marked)
{
	narrow_lanes marks = __builtin_convertvector(marked, narrow_lanes);
	uint64_t bits;

	memcpy(&bits, &marks, sizeof bits);
	return bits ? (size_t)__builtin_ctzll(bits) / 8 : LANES;
}

/* Narrows eight units of UTF-16, and returns how many at the front were plain ASCII. */
static size_t narrow_plain_units(char *to, const char *from)
{
	wide_lanes units;

	memcpy(&units, from, sizeof units);

	narrow_lanes bytes = __builtin_convertvector(units, narrow_lanes);

	memcpy(to, &bytes, sizeof bytes);
	return lanes_before((units < ' ') | (units > '~') | (units == '"') | (units == '\\'));
}

char *json_take_utf16_string(char *to, struct cursor *from)
{
	struct cursor rest = *from;

	*to++ = '"';
	for (;;) {
		if (cursor_left(&rest) >= sizeof(wide_lanes)) {
			size_t plain = narrow_plain_units(to, rest.at);

			to += plain;
			rest.at += 2 * plain;
			if (plain == LANES)
				continue;
		}

		uint32_t unit = (uint32_t)take_uint(&rest, 2);

		if (unit == 0)
			break;
		to = json_put_character(to, finish_character(&rest, unit), "");
	}
	*to++ = '"';
	*from = rest;
	return to;
}

char *put_hex_bytes(char *to, struct view bytes)
{
	size_t i = 0;

	for (uint64_t eight; i + sizeof eight <= bytes.len; i += sizeof eight) {
		memcpy(&eight, bytes.at + i, sizeof eight);
		to = format_eight_bytes(to, eight);
	}
	for (; i < bytes.len; i++)
		to = put_hex_digits(to, (uint8_t)bytes.at[i], 2);
	return to;
}

char *json_from_bytes(char *to, struct view bytes)
{
	*to++ = '"';
	to = put_hex_bytes(to, bytes);
	*to++ = '"';
	return to;
}

char *json_take_guid(char *to, struct cursor *from)
{
	*to++ = '"';
	to = put_hex_digits(to, take_uint(from, 4), 8);
	*to++ = '-';
	to = put_hex_digits(to, take_uint(from, 2), 4);
	*to++ = '-';
	to = put_hex_digits(to, take_uint(from, 2), 4);
	*to++ = '-';
	to = put_hex_bytes(to, take_bytes(from, 2));
	*to++ = '-';
	to = put_hex_bytes(to, take_bytes(from, 6));
	*to++ = '"';
	return to;
}

char *json_from_real(char *to, double value, bool is_float)
{
	if (isfinite(value))
		return format_exact(to, value, is_float);
	return stpcpy(to, isnan(value) ? "\"NaN\"" : value > 0 ? "\"Infinity\"" : "\"-Infinity\"");
}

char *json_from_filetime(char *to, uint64_t filetime)
{
	time_t seconds = (time_t)(filetime / FILETIME_PER_SECOND) - SECONDS_FROM_1601_TO_1970;
	struct tm date;

	to += strftime(to, JSON_SCALAR_ROOM / 2, "\"%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &date));

	/* A leading 1 keeps the zeros after it, and then makes way for the point. */
	char *end = format_uint(to, FILETIME_PER_SECOND + filetime % FILETIME_PER_SECOND);

	*to = '.';
	return put_text(end, VIEW("Z\""));
}

bool take_system_time(struct cursor *from, uint64_t *filetime)
{
	struct tm date = { 0 };

	date.tm_year = (int)take_uint(from, 2) - 1900;
	date.tm_mon = (int)take_uint(from, 2) - 1;
	take_bytes(from, 2); /* the day of the week */
	date.tm_mday = (int)take_uint(from, 2);
	date.tm_hour = (int)take_uint(from, 2);
	date.tm_min = (int)take_uint(from, 2);
	date.tm_sec = (int)take_uint(from, 2);

	uint64_t milliseconds = take_uint(from, 2);

	if (date.tm_year < 1601 - 1900 || date.tm_year > 9999 - 1900 || date.tm_mon < 0 ||
	    date.tm_mon > 11 || date.tm_mday < 1 || date.tm_mday > 31 || date.tm_hour > 23 ||
	    date.tm_min > 59 || date.tm_sec > 60 || milliseconds > 999)
		return false;
	*filetime = (uint64_t)(timegm(&date) + SECONDS_FROM_1601_TO_1970) * FILETIME_PER_SECOND +
		    milliseconds * (FILETIME_PER_SECOND / 1000);
	return true;
}
