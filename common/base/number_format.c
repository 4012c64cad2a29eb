/* Writing numbers. Only rare sizes fall back on snprintf. */
#include "common/base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* Below this, a double scaled to an integer is off by less than a quarter. */
#define EXACT_BELOW 1e15

/* "0000" to "9999", and one more, so that four bytes can be read from anywhere in those. */
#define TEN(a, b, c)                                                                              \
	{ a, b, c, '0' }, { a, b, c, '1' }, { a, b, c, '2' }, { a, b, c, '3' }, { a, b, c, '4' }, \
		{ a, b, c, '5' }, { a, b, c, '6' }, { a, b, c, '7' }, { a, b, c, '8' },           \
	{                                                                                         \
		a, b, c, '9'                                                                      \
	}
#define HUNDRED(a, b)                                                                   \
	TEN(a, b, '0'), TEN(a, b, '1'), TEN(a, b, '2'), TEN(a, b, '3'), TEN(a, b, '4'), \
		TEN(a, b, '5'), TEN(a, b, '6'), TEN(a, b, '7'), TEN(a, b, '8'), TEN(a, b, '9')
#define THOUSAND(a)                                                                          \
	HUNDRED(a, '0'), HUNDRED(a, '1'), HUNDRED(a, '2'), HUNDRED(a, '3'), HUNDRED(a, '4'), \
		HUNDRED(a, '5'), HUNDRED(a, '6'), HUNDRED(a, '7'), HUNDRED(a, '8'),          \
		HUNDRED(a, '9')
static const char digit_fours[10001][4] = { THOUSAND('0'), THOUSAND('1'), THOUSAND('2'),
					    THOUSAND('3'), THOUSAND('4'), THOUSAND('5'),
					    THOUSAND('6'), THOUSAND('7'), THOUSAND('8'),
					    THOUSAND('9') };

static const uint64_t tens[] = { 1,
				 10,
				 100,
				 1000,
				 10000,
				 100000,
				 1000000,
				 10000000,
				 100000000,
				 1000000000,
				 10000000000,
				 100000000000,
				 1000000000000,
				 10000000000000,
				 100000000000000,
				 1000000000000000,
				 10000000000000000,
				 100000000000000000,
				 1000000000000000000,
				 10000000000000000000U };

static int count_digits(uint64_t value)
{
	int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12; /* 1233 / 4096 is log10(2) */

	return guess + ((value | 1) >= tens[guess]);
}

/* Writes the last `count` digits of the value before `end`, and returns what is left of it. */
static inline uint64_t put_digits(char *end, uint64_t value, int count)
{
	for (; count >= 2; count -= 2, value /= 100) {
		end -= 2;
		memcpy(end, digit_fours[value % 100] + 2, 2);
	}
	if (count == 0)
		return value;
	end[-1] = (char)('0' + value % 10);
	return value / 10;
}

/* The eight decimal digits of a value below 10^8, one a byte, the first in the lowest. */
static inline uint64_t spread_decimal(uint64_t value)
{
	uint32_t high, low;

	memcpy(&high, digit_fours[(uint32_t)value / 10000], 4);
	memcpy(&low, digit_fours[(uint32_t)value % 10000], 4);
	return (high | (uint64_t)low << 32) - '0' * EACH_BYTE;
}

static inline char *put_eight(char *to, uint64_t digits)
{
	digits += '0' * EACH_BYTE;
	memcpy(to, &digits, sizeof digits);
	return to + sizeof digits;
}

/* The last `count` digits of a value below 10,000. */
static inline char *put_four(char *to, uint32_t value, int count)
{
	memcpy(to, (const char *)digit_fours + 4 * (size_t)value + 4 - count, 4);
	return to + count;
}

/* These branches are guessed, so what follows need not wait for a count of the digits. */
static inline char *put_up_to_four(char *to, uint32_t value)
{
	if (value >= 100)
		return value >= 1000 ? put_four(to, value, 4) : put_four(to, value, 3);
	return value >= 10 ? put_four(to, value, 2) : put_four(to, value, 1);
}

static __attribute__((noinline)) char *format_long_uint(char *to, uint64_t value)
{
	return put_eight(format_uint(to, value / tens[8]), spread_decimal(value % tens[8]));
}

char *format_uint(char *to, uint64_t value)
{
	uint32_t low = (uint32_t)value;

	if (value < 10000)
		return put_up_to_four(to, low);
	if (value >= tens[8])
		return format_long_uint(to, value);
	return put_four(put_up_to_four(to, low / 10000), low % 10000, 4);
}

char *format_int(char *to, int64_t value)
{
	if (value >= 0)
		return format_uint(to, (uint64_t)value);
	*to = '-';
	return format_uint(to + 1, -(uint64_t)value);
}

char *format_eight_bytes(char *to, uint64_t bytes)
{
	/* The compiler turns these into SSE2 or NEON. */
	typedef uint8_t narrow_lanes __attribute__((vector_size(8)));
	typedef uint16_t wide_lanes __attribute__((vector_size(16)));
	typedef int8_t text_lanes __attribute__((vector_size(16)));

	wide_lanes pairs = __builtin_convertvector((narrow_lanes)bytes, wide_lanes);
	text_lanes digits = (text_lanes)(pairs >> 4 | (pairs & 15) << 8);

	digits += '0' + ((digits > 9) & ('a' - '0' - 10));
	memcpy(to, &digits, sizeof digits);
	return to + sizeof digits;
}

char *format_hex(char *to, uint64_t value)
{
	int count = (67 - __builtin_clzll(value | 1)) / 4;

	format_eight_bytes(to, __builtin_bswap64(value << 4 * (16 - count)));
	return to + count;
}

/* Writes digits / 10^decimals. A zero has no sign. */
static char *format_scaled(char *to, bool negative, uint64_t digits, int decimals)
{
	int whole = count_digits(digits) - decimals;

	if (negative && digits > 0)
		*to++ = '-';
	if (decimals == 0)
		return format_uint(to, digits);
	if (whole < 1)
		whole = 1;
	to[whole] = '.';
	put_digits(to + whole, put_digits(to + whole + 1 + decimals, digits, decimals), whole);
	return to + whole + 1 + decimals;
}

static uint64_t scaled(double size, int decimals)
{
	return (uint64_t)(int64_t)(size * powers_of_ten[decimals] + 0.5); // NOLINT: never negative
}

char *format_fixed(char *to, double value, int decimals)
{
	if (!isfinite(value))
		return to;
	if (fabs(value) * powers_of_ten[decimals] < EXACT_BELOW)
		return format_scaled(to, value < 0, scaled(fabs(value), decimals), decimals);
	if (fabs(value) < 1e30)
		return to + snprintf(to, NUMBER_ROOM, "%.*f", decimals, value);
	return format_real(to, value, REAL_DIGITS);
}

/* Writes eight digits with a point after `whole` of them, from 1 to 7, and no trailing zeros. */
static inline char *format_eight(char *to, uint64_t digits, int whole)
{
	uint64_t spread = spread_decimal(digits);
	int count = 8 - __builtin_clzll(spread) / 8;

	put_eight(to, spread);
	to[whole] = '.';
	put_eight(to + whole + 1, spread >> 8 * whole);
	return to + (count > whole ? count + 1 : whole);
}

/* The quick way for a size from 1 to 10^7 that rounds to eight digits or fewer. NULL otherwise. */
static inline char *format_short(char *to, double value, int digits)
{
	double size = fabs(value);
	int whole = 1;

	while (size >= powers_of_ten[whole]) /* a guessed branch is quicker than count_digits */
		whole++;
	if (whole > digits)
		return NULL;

	uint64_t rounded = scaled(size, digits - whole);
	uint64_t eight = digits <= 8 ? rounded * tens[8 - digits] : scaled(size, 8 - whole);

	if (eight >= tens[8] || (digits > 8 && eight * tens[digits - 8] != rounded))
		return NULL;
	*to = '-';
	return format_eight(to + (value < 0), eight, whole);
}

char *format_real(char *to, double value, int digits)
{
	double size = fabs(value);
	uint64_t rounded;
	int decimals;

	if (!isfinite(value))
		return to;
	if (size >= 0x1p63 || (size < 1e-7 && size > 0))
		return to + snprintf(to, NUMBER_ROOM, "%.*g", digits, value);
	if (size == (double)(int64_t)size)
		return format_int(to, (int64_t)value);

	if (size >= 1 && size < 1e7) {
		char *end = format_short(to, value, digits);

		if (end)
			return end;
	}
	if (size >= 1)
		decimals = digits - count_digits((uint64_t)size);
	else
		decimals = digits + 8 - count_digits((uint64_t)(size * 1e8));
	if (decimals < 0)
		decimals = 0;
	rounded = scaled(size, decimals);
	for (; decimals >= 4 && rounded % 10000 == 0; decimals -= 4)
		rounded /= 10000;
	for (; decimals > 0 && rounded % 10 == 0; decimals--)
		rounded /= 10;
	return format_scaled(to, value < 0, rounded, decimals);
}

char *format_exact(char *to, double value, bool is_float)
{
	int most = is_float ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
	bool is_normal = fabs(value) >= (is_float ? FLT_MIN : DBL_MIN);
	/* format_real writes every digit of a whole number, and above this some mean nothing. */
	bool is_plain = value != 0 && fabs(value) < (is_float ? 0x1p24 : 0x1p53);

	if (!isfinite(value))
		return to;
	for (int digits = !is_normal ? 1 : is_float ? FLT_DIG : DBL_DIG;; digits++) {
		char *end = is_plain && digits <= REAL_DIGITS
				    ? format_real(to, value, digits)
				    : to + snprintf(to, NUMBER_ROOM, "%.*g", digits, value);
		double back;

		if (digits == most || (parse_real(view_between(to, end), &back) &&
				       (is_float ? (float)back : back) == value))
			return end;
	}
}

static char *format_wide(char *to, int128 value)
{
	enum { LOW_DIGITS = 18 };
	int128 high = value / tens[LOW_DIGITS], low = value % tens[LOW_DIGITS];

	to = format_number(to, number_of_integer(high)) + LOW_DIGITS;
	put_digits(to, (uint64_t)(low < 0 ? -low : low), LOW_DIGITS);
	return to;
}

char *format_number(char *to, struct number value)
{
	if (!value.is_integer)
		return format_real(to, value.real, REAL_DIGITS);
	if (value.integer == (int64_t)value.integer)
		return format_int(to, (int64_t)value.integer);
	return format_wide(to, value.integer);
}
