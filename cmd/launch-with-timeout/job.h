/* One job: a row of the jobs stream, laid over the options. */
#pragma once

#include "cmd/launch-with-timeout/trace.h"
#include "common/io/pattern.h"
#include "common/proc/script.h"
#include "common/stream/jobs.h"

enum check { CHECK_EXPECT, CHECK_FORBID, CHECK_TOLERATE, CHECK_COUNT };

/* A job starts zeroed, and owns everything but `labels`, which is part of its row. */
struct job {
	uint64_t number;                  /* from 1, in input order */
	struct view labels;               /* still escaped, each with its tab */
	struct buf title;                 /* the labels for people */
	char *settings[JOB_COLUMN_COUNT]; /* as written; NULL where not set */
	ARRAY(char *) env;                /* NAME=VALUE; a later one wins */

	/* What the settings mean. */
	double timeout, min_time; /* 0 for none */
	bool clean_env, discards, allowed[EXIT_STATUS_COUNT];
	struct script_rules rules;
	cpu_set_t cpus;   /* if that setting is there */
	const char *skip; /* the reason, or NULL */
	struct pattern *patterns[CHECK_COUNT];
	struct pattern *ready; /* if there is a service */
	struct trace_plan trace;
};

/* Takes the cells of an escaped row. */
void job_read(struct job *job, const struct header *header, struct view row);

/* Fills in the options, and works out what the settings mean. Dies on a bad one. */
void job_interpret(struct job *job);

void job_free(struct job *job);
