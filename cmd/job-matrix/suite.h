/* A suite, as perfpipe-suite(5) describes it: three axes of entries, and layers of settings. */
#pragma once

#include "common/stream/jobs.h"

enum { MAX_JOBS = 10000000, DEFAULT_ITERATIONS = 10 };

#define SUITE_SETTINGS "command runner iterations %s" /* with job_settings */

/* What a setting fills: a job column, the runner, or FIRST_VARIABLE + the variable's number. */
enum { SLOT_RUNNER = JOB_COLUMN_COUNT, FIRST_VARIABLE };

struct setting {
	size_t slot;
	struct view value; /* empty to undo a lower layer's */
	struct setting *next;
};

/* Settings from one place, in order; a later one wins. */
struct layer {
	struct setting *first, *last;
	uint64_t iterations; /* 0 if not set */
};

struct entry {
	struct view name;
	struct layer settings;
	struct layer overrides;     /* of a benchmark: from --set BENCHMARK:... */
	struct intern only_configs; /* of a benchmark: empty for all */
	struct axis *variants;      /* of a config: settings for some variants only; or NULL */
};

struct axis {
	MAP(struct entry) entries; /* by name */
};

/* Starts zeroed but for `file`, and owns all that it points to, apart from text from the command
 * line. */
struct suite {
	const char *file; /* for messages */
	struct layer top, overrides;
	struct axis benchmarks, configs, variants;
	struct intern variables;
	bool has_column[JOB_COLUMN_COUNT];
	struct arena arena;
};

/* The entry of that name, which is added if it is new. Good until the axis grows. */
struct entry *axis_add(struct axis *axis, struct view name);

/* The entry of that name, or NULL. */
struct entry *axis_find(const struct axis *axis, struct view name);

bool suite_is_setting(struct view key);

/*
 * Adds a setting to a layer. `value` must outlive the suite. If it is bad, returns what is
 * wrong; otherwise NULL.
 */
const char *suite_set(struct suite *suite, struct layer *layer, struct view key, struct view value);

/* Makes the NAME=COMMAND words the only variants. One that the suite has keeps its settings. */
void suite_choose_variants(struct suite *suite, struct cli_words words);

/* Makes the command, under its own text as a name, the only benchmark. */
void suite_choose_command(struct suite *suite, struct view command);

/* Applies [BENCHMARK:]COLUMN=VALUE. */
void suite_override(struct suite *suite, const char *assignment);
