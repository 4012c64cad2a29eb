/* A series goes on without a step when its base moves: the new base is worth its own point. */
#include "common/history/history_store.h"

/* One point is noisy, so its level is found among so many samples. */
enum { SAMPLES_FOR_LEVEL = 30 };

struct joint {
	size_t commit; /* the base's own; failing that, the first that was measured against it */
	size_t base;
};

static int compare_joints(const void *left, const void *right)
{
	const struct joint *a = left, *b = right;

	return ORDER(a->commit, b->commit);
}

/* NAN while its base has no value on the series' scale. */
static double value_of(const struct sample *sample, const double *scales)
{
	if (sample->base == NO_BASE)
		return sample->value;
	return scales[sample->base] + fabs(scales[sample->base]) * sample->value;
}

/* The level of the samples before `end`, and in *commit that of the last. NAN if there are none. */
static double level_before(const struct track *track, size_t end, const double *scales,
			   struct terms terms, size_t *commit)
{
	double values[SAMPLES_FOR_LEVEL];
	struct point points[SAMPLES_FOR_LEVEL];
	struct course course = { 0 };
	size_t first = SAMPLES_FOR_LEVEL;

	while (end > 0 && first > 0) {
		const struct sample *sample = &track->samples.at[--end];
		double value = value_of(sample, scales);

		if (!(fabs(value) <= LARGEST_SAMPLE))
			continue;
		if (first == SAMPLES_FOR_LEVEL)
			*commit = sample->commit;
		values[--first] = value;
		points[first] = (struct point){ &values[first], 1, value };
	}
	if (first == SAMPLES_FOR_LEVEL)
		return NAN;
	course_find(&course, points + first, SAMPLES_FOR_LEVEL - first, terms);

	double level = course.levels.len > 0 && course.strays == 0
			       ? course.levels.at[course.levels.len - 1].value
			       : values[SAMPLES_FOR_LEVEL - 1];

	course_free(&course);
	return level;
}

void track_join_bases(struct track *track, const struct history *history, struct terms terms)
{
	size_t count = track->bases.len, end = 0;

	track->unjoined_at = NO_COMMIT;
	if (count == 0)
		return;

	struct joint *joints = allocate(count, sizeof *joints);
	double *scales = allocate(count, sizeof *scales);
	struct sample *samples = track->samples.at;

	for (size_t i = track->samples.len; i-- > 0;)
		if (samples[i].base != NO_BASE)
			joints[samples[i].base].commit = samples[i].commit;
	for (size_t i = 0; i < count; i++) {
		size_t own = history_find_commit(history, track->bases.at[i].name);

		joints[i] = (struct joint){ own != NOT_FOUND ? own : joints[i].commit, i };
		scales[i] = NAN;
	}
	qsort(joints, count, sizeof *joints, compare_joints);
	for (const struct joint *joint = joints; joint < joints + count; joint++) {
		size_t last = joint->commit;

		while (end < track->samples.len && samples[end].commit <= joint->commit)
			end++;

		double level = level_before(track, end, scales, terms, &last);

		scales[joint->base] =
			isnan(level) || level == 0 ? track->bases.at[joint->base].value : level;
		if (last != joint->commit)
			track->unjoined_at = (uint32_t)joint->commit;
	}
	for (size_t i = 0; i < track->samples.len; i++)
		samples[i].value =
			MAX(-LARGEST_SAMPLE, MIN(value_of(&samples[i], scales), LARGEST_SAMPLE));
	free(joints);
	free(scales);
}
