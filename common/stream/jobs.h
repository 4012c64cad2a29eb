/* The jobs stream: LABELS... command SETTINGS... An empty setting is not set. See perfpipe-tsv(5).
 */
#pragma once

#include <sched.h>

#include "common/pipe/tsv_reader.h"

/* Besides these, a column env.NAME sets the variable NAME. */
enum job_column {
	JOB_COMMAND,
	JOB_CWD,
	JOB_TIMEOUT,
	JOB_CLEAN_ENV,
	JOB_EXPECT,
	JOB_FORBID,
	JOB_TOLERATE,
	JOB_MIN_TIME,
	JOB_TRACE,
	JOB_SKIP,
	JOB_PIPEFAIL,
	JOB_SETUP,
	JOB_CPUS,
	JOB_ALLOW_EXIT,
	/* Their keys in a suite would make good labels, so these columns have a prefix. */
	JOB_SERVICE,
	JOB_READY,
	JOB_BUILD,
	JOB_PIN,       /* one path on each line */
	JOB_METRICS,   /* with commas between them */
	JOB_THRESHOLD, /* [METRIC=]PCT, one on each line */
	JOB_FIGURES,
	/* Programs set these, and they are no keys of a suite. */
	JOB_COMMIT,
	JOB_DISCARD,
	JOB_COLUMN_COUNT,
};

#define JOB_ENV_PREFIX "env."

/* In a suite's command, where the runner goes. */
#define RUNNER_MARK "@{runner}"

const char *job_column_name(enum job_column column);

/* The column of that name in any letter case, or JOB_COLUMN_COUNT. */
enum job_column job_column_find(struct view name);

/* The same for a key of a suite, which is the column's name without a prefix. */
enum job_column job_key_find(struct view key);

/* For a last message: the names of the settings, as columns or as keys. It is never freed. */
const char *job_settings(bool as_keys);

/* NAME for a column env.NAME; empty for any other column. */
struct view job_env_name(struct view column);

/*
 * The place of `command`, which is also the number of labels. Dies if it is missing, if a setting
 * stands among the labels, or if anything but a setting follows it: neither would take effect.
 */
size_t jobs_require(const struct tsv_reader *in);

/* Reads true, yes, on or 1, and false, no, off or 0, in any letter case. False on anything else. */
bool parse_switch(struct view text, bool *value);

#define STATUS_LIST "a list of exit statuses, such as 1 or 1,3-5"

enum { EXIT_STATUS_COUNT = 256 };

bool parse_statuses(struct view text, bool listed[static EXIT_STATUS_COUNT]);

#define CPU_LIST "a list of CPUs, such as 2 or 0-3,8"

bool parse_cpus(struct view text, cpu_set_t *cpus);
