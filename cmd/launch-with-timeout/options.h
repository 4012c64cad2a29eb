/* What the command line asks of every job. main.c fills it in before the first job. */
#pragma once

#include "cmd/launch-with-timeout/count.h"
#include "common/stream/jobs.h"

struct launch_options {
	const char *settings[JOB_COLUMN_COUNT]; /* for jobs whose own cell is empty; or NULL */
	struct cli_words env;                   /* NAME=VALUE */
	char **lone_command;                    /* or NULL, when the jobs come from stdin */
	bool is_script;                         /* the lone command is one word, for sh */
	bool lends_streams;                     /* the lone command gets our stdin and stdout */
	struct count_plan counts;
	const char *dir;
	uint64_t parallel;
	int timeout_signal;
	double kill_after, dump_timeout;
	bool quiet;
};

extern struct launch_options options;
