/* The processes of a job, as seen while it runs: which did the work, and which only led to it. */
#pragma once

#include "common/proc/tree.h"

struct worker {
	pid_t pid;
	double cpu_s; /* when it was last seen */
	bool is_tool; /* such as npm or MSBuild */
	bool is_python, is_go;
};

/* It starts zeroed and ends with free(workers.at). */
struct workers {
	struct worker *at;
	size_t len, cap;
};

/* As tree_await_leader, and looks at the processes meanwhile. The briefest are missed. */
enum ending workers_watch(struct workers *workers, struct tree *tree, double timeout);

/* If tools took nearly all the time, then they are what is measured, and no longer count as such.
 */
void workers_excuse_tools(struct workers *workers);

/* The one whose pid is in the file's name, or NULL. */
const struct worker *worker_of_file(const struct workers *workers, struct view name);

/* Whether a Python among them named its functions for perf, as it can from 3.12 on. */
bool workers_have_perf_map(const struct workers *workers);
