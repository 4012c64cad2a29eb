/* Running one job from start to end, and the facts that this leaves. */
#pragma once

#include "cmd/launch-with-timeout/count.h"
#include "cmd/launch-with-timeout/spawn.h"
#include "cmd/launch-with-timeout/tree.h"

enum ending { ENDED_BY_ITSELF, TIMED_OUT, INTERRUPTED };

/* A run points into itself, so it must not move. It owns everything but the job. */
struct run {
	const struct job *job;
	struct command command;
	struct environment env;
	struct tree tree;

	bool in_setup; /* the facts below are those of the job's setup */
	bool has_started;
	enum ending ending;
	struct spawn_failure start_failure;
	size_t leftovers; /* processes that outlived the first one, and had to be stopped */
	struct findings findings;
	struct counts counts;
	struct buf folder, trace_file, dump;
	size_t trace_count;
};

void run_init(struct run *run, const struct job *job, int child_events, int lifeline);

/* Dies on any trouble that is not the job's own. Either way, follow it with run_kill_all. */
void run_job(struct run *run);

/* Kills whatever is left, a recorder too. */
void run_kill_all(struct run *run);

/* How long the first process ran; NAN if that was not measured. */
double run_seconds(const struct run *run);

void run_free(struct run *run);
