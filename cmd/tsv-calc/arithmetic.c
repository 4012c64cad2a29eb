#include "cmd/tsv-calc/arithmetic.h"

#include <math.h>
#include <stdio.h>

#include "common/base/alloc.h"
#include "common/stats/numbers.h"

/* An integer beyond this becomes a real, so that no sum or quotient of integers can overflow. */
static const double largest_integer = 1e37;

static bool are_integers(struct number a, struct number b)
{
	return a.is_integer && b.is_integer;
}

static struct number multiply(struct number a, struct number b)
{
	double product = a.real * b.real;

	if (are_integers(a, b) && fabs(product) < largest_integer)
		return number_of_integer(a.integer * b.integer);
	return number_of_real(product);
}

static struct number divide(struct number a, struct number b)
{
	if (are_integers(a, b) && b.integer != 0 && a.integer % b.integer == 0)
		return number_of_integer(a.integer / b.integer);
	return number_of_real(b.real == 0 ? NAN : a.real / b.real);
}

static struct number remainder_of(struct number a, struct number b)
{
	if (are_integers(a, b) && b.integer != 0)
		return number_of_integer(a.integer % b.integer);
	return number_of_real(fmod(a.real, b.real));
}

static struct number power(struct number a, struct number b)
{
	double real = pow(a.real, b.real);
	int128 result = 1;

	if (!are_integers(a, b) || b.real < 0 || fabs(a.real) <= 1 || fabs(real) >= largest_integer)
		return number_of_real(real);
	for (int128 i = 0; i < b.integer; i++)
		result *= a.integer;
	return number_of_integer(result);
}

static struct number least(struct number a, struct number b)
{
	return number_compare(a, b) <= 0 ? a : b;
}

static struct number greatest(struct number a, struct number b)
{
	return number_compare(a, b) >= 0 ? a : b;
}

static struct number absolute(struct number a, struct number zero)
{
	(void)zero;
	return number_abs(a);
}

/* As it would be printed, to 15 digits: in binary, 1.005 * 100 falls just short of 100.5. */
static double as_decimal(double value)
{
	char digits[32];

	if (fabs(value) >= 1e14 || fabs(2 * value - round(2 * value)) > fabs(value) * 1e-13)
		return value;
	snprintf(digits, sizeof digits, "%.15g", value);
	return strtod(digits, NULL);
}

/* To the nearest multiple of a power of ten; halves go away from zero. */
static struct number round_to(struct number a, struct number decimals)
{
	struct number step = power(number_of_integer(10), number_abs(decimals));

	if (decimals.real >= 0 && (a.is_integer || !isfinite(a.real * step.real)))
		return a;
	if (decimals.real >= 0)
		return number_of_real(round(as_decimal(a.real * step.real)) / step.real);

	struct number rest = remainder_of(a, step), below = number_subtract(a, rest);
	struct number twice = number_abs(number_add(rest, rest));

	if (number_compare(twice, step) < 0)
		return below;
	return a.real < 0 ? number_subtract(below, step) : number_add(below, step);
}

static struct number round_down(struct number a, struct number zero)
{
	(void)zero;
	return a.is_integer ? a : number_of_real(floor(as_decimal(a.real)));
}

static struct number round_up(struct number a, struct number zero)
{
	(void)zero;
	return a.is_integer ? a : number_of_real(ceil(as_decimal(a.real)));
}

static const struct operation operations[] = {
	{ "+", 2, 2, .apply = number_add },     { "-", 2, 2, .apply = number_subtract },
	{ "*", 2, 2, .apply = multiply },       { "/", 2, 2, .apply = divide },
	{ "%", 2, 2, .apply = remainder_of },   { "^", 2, 2, .apply = power },
	{ "min", 2, SIZE_MAX, .apply = least }, { "max", 2, SIZE_MAX, .apply = greatest },
	{ "abs", 1, 1, .apply = absolute },     { "round", 1, 2, .apply = round_to },
	{ "floor", 1, 1, .apply = round_down }, { "ceil", 1, 1, .apply = round_up },
	{ "sqrt", 1, 1, .of_real = sqrt },      { "exp", 1, 1, .of_real = exp },
	{ "log", 1, 1, .of_real = log },        { "log2", 1, 1, .of_real = log2 },
	{ "log10", 1, 1, .of_real = log10 },
};

const struct operation *find_operation(struct view name)
{
	for (size_t i = 0; i < LENGTH_OF(operations); i++)
		if (view_is(name, operations[i].name))
			return &operations[i];
	return NULL;
}

struct number integer_if_whole(struct number value)
{
	if (!value.is_integer && fabs(value.real) < EXACT_IN_DOUBLE &&
	    value.real == floor(value.real))
		return number_of_integer((int64_t)value.real);
	return value;
}

struct number operate(const struct operation *operation, struct number a, struct number b)
{
	if (isnan(a.real) || isnan(b.real))
		return number_of_real(NAN);

	struct number result = operation->apply ? operation->apply(a, b)
						: number_of_real(operation->of_real(a.real));

	if (!isfinite(result.real))
		return number_of_real(NAN);
	if (fabs(result.real) >= largest_integer)
		return number_of_real(result.real);
	return integer_if_whole(result);
}
