/* Reading numbers, and arithmetic on them. */
#include "common/base/number.h"

#include <ctype.h>
#include <math.h>

enum {
	INTEGER_DIGITS = 30, /* leave room in 128 bits for any sum */
	LONGEST_NUMBER = 512,
};

const double powers_of_ten[EXACT_POWERS] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
					     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
					     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

static unsigned digit_of(char byte)
{
	return (unsigned)(unsigned char)byte - '0';
}

bool parse_uint(struct view text, uint64_t *value)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < text.len; i++)
		if (digit_of(text.at[i]) > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, digit_of(text.at[i]), &sum))
			return false;
	if (text.len > 0)
		*value = sum;
	return text.len > 0;
}

bool parse_hex(struct view text, uint64_t *value)
{
	uint64_t sum = 0;

	if (!view_take(&text, "0x"))
		view_take(&text, "0X");
	for (size_t i = 0; i < text.len; i++) {
		unsigned char byte = (unsigned char)text.at[i];

		if (!isxdigit(byte) || sum >> 60)
			return false;
		sum = sum << 4 | (byte % 16U + (byte > '9' ? 9 : 0));
	}
	if (text.len > 0)
		*value = sum;
	return text.len > 0;
}

/* A number of the common kind: [-]DIGITS[.DIGITS], short enough to be converted exactly. */
struct decimal {
	uint64_t digits;
	size_t decimals;
	bool negative, has_point;
};

static inline bool read_decimal(struct view text, struct decimal *decimal)
{
	const char *end, *start, *stop;
	size_t count;

	if (text.len == 0)
		return false;
	*decimal = (struct decimal){ .negative = text.at[0] == '-' };
	start = text.at + decimal->negative;
	end = text.at + text.len;
	stop = take_digits(start, end, &decimal->digits);
	count = (size_t)(stop - start);
	if (stop < end && *stop == '.') {
		start = stop + 1;
		stop = take_digits(start, end, &decimal->digits);
		decimal->has_point = true;
		decimal->decimals = (size_t)(stop - start);
	}
	count += decimal->decimals;
	return stop == end && count > 0 && count <= SAFE_DIGITS && decimal->digits >> 53 == 0;
}

/* Both operands are exact, so the one division rounds correctly. */
static double value_of(const struct decimal *decimal)
{
	double size = (double)(int64_t)decimal->digits / powers_of_ten[decimal->decimals];

	return decimal->negative ? -size : size;
}

static bool parse_any_real(struct view text, double *value)
{
	char copy[LONGEST_NUMBER], *end;
	double real;

	text = view_trim(text);
	if (text.len == 0 || text.len >= sizeof copy)
		return false;
	memcpy(copy, text.at, text.len);
	copy[text.len] = '\0';
	if (strspn(copy, "0123456789+-.eE") != text.len)
		return false;
	real = strtod(copy, &end);
	if (*end != '\0' || !isfinite(real))
		return false;
	*value = real;
	return true;
}

static bool parse_any_integer(struct view text, struct number *value)
{
	int128 sum = 0;
	bool negative;

	text = view_trim(text);
	negative = view_take(&text, "-");
	if (!negative)
		view_take(&text, "+");
	if (text.len == 0 || text.len > INTEGER_DIGITS)
		return false;
	for (size_t i = 0; i < text.len; i++) {
		if (digit_of(text.at[i]) > 9)
			return false;
		sum = sum * 10 + digit_of(text.at[i]);
	}
	*value = number_of_integer(negative ? -sum : sum);
	return true;
}

bool parse_real(struct view text, double *value)
{
	struct decimal decimal;

	if (!read_decimal(text, &decimal))
		return parse_any_real(text, value);
	*value = value_of(&decimal);
	return true;
}

bool parse_number(struct view text, struct number *value)
{
	struct decimal decimal;
	double real;

	if (read_decimal(text, &decimal)) {
		int64_t size = (int64_t)decimal.digits;

		*value = decimal.has_point ? number_of_real(value_of(&decimal))
					   : number_of_integer(decimal.negative ? -size : size);
		return true;
	}
	if (parse_any_integer(text, value))
		return true;
	if (!parse_any_real(text, &real))
		return false;
	*value = number_of_real(real);
	return true;
}

bool parse_duration(struct view text, double *seconds)
{
	static const struct {
		const char *suffix;
		double seconds;
	} units[] = { { "ms", 1e-3 }, { "s", 1 },     { "m", 60 },
		      { "h", 3600 },  { "d", 86400 }, { "", 1 } };
	size_t i = 0;
	double amount;

	text = view_trim(text);
	while (!view_ends_with(text, units[i].suffix))
		i++;
	text.len -= strlen(units[i].suffix);
	if (!parse_real(text, &amount) || amount < 0 || !isfinite(amount * units[i].seconds))
		return false;
	*seconds = amount * units[i].seconds;
	return true;
}

struct number number_subtract(struct number a, struct number b)
{
	int128 rest;

	if (a.is_integer && b.is_integer && !__builtin_sub_overflow(a.integer, b.integer, &rest))
		return number_of_integer(rest);
	return number_of_real(a.real - b.real);
}
