#include "common/stats/settings.h"

/* Keeps each value once, ascending. Of settings there are several, and each comes equally often. */
static bool find_levels(struct numbers *levels)
{
	size_t each = 1, count = 0;

	numbers_sort(levels);
	while (each < levels->len && levels->reals[each] == levels->reals[0])
		each++;
	if (each >= levels->len || levels->len % each != 0)
		return false;
	for (size_t i = 0; i < levels->len; i += each) {
		double level = levels->reals[i];

		if (level != levels->reals[i + each - 1] ||
		    (count > 0 && level == levels->reals[count - 1]))
			return false;
		levels->reals[count++] = level;
	}
	levels->len = count;
	return true;
}

static bool is_within(const struct numbers *fewer, const struct numbers *more)
{
	size_t found = 0;

	for (size_t i = 0; i < more->len && found < fewer->len; i++)
		found += more->reals[i] == fewer->reals[found];
	return found == fewer->len;
}

/* Measurements can repeat too, but they lie close together; the sizes that people try do not. */
static bool is_spread(const struct numbers *levels)
{
	double least = levels->reals[0], most = levels->reals[levels->len - 1];

	return most - least >= fabs(least) / 4;
}

bool look_like_settings(struct numbers *one, struct numbers *other)
{
	return find_levels(one) && find_levels(other) && is_spread(one) &&
	       (is_within(one, other) || is_within(other, one));
}
