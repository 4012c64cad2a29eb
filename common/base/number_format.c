/* Writing numbers. Only rare sizes fall back on snprintf. */
#include "common/base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Below this, a double scaled to an integer is off by less than a quarter. */
#define EXACT_BELOW 1e15

static const char DIGIT_PAIRS[] = "00010203040506070809101112131415161718192021222324"
				  "25262728293031323334353637383940414243444546474849"
				  "50515253545556575859606162636465666768697071727374"
				  "75767778798081828384858687888990919293949596979899";

/* The last `count` digits of a value below 100. */
static inline char *put_pair(char *to, uint32_t value, size_t count)
{
	memcpy(to, DIGIT_PAIRS + 2 * (size_t)value + 2 - count, 2);
	return to + count;
}

static inline char *put_four(char *to, uint32_t value)
{
	return put_pair(put_pair(to, value / 100, 2), value % 100, 2);
}

/* These branches are guessed, so what follows need not wait for a count of the digits. */
static inline char *put_up_to_four(char *to, uint32_t value)
{
	if (value < 100)
		return value < 10 ? put_pair(to, value, 1) : put_pair(to, value, 2);
	return value < 1000 ? put_pair(put_pair(to, value / 100, 1), value % 100, 2)
			    : put_four(to, value);
}

static __attribute__((noinline)) char *format_long_uint(char *to, uint64_t value)
{
	return put_four(format_uint(to, value / 10000), (uint32_t)(value % 10000));
}

char *format_uint(char *to, uint64_t value)
{
	uint32_t low = (uint32_t)value;

	if (value < 10000)
		return put_up_to_four(to, low);
	if (value >= 100000000)
		return format_long_uint(to, value);
	return put_four(put_up_to_four(to, low / 10000), low % 10000);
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
	if (negative && digits > 0)
		*to++ = '-';
	for (int place = decimals; place > 0 && (double)digits < powers_of_ten[place]; place--)
		*to++ = '0';
	to = format_uint(to, digits);
	if (decimals == 0)
		return to;
	memmove(to - decimals + 1, to - decimals, (size_t)decimals);
	to[-decimals] = '.';
	return to + 1;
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

/* Of a size from 1 to 2^53. */
static int whole_digits(double size)
{
	int count = 1;

	while (size >= powers_of_ten[count])
		count++;
	return count;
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

	decimals = digits - (size >= 1 ? whole_digits(size) : whole_digits(size * 1e8) - 8);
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

char *format_number(char *to, struct number value)
{
	if (!value.is_integer)
		return format_real(to, value.real, REAL_DIGITS);
	if (value.integer == (int64_t)value.integer)
		return format_int(to, (int64_t)value.integer);

	const long long low_part = 1000000000000000000;

	to = format_number(to, number_of_integer(value.integer / low_part));
	return to + sprintf(to, "%018lld", llabs((long long)(value.integer % low_part)));
}
