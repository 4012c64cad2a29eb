#include "common/stats/segments.h"

#include <math.h>

/* Levels are tried at multiples of this, which costs a fit almost nothing. */
static const double grid = 1.0 / 3;

/* The cheapest fit so far that ends on one level, and where that level starts. */
struct fit {
	long long level; /* on the grid */
	double cost;
	size_t start;
};

typedef ARRAY(struct fit) fit_list;

/*
 * Adds a `fresh` fit for each level `near` the value that has none, in order of level. A fit that
 * costs more than a fresh one can never catch up, so only a few stay alive.
 */
static void renew_fits(fit_list *to, const fit_list *from, double value, double near,
		       struct fit fresh)
{
	long long reach = (long long)(near / grid), middle = llround(value / grid);
	long long next = middle - reach, last = middle + reach;
	size_t len = 0;

	to->at = grow(to->at, &to->cap, from->len + (size_t)(2 * reach + 1), sizeof *to->at);
	for (size_t i = 0; i < from->len; i++) {
		const struct fit *old = &from->at[i];

		if (old->cost > fresh.cost)
			continue;
		for (; next < old->level && next <= last; next++)
			to->at[len++] = (struct fit){ next, fresh.cost, fresh.start };
		next += next == old->level;
		to->at[len++] = *old;
	}
	for (; next <= last; next++)
		to->at[len++] = (struct fit){ next, fresh.cost, fresh.start };
	to->len = len;
}

void fit_levels(const double *values, const double *spreads, size_t count, struct prices prices,
		place_list *ends)
{
	size_t *starts = allocate(count, sizeof *starts); /* of the last level, up to each place */
	fit_list lists[2] = { 0 };
	double best = 0;

	for (size_t place = 0; place < count; place++) {
		fit_list *fits = &lists[place % 2];
		struct fit stepped = { .cost = best + prices.step, .start = place };
		struct fit after_spikes = { .cost = (double)place * prices.cap };

		renew_fits(fits, &lists[1 - place % 2], values[place],
			   sqrt(prices.cap) * spreads[place],
			   after_spikes.cost <= stepped.cost ? after_spikes : stepped);
		best = INFINITY;
		for (struct fit *fit = fits->at; fit < ARRAY_END(*fits); fit++) {
			fit->cost += error_cost(prices, values[place] - (double)fit->level * grid,
						spreads[place]);
			if (fit->cost < best) {
				best = fit->cost;
				starts[place] = fit->start;
			}
		}
	}
	ends->len = 0;
	for (size_t end = count; end > 0; end = starts[end - 1])
		ends->len++;
	ARRAY_RESERVE(*ends, ends->len);
	for (size_t end = count, i = ends->len; end > 0; end = starts[end - 1])
		ends->at[--i] = end;
	free(lists[0].at);
	free(lists[1].at);
	free(starts);
}

/* Running sums, with which any ramp is fitted in constant time. */
struct sums {
	double value, moment; /* of all before a place; the second is weighted by place */
};

/* Least squares, with `cost` as minus the variation that the ramp explains. */
static struct ramp try_ramp(const struct sums *sums, size_t count, size_t from, size_t to)
{
	double n = (double)count, width = (double)(to - from), top = (double)(count - to);
	double total = sums[count].value, rising = sums[to].value - sums[from].value;
	/* The shape is 0 before the ramp and 1 after it. */
	double shape = (width - 1) / 2 + top;
	double squares = (width - 1) * (2 * width - 1) / (6 * width) + top;
	double product = (sums[to].moment - sums[from].moment - (double)from * rising) / width +
			 total - sums[to].value;
	double covariance = product - shape * total / n;
	double height = covariance / (squares - shape * shape / n);
	double before = (total - height * shape) / n;

	return (struct ramp){ from, to, before, before + height, -height * covariance };
}

/* Tries ends on a coarse grid, and then on ever finer ones around the best. */
static struct ramp search_ramps(const struct sums *sums, size_t count)
{
	enum { SIDE = 4 };
	struct ramp best = try_ramp(sums, count, 0, count - 1);

	for (size_t stride = count / SIDE + 1; stride > 0; stride = stride * 2 / 3) {
		size_t reach = SIDE * stride;
		size_t first_from = best.from - MIN(reach, best.from);
		size_t last_to = MIN(best.to + reach, count - 1);

		for (size_t from = first_from; from <= first_from + 2 * reach; from += stride) {
			for (size_t back = 0; back <= 2 * reach && from + back < last_to;
			     back += stride) {
				struct ramp ramp = try_ramp(sums, count, from, last_to - back);

				if (ramp.cost < best.cost)
					best = ramp;
			}
		}
	}
	return best;
}

struct ramp fit_ramp(const double *values, const double *spreads, const double *guide, size_t count,
		     struct prices prices)
{
	struct sums *sums = allocate(count + 1, sizeof *sums);

	for (size_t i = 0; i < count; i++) {
		double reach = sqrt(prices.cap) * spreads[i];
		double value = MAX(guide[i] - reach, MIN(values[i], guide[i] + reach));

		sums[i + 1] =
			(struct sums){ sums[i].value + value, sums[i].moment + (double)i * value };
	}

	struct ramp ramp = search_ramps(sums, count);
	double slope = (ramp.after - ramp.before) / (double)(ramp.to - ramp.from);

	ramp.cost = 0;
	for (size_t i = 0; i < count; i++) {
		size_t risen = MAX(ramp.from, MIN(i, ramp.to)) - ramp.from;

		ramp.cost += error_cost(prices, values[i] - ramp.before - slope * (double)risen,
					spreads[i]);
	}
	free(sums);
	return ramp;
}
