/* What Google Benchmark's three formats have in common. */
#pragma once

#include "cmd/bench-to-tsv/reader.h"

/* A repetition of a benchmark, or an aggregate of its repetitions. */
struct google_run {
	struct view name, aggregate;
	double family[2];   /* tells apart benchmarks of one name */
	enum status status; /* SkipWithError fails, though the program exits 0 */
	struct view message;
	double iterations, time_ns;
	bool is_rounded;
	struct sample others; /* its other values */
};

typedef ARRAY(struct google_run) google_runs;

/* Sets `aggregate` and `family`, for a format that does not tell them. */
void infer_from_names(google_runs *runs);

/* Adds the runs of one launch to the results, and leaves the list zeroed. */
void add_google_runs(google_runs *runs);

void add_google_counter(struct sample *sample, struct view name, double real);

/* Nanoseconds in a time_unit. Dies if it is none. */
double google_scale(struct view unit);
