/* The benchmarks read so far, in one form whatever tool ran them. */
#pragma once

#include "common/stream/result.h"

enum { TIME_MEASURE = 0 };

struct value {
	struct value *next;
	size_t measure;
	double real; /* NAN if not measured */
};

struct sample {
	struct sample *next;
	struct value *values; /* the newest first, which hides older ones of its measure */
};

struct benchmark {
	struct view name, job, message;
	enum status status;
	struct sample *first, *last;
	struct sample shared; /* measured once for all samples */
	bool dropped;         /* it turned out to be no benchmark */
	size_t namesakes;
};

/* Starts with results_start. Owns every benchmark, sample and text, until results_free. */
struct results {
	const struct input *input; /* the file being read, for messages */
	struct header measures;
	ARRAY(struct benchmark *) benchmarks;
	size_t run_start;       /* the first benchmark of the current run */
	struct intern run_keys; /* the names and jobs of the benchmarks from there on */
	struct buf text;
	struct arena arena;
	size_t held;
};

void results_start(struct results *results);
void results_free(struct results *results);

/* Zeroed memory, or a terminated copy, that lasts as the results do and counts to their limit. */
void *results_allocate(struct results *results, size_t size);
struct view results_keep(struct results *results, struct view text);

/* Formats a name. Good until the next call of any function here, to which it may be passed. */
struct view results_format(struct results *results, const char *format, ...) PRINTF_LIKE(2);

/* The current run's benchmark of that name and job, or NULL. */
struct benchmark *find_benchmark(struct results *results, struct view name, struct view job);

/* As find_benchmark, but adds it if it is new. */
struct benchmark *get_benchmark(struct results *results, struct view name, struct view job);

/* Always a new benchmark: a name that is taken gets " #2", " #3" and so on. */
struct benchmark *add_benchmark(struct results *results, struct view name, struct view job);

/* Ends a run of a tool. If all of its benchmarks have one job, that job is left unnamed. */
void end_run(struct results *results);

/* The first failure stays. */
void fail_benchmark(struct results *results, struct benchmark *benchmark, struct view message);

struct sample *add_sample(struct results *results, struct benchmark *benchmark);

/* A sample with its time. Dies if that is no time: absent, negative or infinite. */
struct sample *add_timing(struct results *results, struct benchmark *benchmark, double time_ns);

/* The measure for a tool's counter, whose name is turned into a column's. Adds it if it is new. */
size_t measure_named(struct results *results, struct view counter);

void set_value(struct results *results, struct sample *sample, size_t measure, double real);
void set_named(struct results *results, struct sample *sample, const char *counter, double real);

/* Nanoseconds in ns, us, ms, s and their other spellings; NAN for anything else. */
double nanoseconds_in(struct view unit);
