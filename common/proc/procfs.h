/* What /proc says about processes and threads. Any of them may end while we look. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "common/base/buf.h"

/* A process or a thread, from its `stat` file. */
struct task {
	pid_t id, parent, group;
	char state;
	char name[16];
	uint64_t start_ticks;
	uint64_t user_ticks, sys_ticks; /* with those of the children that it has waited for */
	uint64_t caught_signals, ignored_signals; /* bit N - 1 for signal N */
};

/* It starts zeroed and ends with free(tasks.at). */
typedef ARRAY(struct task) task_list;

/* Our own descendants, parents first, without `spared` and those below it. */
task_list list_descendants(pid_t spared);

task_list list_processes(void);
task_list list_threads(pid_t process);

/* False if there is no such process or thread. */
bool read_task(pid_t id, struct task *task);

/* Replaces the contents of `to` with the file /proc/ID/NAME; empty if it cannot be read. */
struct view read_proc(struct buf *to, pid_t id, const char *name);

/* The last number in the line of /proc/ID/status that starts with `key`, or 0. */
uint64_t read_status_number(struct buf *store, pid_t id, const char *key);

/* The number of a process or thread in its own namespace. */
pid_t innermost_id(struct buf *store, pid_t id);
