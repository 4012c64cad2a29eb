/* What --count measures, for all the processes of a job: CPU time, counters, or valgrind's count.
 */
#pragma once

#include <sys/types.h>

#include "common/io/cli.h"
#include "common/pipe/header.h"
#include "common/proc/process.h"

#define COUNT_WORDS                                                                           \
	"cpu valgrind instructions cycles branches branch-misses cache-references "           \
	"cache-misses page-faults minor-faults major-faults context-switches cpu-migrations " \
	"task-clock"

enum { MOST_COUNTS = 14 };

struct count_plan {
	const struct measure *measures[MOST_COUNTS];
	size_t len;
	bool has_counters, has_valgrind;
};

/* One job's counts. They start zeroed but for the plan, and end with counts_free. */
struct counts {
	const struct count_plan *plan;
	ARRAY(int) counters; /* by measure; negative for one that is no counter */
	struct buf folder;   /* of valgrind's files */
	struct buf option;   /* which names that folder */
	struct buf cells;    /* each after a tab; empty until all have been read */
};

/* Dies on an unknown name, and on a counter that cannot be had here. */
struct count_plan count_plan(struct cli_words names);

void count_add_columns(const struct count_plan *plan, struct header *header);

/* Makes `words`, and the NULL that ends them, a command under valgrind. */
void counts_wrap(struct counts *counts, word_list *words);

/* Follows a process that is about to exec, and all that it starts. */
void counts_attach(struct counts *counts, pid_t process);

/* For a job whose processes have all ended. Dies if a count is missing or partial. */
void counts_read(struct counts *counts, double cpu_s);

void counts_free(struct counts *counts);
