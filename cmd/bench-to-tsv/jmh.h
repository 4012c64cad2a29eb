/* What JMH's formats have in common. */
#pragma once

#include "cmd/bench-to-tsv/reader.h"

/* A benchmark that is being read. */
struct jmh {
	struct benchmark *benchmark;
	double threads;
	double iteration_ns; /* how long an iteration lasts; NAN if that is not known */
	double step;         /* of the last digit of a score; 0 if scores are not rounded */
};

/* One benchmark may run in several modes, and on several JVMs, which the settings tell. */
void jmh_start(struct jmh *jmh, struct view name, struct view mode, struct view settings);

/* Of "10 s"; NAN for "single-shot". */
double jmh_duration_ns(struct view text);

/* Adds a sample, unless the score is none, which fails the benchmark. */
void jmh_add_score(const struct jmh *jmh, double score, struct view unit);

/* A secondary result of a sample, or of all that the benchmark's `once` stands for. */
void jmh_set_secondary(const struct jmh *jmh, struct sample *sample, struct view name, double score,
		       struct view unit);
