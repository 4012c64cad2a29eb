/* The benchmarks read so far, and the rules of their identity, samples and outcome. */
#pragma once

#include "cmd/bench-to-tsv/measures.h"
#include "common/stream/result.h"

struct value {
	struct value *next;
	struct measure *measure;
	double real;       /* NAN if not measured */
	double resolution; /* the step between the values that it can have, if coarse; or 0 */
};

/* An aggregate is no sample. One stands in only for a benchmark that has nothing before it here. */
enum statistic { MEASURED, MEDIAN, MEAN, OTHER_AGGREGATE };

struct sample {
	struct sample *next;
	struct value *values; /* the newest first, which hides older ones of its measure */
	enum statistic statistic;
	uint32_t launch, fork; /* samples with the same of both are from one process */
};

struct benchmark {
	struct view name, job;
	struct view
		settings; /* lines; the job gains those in which namesakes of other runs differ */
	enum status status;
	struct view message;
	struct sample *first, *last;
	struct sample once;         /* measured once, and so written only with the first sample */
	uint32_t fork;              /* of the next samples, for a tool that numbers its processes */
	double measured_ns;         /* in all, where Criterion tells it */
	bool is_due;                /* it was announced, and has not started */
	bool dropped;               /* it turned out to be no benchmark */
	struct benchmark *original; /* the first of its name and job in the run, which counts: */
	size_t namesakes;
	uint32_t digest; /* of the figures of them all */
};

typedef struct {
	struct benchmark **at;
	size_t len;
} benchmark_list;

/* Call it first. A program has one set of results, which owns every benchmark, sample and text. */
void results_start(void);

/* The file that is being read, for messages. */
void results_start_file(const struct input *in);
const struct input *results_input(void);

/* These are good until a benchmark is added. */
benchmark_list all_benchmarks(void);
benchmark_list current_run(void);

/* It grows whenever a benchmark is added, or taken up by its mark. */
size_t count_mentions(void);

/* A terminated copy that lasts as the results do. */
struct view results_keep(struct view text);

/* Formats a name, terminated. Good until the next call, to which it may be passed. */
struct view results_format(const char *format, ...) PRINTF_LIKE(1);

/* The text of a buf, which is left empty. It too is good until the next of either call. */
struct view results_take(struct buf *text);

/* Always a new benchmark: a name that is taken in the current run gets " #2", " #3" and so on. */
struct benchmark *add_benchmark(struct view name, struct view job);

/* The current run's benchmark of that name and job, or NULL. */
struct benchmark *find_benchmark(struct view name, struct view job);

/* As find_benchmark, but adds it if it is new. */
struct benchmark *get_benchmark(struct view name, struct view job);

/* As get_benchmark, where `detail` tells apart benchmarks of one name and job. */
struct benchmark *identify_benchmark(struct view name, struct view job, struct view detail);

/* A place to remember a benchmark in, across runs and files; NULL at first. It moves. */
struct benchmark **marked_benchmark(struct view mark);

/* Ends a run of a tool. Later samples of the same names are from another launch. */
void end_run(void);

/* The same, but later samples are from the same launch. */
void end_interval(void);

/* The first of the worst outcomes stays. */
void set_outcome(struct benchmark *benchmark, enum status status, struct view message);
void fail_benchmark(struct benchmark *benchmark, struct view message);

/* For a failure that belongs to no benchmark: a row that is named after the file. */
void fail_file(struct view message);

struct sample *add_sample(struct benchmark *benchmark);

/* A sample with its time. Dies if that is no time: absent, negative or infinite. */
struct sample *add_timing(struct benchmark *benchmark, double time_ns);

/* The same for a time that was rounded for people. If that left 0, the benchmark is an error. */
struct sample *add_rounded_timing(struct benchmark *benchmark, double time_ns);

struct value *set_value(struct sample *sample, struct measure *measure, double real);

/* set_value for own_measure and counter_measure. */
struct value *set_own(struct sample *sample, const char *column, double real);
void set_counter(struct sample *sample, struct view name, double real);

/* The newest value of a measure, or NULL. */
struct value *find_value(const struct sample *sample, struct measure *measure);
