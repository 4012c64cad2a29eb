/*
 * The stacks are divided into parts, each of which votes on a run's speed. Within a side the code
 * is the same, so the vote holds. Between the sides, most of the program may truly have changed.
 * There the vote must be more believable than that, or else the weights stand as they are.
 */
#include "cmd/stack-diff/drift.h"

#include <math.h>

#include "cmd/stack-diff/causes.h"

static const double least_part = 0.01;        /* of the whole */
static const double largest_vote = 0.2;       /* so that one hot function does not decide alone */
static const double least_tolerance = 0.025;  /* between ratios that agree */
static const double largest_tolerance = 0.25; /* of a part whose agreement says something */

/* In standard errors: a usual difference, and one that is still no surprise on a busy machine. */
enum { USUAL = 3, POSSIBLE = 6 };

struct part {
	double *row;
	double heaviest; /* of its stacks, whose innermost mark is... */
	uint32_t leaf;
	double vote, ratio;
};

typedef ARRAY(struct part) part_list;

/* A stack belongs to its rarest mark among those that are common on both sides. */
static uint32_t part_of(const struct study *study, const struct item *item, const double *sizes)
{
	uint32_t rarest = (uint32_t)study->marks.len;

	for (size_t i = 0; i < item->count; i++)
		if (sizes[marks_of(study, item)[i]] < sizes[rarest])
			rarest = marks_of(study, item)[i];
	return rarest;
}

/* The rows are in `sums`, which has one for each mark. */
static part_list divide(const struct study *study, struct sums *sums, const item_list *items)
{
	size_t count = study->marks.len;
	struct change whole = change_of(study, sums->all);
	double *sizes = allocate(count + 1, sizeof *sizes);
	part_list parts = { allocate(count, sizeof *parts.at), 0, count };

	sizes[count] = INFINITY;
	for (size_t mark = 0; mark < count; mark++) {
		struct change change = change_of(study, row_of(study, sums, mark));
		bool is_common = change.base >= least_part * whole.base &&
				 change.cand >= least_part * whole.cand;

		sizes[mark] = is_common ? size_of(change) : INFINITY;
		parts.at[mark].row =
			memset(row_of(study, sums, mark), 0, study->runs * sizeof(double));
	}
	for (size_t i = 0; i < items->len; i++) {
		const struct item *item = &study->items[items->at[i]];
		uint32_t mark = part_of(study, item, sizes);

		if (mark == count)
			continue;

		struct part *part = &parts.at[mark];

		part->row[item->run] += item->weight;
		if (item->weight > part->heaviest) {
			part->heaviest = item->weight;
			part->leaf = marks_of(study, item)[item->count - 1];
		}
	}
	for (size_t mark = 0; mark < count; mark++) {
		struct change change = change_of(study, parts.at[mark].row);
		double share = MIN(change.base / whole.base, change.cand / whole.cand);

		parts.at[mark].vote = MIN(share, largest_vote);
		if (share >= least_part)
			parts.at[parts.len++] = parts.at[mark];
	}
	free(sizes);
	return parts;
}

static int compare_ratios(const void *left, const void *right)
{
	double a = ((const struct part *)left)->ratio, b = ((const struct part *)right)->ratio;

	return (a > b) - (a < b);
}

/* The median by votes; 1 if there is none. */
static double elect_ratio(part_list *parts)
{
	double votes = 0;

	qsort(parts->at, parts->len, sizeof *parts->at, compare_ratios);
	for (size_t i = 0; i < parts->len; i++)
		votes += parts->at[i].vote / 2;
	for (size_t i = 0; i < parts->len; i++) {
		votes -= parts->at[i].vote;
		if (votes <= 0 && parts->at[i].ratio > 0)
			return parts->at[i].ratio;
	}
	return 1;
}

/* Brings each run to its side's usual speed. Returns the standard error of the sides' ratio. */
static double level_runs(struct study *study, part_list *parts)
{
	double *speeds = allocate(study->runs, sizeof *speeds);
	double *ratios = allocate(study->runs, sizeof *ratios);

	for (size_t run = 0; run < study->runs; run++) {
		for (struct part *part = parts->at; part < parts->at + parts->len; part++) {
			struct change change = change_of(study, part->row);

			part->ratio = part->row[run] /
				      (run < study->base_runs ? change.base : change.cand);
		}
		speeds[run] = elect_ratio(parts);
	}

	struct change mean = change_of(study, speeds);

	for (size_t run = 0; run < study->runs; run++)
		ratios[run] = speeds[run] / (run < study->base_runs ? mean.base : mean.cand);

	double error = change_of(study, ratios).error;

	for (size_t run = 0; run < study->runs; run++)
		study->scale[run] = 1 / ratios[run];
	free(speeds);
	free(ratios);
	return error;
}

/* What the parts say of the elected ratio. */
struct testimony {
	bool has_two_parts;   /* that agree with it */
	bool has_two_leaves;  /* and do not run the same code */
	bool has_steady_part; /* that kept its weight instead */
};

static struct testimony hear_parts(const struct study *study, const part_list *parts, double ratio)
{
	struct testimony heard = { 0 };
	const struct part *witness = NULL;
	double distance = fabs(log(ratio));

	for (const struct part *part = parts->at; part < parts->at + parts->len; part++) {
		struct change change = change_of(study, part->row);
		double tolerance = MAX(USUAL * 2 * change.error / size_of(change), least_tolerance);

		if (fabs(log(part->ratio / ratio)) > tolerance) {
			heard.has_steady_part |=
				fabs(log(part->ratio)) <= MIN(tolerance, distance / 2);
		} else if (tolerance <= MAX(largest_tolerance, distance)) {
			heard.has_two_parts |= witness != NULL;
			heard.has_two_leaves |= witness && witness->leaf != part->leaf;
			witness = part;
		}
	}
	return heard;
}

static void level_sides(struct study *study, part_list *parts)
{
	double luck = level_runs(study, parts);

	for (struct part *part = parts->at; part < parts->at + parts->len; part++) {
		struct change change = change_of(study, part->row);

		part->ratio = change.cand / change.base;
	}

	double ratio = elect_ratio(parts), distance = fabs(log(ratio));
	struct testimony heard = hear_parts(study, parts, ratio);
	/* A part that kept its weight speaks against drift, unless it may be what got slower. */
	bool is_drift = heard.has_steady_part ? ratio < 1 && distance <= USUAL * luck
					      : heard.has_two_leaves || distance <= POSSIBLE * luck;

	if (!is_drift || !heard.has_two_parts) {
		study->drift_error = heard.has_steady_part ? MIN(luck, distance) : luck;
		return;
	}
	study->drift = ratio;
	for (size_t run = study->base_runs; run < study->runs; run++)
		study->scale[run] /= ratio;
}

static void measure_among(struct study *study, const item_list *items, bool is_timed)
{
	study->drift = 1;
	study->drift_error = 0;
	for (size_t run = 0; run < study->runs; run++)
		study->scale[run] = 1;

	struct sums sums = sums_of(study, items);
	part_list parts = divide(study, &sums, items);

	study->tests = MAX(parts.len, 1);
	if (is_timed)
		level_sides(study, &parts);
	free(parts.at);
	sums_free(&sums);
}

/* A cause that calls many shared functions raises each a little, so it must not vote. */
void measure_drift(struct study *study, bool is_timed)
{
	item_list items = all_items(study);
	struct cause cause = { 0 };

	measure_among(study, &items, is_timed);
	if (is_timed && take_cause(study, &items, &cause) &&
	    cause.change.base < change_in(study, &items).base)
		measure_among(study, &items, is_timed);
	free(cause.items.at);
	free(items.at);
}
