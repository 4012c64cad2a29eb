/* The runs of both sides, reduced to the frames that weigh enough to be a cause. */
#pragma once

#include "common/profile/profile.h"
#include "common/stats/judgement.h"

#define HIDDEN UINT32_MAX

/* A stack has a mark for each function in it, outermost first, and then one for its leaf's own
 * code. */
struct mark {
	uint32_t name;
	bool is_self;
};

/* A stack of the profile, at the same place. */
struct item {
	double weight;
	size_t first; /* the place of its marks in `marked` */
	uint32_t count, run;
};

/* Places in `items`. */
typedef ARRAY(uint32_t) item_list;

struct study {
	const struct profile *profile;
	size_t runs, base_runs; /* the base's come first */
	struct terms terms;
	uint32_t *renamed; /* by name: what it counts as, or HIDDEN */
	ARRAY(struct mark) marks;
	uint32_t *marked;
	struct item *items;

	/* See drift.h. */
	double *scale; /* by run: what brings its weights to the base's speed */
	double drift;  /* how much slower the machine ran the candidate; 1 if that is not known */
	double drift_error; /* the standard error of that, as a share */
	size_t tests;       /* how many parts of the program could have changed by chance */
};

/* The weights of some items. Each row has an entry for each run. */
struct sums {
	double *all;     /* one row */
	double *of_mark; /* a row for each mark */
	double *depth;   /* of each mark, on average */
};

/* Of the mean run, at the base's speed. */
struct change {
	double base, cand;
	double error; /* the standard error of the difference; 0 if each side has one run */
};

struct study study_start(const struct profile *profile, size_t base_runs, struct terms terms);

/* Makes the marks and items anew, after a change to `renamed`. */
void study_mark(struct study *study);
void study_free(struct study *study);

static inline const uint32_t *marks_of(const struct study *study, const struct item *item)
{
	return study->marked + item->first;
}

/* The caller frees the list. */
item_list all_items(const struct study *study);

/* Keeps the items that have the mark, and returns their weight on both sides together. */
double keep_marked(const struct study *study, item_list *items, size_t mark);

struct sums sums_of(const struct study *study, const item_list *items);
void sums_free(struct sums *sums);

static inline double *row_of(const struct study *study, const struct sums *sums, size_t mark)
{
	return sums->of_mark + mark * study->runs;
}

/* The error leaves out that of the drift, which cancels when two parts are compared. */
struct change change_of(const struct study *study, const double *row);
struct change change_in(const struct study *study, const item_list *items);

static inline double delta_of(struct change change)
{
	return change.cand - change.base;
}

static inline double size_of(struct change change)
{
	return change.cand + change.base;
}

/* The largest change that is none. */
static inline double margin_of(const struct study *study, struct change change)
{
	return MAX(change.base * study->terms.threshold_pct / 100, study->terms.floor);
}

/* The standard error of the difference, with that of the drift. */
static inline double doubt_of(const struct study *study, struct change change)
{
	return hypot(change.error, change.base * study->drift_error);
}
