/* What BenchmarkDotNet's formats have in common. */
#pragma once

#include "cmd/bench-to-tsv/reader.h"

#define NO_RESULTS "it gave no results; BenchmarkDotNet's log has the cause"

/* The parts of `Type.Method: JobId(Setting=1) [Size=10]`, as views into it. */
struct display_name {
	struct view method, job, parameters;
};

struct display_name parse_display_name(struct reader *reader, struct view text);

/* Whether an iteration is a final one, without overhead and outliers. */
bool is_workload_result(struct view mode, struct view stage);

/* What a column or metric of a diagnoser means. */
struct diagnostic {
	size_t measure; /* NOT_FOUND if it is no diagnoser's */
	double scale;   /* which makes it a number per operation */
};

struct diagnostic find_diagnostic(struct results *results, struct view title);

void set_collections(struct results *results, struct sample *sample, int generation, double count);
