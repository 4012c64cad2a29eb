/* Numbers to and from text: exact for integers, the same in every locale, and without stdio. */
#pragma once

#include <stdint.h>

#include "common/base/alloc.h"
#include "common/base/view.h"

__extension__ typedef __int128 int128;

/* An integer stays exact through sums and differences. `real` is always set. */
struct number {
	int128 integer;
	double real;
	bool is_integer;
};

/* The powers of ten that a double holds exactly. */
enum { EXACT_POWERS = 23 };
extern const double powers_of_ten[EXACT_POWERS];

enum { SAFE_DIGITS = 19 }; /* always fit 64 bits */

/* Appends the decimal digits at `from` to *value, which may wrap, and returns their end. */
static inline const char *take_digits(const char *from, const char *end, uint64_t *value)
{
	uint64_t sum = *value;

	for (unsigned digit; from < end && (digit = (unsigned)(*from - '0')) < 10; from++)
		sum = sum * 10 + digit;
	*value = sum;
	return from;
}

/* Decimal digits only. False on anything else, or on overflow. */
bool parse_uint(struct view text, uint64_t *value);

/* Hexadecimal digits, after an optional 0x. */
bool parse_hex(struct view text, uint64_t *value);

/* A finite decimal such as -1.5e3. Blanks around it are allowed; nan, inf and hex are not. */
bool parse_real(struct view text, double *value);

/* As parse_real; digits without a point or exponent, up to 30 of them, give an integer. */
bool parse_number(struct view text, struct number *value);

/* Seconds from a number, not negative, with an optional unit: ms, s, m, h or d. */
bool parse_duration(struct view text, double *seconds);

static inline struct number number_of_integer(int128 integer)
{
	double real = integer == (int64_t)integer ? (double)(int64_t)integer : (double)integer;

	return (struct number){ integer, real, true };
}

static inline struct number number_of_real(double real)
{
	return (struct number){ 0, real, false };
}

static inline struct number number_add(struct number a, struct number b)
{
	int128 sum;

	if (a.is_integer && b.is_integer && !__builtin_add_overflow(a.integer, b.integer, &sum))
		return number_of_integer(sum);
	return number_of_real(a.real + b.real);
}

struct number number_subtract(struct number a, struct number b);

static inline struct number number_abs(struct number value)
{
	return value.real < 0 ? number_subtract(number_of_integer(0), value) : value;
}

static inline int number_compare(struct number a, struct number b)
{
	if (a.is_integer && b.is_integer)
		return ORDER(a.integer, b.integer);
	return ORDER(a.real, b.real);
}

/*
 * Each format function needs NUMBER_ROOM bytes at `to`, and returns the end of what it wrote.
 * None writes a terminator. A value that is not finite gives no text: it was not measured.
 */
enum { NUMBER_ROOM = 48, REAL_DIGITS = 15 };

char *format_uint(char *to, uint64_t value);
char *format_int(char *to, int64_t value);

/* Lower case, without 0x. */
char *format_hex(char *to, uint64_t value);

/* Two hexadecimal digits for each byte, the lowest byte first. */
char *format_eight_bytes(char *to, uint64_t bytes);

/* At most `digits` (1 to 15) significant digits, or the whole integer part; no trailing zeros. */
char *format_real(char *to, double value, int digits);

/* The fewest digits that read back as the same double, or float. Zero keeps its sign. */
char *format_exact(char *to, double value, bool is_float);

/* Exactly `decimals` (0 to 9) digits after the point. */
char *format_fixed(char *to, double value, int decimals);

/* An integer in full, anything else to REAL_DIGITS. */
char *format_number(char *to, struct number value);
