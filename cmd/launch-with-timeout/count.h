/* What --count measures, for all the processes of a job. */
#pragma once

#include "cmd/launch-with-timeout/valgrind.h"
#include "common/io/cli.h"
#include "common/pipe/header.h"

#define COUNT_WORDS                                                                           \
	"cpu valgrind instructions cycles branches branch-misses cache-references "           \
	"cache-misses page-faults minor-faults major-faults context-switches cpu-migrations " \
	"task-clock thread queue"

enum { MOST_COUNTS = 16 };

struct count_plan {
	const struct measure *measures[MOST_COUNTS];
	size_t len;
	bool has_counters, has_valgrind, has_first_thread;
};

/* One job's counts. They start zeroed but for the plan, and end with counts_free. */
struct counts {
	const struct count_plan *plan;
	ARRAY(int) counters; /* by measure, and then a clock; negative where there is none */
	struct valgrind valgrind;
	struct buf cells; /* each after a tab; empty until all have been read */
};

/* Dies on an unknown name, and on a counter that cannot be had here. */
struct count_plan count_plan(struct cli_words names);

void count_add_columns(const struct count_plan *plan, struct header *header);

/* Follows a process that is about to exec, and all that it starts. */
void counts_attach(struct counts *counts, pid_t process);

/* For a job whose processes have all ended. Dies if a count is missing or partial. */
void counts_read(struct counts *counts, const struct tree *tree);

void counts_free(struct counts *counts);
