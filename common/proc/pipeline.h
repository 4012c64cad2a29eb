/*
 * A command that is made of other programs. It names each stage and runs the pipeline, or under
 * --dry-run prints it for sh. No shell takes part in a run, so words need no quoting.
 */
#pragma once

#include "common/base/buf.h"
#include "common/io/cli.h"

/* It starts zeroed. */
struct pipeline {
	ARRAY(const char *) words; /* NULL ends each stage but the last */
	const char *from, *to;     /* files in place of our standard input and output; or NULL */
	bool is_quiet;             /* its messages have been given already */
};

/* While it is set, pipelines are printed and not run. */
extern bool is_dry_run;

#define DRY_RUN_OPTION                                                          \
	{                                                                       \
		"dry-run", 0, NULL, "print the pipeline instead of running it", \
			CLI_FLAG(&is_dry_run)                                   \
	}

/* Ends the entry of an option that is a stage's. It gathers the words, for pipeline_pass. */
#define CLI_PASSED(target) .set = cli_set_passed, .to.list = (target), .repeats = true
void cli_set_passed(const struct cli_option *option, const char *value);

/* Starts a stage with a program and any arguments. All words must last until the run. */
#define STAGE(pipeline, ...) pipeline_add(pipeline, true, (const char *[]){ __VA_ARGS__, NULL })

/* Each adds to the last stage. */
#define ARGUMENTS(pipeline, ...) \
	pipeline_add(pipeline, false, (const char *[]){ __VA_ARGS__, NULL })
void pipeline_pass(struct pipeline *pipeline, struct cli_words words);
void pipeline_option(struct pipeline *pipeline, const char *name, const char *value_or_null);

void pipeline_add(struct pipeline *pipeline, bool is_new_stage, const char *const words[]);

/*
 * Runs it, zeroes it, and returns the worst exit status of its stages; one that is killed counts
 * as EXIT_TROUBLE. Nothing that it started outlives us. If we are told to stop, the stages are told
 * too, and then we die of that signal.
 */
int pipeline_run(struct pipeline *pipeline);

/* Under --dry-run, prints a line of sh that does what the command does by itself. */
void pipeline_show(const char *start, const char *word_or_null);

/* The same for making the folder of its files, which later lines then call $out. */
void pipeline_show_folder(const char *folder);
