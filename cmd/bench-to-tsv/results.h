/* The benchmarks read so far, and the rules of their identity, samples and outcome. */
#pragma once

#include "cmd/bench-to-tsv/measures.h"
#include "common/stream/result.h"

struct value {
	struct value *next;
	size_t measure;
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

/* Starts with results_start. Owns every benchmark, sample and text. */
struct results {
	const struct input *input; /* the file being read, for messages */
	struct measures measures;
	ARRAY(struct benchmark *) benchmarks;
	uint32_t launch;        /* of the next samples */
	size_t run_start;       /* the first benchmark of the current run */
	struct intern run_keys; /* the names and jobs of the benchmarks from there on */
	size_t mentions;        /* grows whenever a benchmark is added, or taken up by its mark */
	struct intern marks;
	ARRAY(struct benchmark *) marked;
	struct buf text;
	struct arena arena;
};

void results_start(struct results *results);

/* A terminated copy that lasts as the results do. */
struct view results_keep(struct results *results, struct view text);

/* Formats a name, terminated. Good until the next call, to which it may be passed. */
struct view results_format(struct results *results, const char *format, ...) PRINTF_LIKE(2);

/* Always a new benchmark: a name that is taken in the current run gets " #2", " #3" and so on. */
struct benchmark *add_benchmark(struct results *results, struct view name, struct view job);

/* The current run's benchmark of that name and job, or NULL. */
struct benchmark *find_benchmark(struct results *results, struct view name, struct view job);

/* As find_benchmark, but adds it if it is new. */
struct benchmark *get_benchmark(struct results *results, struct view name, struct view job);

/* As get_benchmark, where `detail` tells apart benchmarks of one name and job. */
struct benchmark *identify_benchmark(struct results *results, struct view name, struct view job,
				     struct view detail);

/* A place to remember a benchmark in, across runs and files; NULL at first. It moves. */
struct benchmark **marked_benchmark(struct results *results, struct view mark);

/* Ends a run of a tool. Later samples of the same names are from another launch. */
void end_run(struct results *results);

/* The first of the worst outcomes stays. */
void set_outcome(struct results *results, struct benchmark *benchmark, enum status status,
		 struct view message);
void fail_benchmark(struct results *results, struct benchmark *benchmark, struct view message);

/* For a failure that belongs to no benchmark: a row that is named after the file. */
void fail_file(struct results *results, struct view message);

struct sample *add_sample(struct results *results, struct benchmark *benchmark);

/* A sample with its time. Dies if that is no time: absent, negative or infinite. */
struct sample *add_timing(struct results *results, struct benchmark *benchmark, double time_ns);

/* The same for a time that was rounded for people. If that left 0, the benchmark is an error. */
struct sample *add_rounded_timing(struct results *results, struct benchmark *benchmark,
				  double time_ns);

struct value *set_value(struct results *results, struct sample *sample, size_t measure,
			double real);

/* set_value for own_measure and counter_measure. */
struct value *set_own(struct results *results, struct sample *sample, const char *column,
		      double real);
void set_counter(struct results *results, struct sample *sample, struct view name, double real);

/* The newest value of a measure, or NULL. */
struct value *find_value(const struct sample *sample, size_t measure);
