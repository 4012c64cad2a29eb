/* Running one job from start to end, and the facts that this leaves. */
#pragma once

#include "cmd/launch-with-timeout/count.h"
#include "cmd/launch-with-timeout/search.h"
#include "cmd/launch-with-timeout/spawn.h"
#include "common/proc/service.h"

/* Once started, a run must not move. It owns everything but the job and the tree. */
struct run {
	const struct job *job;
	char **shell;    /* what runs the script; NULL for a lone command that is none */
	word_list words; /* what is started */
	struct environment env;
	struct tree *tree;
	struct service service;

	bool in_setup;           /* the facts below are those of the job's setup */
	bool has_started;        /* the command has */
	struct timespec started; /* by the clock that stamps files */
	enum ending ending;
	struct spawn_failure start_failure;
	size_t leftovers; /* processes that outlived the first one, and had to be stopped */
	struct findings findings;
	struct search searches[2]; /* of stdout and stderr */
	struct counts counts;
	struct trace trace;
	struct buf folder, dump;
};

struct run run_new(const struct job *job, struct tree *tree);

/* Dies on any trouble that is not the job's own. Processes may then be left. */
void run_job(struct run *run);

/* Whether the first process exited with 0, or with a status that is allowed. */
bool run_exited_well(const struct run *run);

/* Whether the command was kept from writing all of its output. */
bool run_is_cut(const struct run *run);

/* How long the first process ran; NAN if that was not measured. */
double run_seconds(const struct run *run);

void run_free(struct run *run);
