#include "cmd/tsv-stats/sums.h"

void spread_add(struct spread *spread, const struct number *value)
{
	if (spread->count++ == 0)
		spread->first = *value;

	long double distance = number_subtract(*value, spread->first).real;
	long double step = distance - spread->mean;

	spread->mean += step / spread->count;
	spread->squares += step * (distance - spread->mean);
}

void logs_add(struct logs *logs, const struct number *value)
{
	logs->count++;
	logs->sum += logl(value->real);
}

struct number sum_of(const struct total *total)
{
	if (total->count == 0)
		return number_of_real(NAN);
	if (!total->has_reals)
		return number_of_integer(total->integers);
	return number_of_real((double)total->integers + total->reals + total->lost);
}

/* Where a double has no room for a fraction, an integer's digits are the more exact. */
struct number mean_of(const struct total *total)
{
	struct number sum = sum_of(total);
	double mean = sum.real / (double)total->count;

	if (sum.is_integer && fabs(mean) >= EXACT_IN_DOUBLE)
		return number_of_integer(sum.integer / total->count);
	return number_of_real(mean);
}

struct number stddev_of(const struct spread *spread)
{
	if (spread->count < 2)
		return number_of_real(NAN);
	return number_of_real((double)sqrtl(spread->squares / (spread->count - 1)));
}

struct number geomean_of(const struct logs *logs)
{
	return number_of_real(logs->count > 0 ? (double)expl(logs->sum / logs->count) : NAN);
}
