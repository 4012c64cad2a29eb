/*
 * Reading little-endian values from borrowed bytes. A read past the end gives zero or nothing and
 * sets `failed`, so a parser checks once per record, and in every loop that a count drives.
 */
#pragma once

#include <stdint.h>

#include "common/base/scan.h"
#include "common/base/view.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are copied as they are stored");

enum { GUID_SIZE = 16 };

struct cursor {
	const char *at, *end;
	bool failed;
};

static inline struct cursor cursor_over(struct view bytes)
{
	return (struct cursor){ bytes.at, bytes.at + bytes.len, false };
}

static inline size_t cursor_left(const struct cursor *from)
{
	return (size_t)(from->end - from->at);
}

static inline void cursor_fail(struct cursor *from)
{
	from->at = from->end;
	from->failed = true;
}

static inline struct view take_bytes(struct cursor *from, uint64_t count)
{
	if (__builtin_expect(count > cursor_left(from), 0)) {
		cursor_fail(from);
		return (struct view){ from->end, 0 };
	}
	from->at += count;
	return (struct view){ from->at - count, count };
}

/* An unsigned integer of up to 8 bytes. */
static inline uint64_t take_uint(struct cursor *from, size_t size)
{
	uint64_t value = 0;

	if (__builtin_expect(size > cursor_left(from), 0)) {
		cursor_fail(from);
		return 0;
	}
	memcpy(&value, from->at, size);
	from->at += size;
	return value;
}

static inline uint32_t take_u32(struct cursor *from)
{
	return (uint32_t)take_uint(from, 4);
}

/* Seven bits a byte, lowest first. The top bit says that more follow. */
ALWAYS_INLINE uint64_t take_varuint(struct cursor *from)
{
	uint64_t value = 0;

	if (__builtin_expect(cursor_left(from) >= 3, 1)) { /* nearly all take up to three bytes */
		const uint8_t *bytes = (const uint8_t *)from->at;

		if (bytes[0] < 0x80) {
			from->at += 1;
			return bytes[0];
		}
		if (bytes[1] < 0x80) {
			from->at += 2;
			return bytes[0] - 0x80U + ((unsigned)bytes[1] << 7);
		}
		if (bytes[2] < 0x80) {
			from->at += 3;
			return bytes[0] - 0x80U + ((bytes[1] - 0x80U) << 7) +
			       ((unsigned)bytes[2] << 14);
		}
	}
	for (unsigned shift = 0; shift < 64 && from->at < from->end; shift += 7) {
		uint8_t byte = (uint8_t)*from->at++;

		value |= (uint64_t)(byte & 0x7F) << shift;
		if (byte < 0x80)
			return value;
	}
	cursor_fail(from);
	return 0;
}

/* The UTF-16 before a zero, which is taken too. */
static inline struct view take_utf16_string(struct cursor *from)
{
	const char *start = from->at;

	for (; cursor_left(from) >= SCAN_WIDTH / 2; from->at += SCAN_WIDTH / 2) {
		uint32_t zeros = scan_half(from->at, 0);

		zeros &= zeros >> 1 & 0x5555; /* both bytes of a unit */
		if (zeros) {
			from->at += __builtin_ctz(zeros) + 2;
			return view_between(start, from->at - 2);
		}
	}
	while (take_uint(from, 2) != 0)
		;
	return view_between(start, from->failed ? start : from->at - 2);
}

/* A string of NetTrace 6: its length, then UTF-8. */
static inline struct view take_string(struct cursor *from)
{
	return take_bytes(from, take_varuint(from));
}
