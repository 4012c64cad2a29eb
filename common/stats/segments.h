/*
 * Fitting flat levels, or a ramp, to values whose `spreads`, the standard deviations of their
 * noise, are 1 or more.
 * A fit's cost is its sum of squared errors, each capped so that a spike counts for little.
 */
#pragma once

#include "common/base/alloc.h"

struct prices {
	double step; /* what a step must save to be believed */
	double cap;  /* the most that one value can cost */
};

static inline double error_cost(struct prices prices, double error, double spread)
{
	return MIN(error * error / (spread * spread), prices.cap);
}

typedef ARRAY(size_t) place_list;

/* Sets `ends` to where each level of the cheapest fit ends. Takes linear time. */
void fit_levels(const double *values, const double *spreads, size_t count, struct prices prices,
		place_list *ends);

/* Flat up to the value at `from`, flat again from the one at `to`, and straight in between. */
struct ramp {
	size_t from, to;
	double before, after;
	double cost;
};

/* Needs two values or more. `guide` is a rough fit to each, by which spikes are told. */
struct ramp fit_ramp(const double *values, const double *spreads, const double *guide, size_t count,
		     struct prices prices);
