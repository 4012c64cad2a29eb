/* Reading a run of decimal digits, eight at a time where there is room. */
#pragma once

#include <stdint.h>
#include <string.h>

#define EACH_BYTE 0x0101010101010101ULL

/* The value of eight digits, one a byte, the first in the lowest. */
static inline uint64_t join_decimal(uint64_t digits)
{
	digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
	digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
	return digits * (10000ULL << 32 | 1) >> 32;
}

/*
 * Reads the digits at `from` into *value, which may wrap, and returns their end. A number's length
 * is hard to predict, so up to seven digits are counted without a branch.
 */
static inline const char *read_digits(const char *from, const char *end, uint64_t *value)
{
	uint64_t sum = 0;

	if (end - from >= 8) {
		uint64_t digits;

		memcpy(&digits, from, sizeof digits);
		digits ^= '0' * EACH_BYTE;

		/* The top bit of the first byte that is no digit is the lowest that is set. */
		uint64_t others = ((digits + (0x80 - 10) * EACH_BYTE) | digits) & 0x80 * EACH_BYTE;

		if (others) {
			int bits = __builtin_ctzll(others) - 7;

			*value = join_decimal(digits << 8 << (56 - bits));
			return from + bits / 8;
		}
		sum = join_decimal(digits);
		from += 8;
	}
	for (; from < end && (unsigned)(*from - '0') < 10; from++)
		sum = sum * 10 + (unsigned)(*from - '0');
	*value = sum;
	return from;
}
