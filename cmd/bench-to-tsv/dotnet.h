/* What BenchmarkDotNet's formats have in common. */
#pragma once

#include "cmd/bench-to-tsv/reader.h"

#define NO_RESULTS "it gave no results; BenchmarkDotNet's log has the cause"

/* The parts of `Type.Method: JobId(Setting=1) [Size=10]`, as views into it. */
struct display_name {
	struct view method, job, settings, parameters;
};

struct display_name parse_display_name(struct view text);

/* The method and its parameters. Good as long as what results_format gives. */
struct view full_name(struct display_name display);

/* Notes what the job of a benchmark stands for, and returns the benchmark. */
struct benchmark *with_settings(struct benchmark *benchmark, struct view settings);

/* Ends a run. If all of its benchmarks have one job, that job is left unnamed. */
void end_dotnet_run(void);

/* Whether an iteration is a final one, without overhead and outliers. */
bool is_workload_result(struct view mode, struct view stage);

/* Reads a summary table, and closes it. */
void read_dotnet_summary(struct reader *reader, struct csv_reader *csv);

/* What a column or metric of a diagnoser means. */
struct diagnostic {
	struct measure *measure; /* NULL if it is no diagnoser's */
	double scale;            /* which makes it a number per operation */
	bool counts_collections;
};

struct diagnostic find_diagnostic(struct view title);

extern const char *const GENERATION_COLUMNS[3];

/* GCs are counted over one iteration, so that identical runs differ by one more or less. */
void set_collections(struct benchmark *benchmark, int generation, double count, double operations);
