/* The process to trace: reaching it, and saying why that cannot be done. */
#pragma once

#include "common/proc/procfs.h"

/* Finds the process and connects to its runtime, or dies with the cause. */
int target_connect(pid_t id, struct task *target);

/* Whether a signal or a debugger holds it. */
bool target_is_stopped(const struct task *target);

/* Whether it was started so that it runs no code before a tool lets it. */
bool target_awaits_tool(const struct task *target);

/* Writes a row for each process whose socket we may use. */
void list_targets(void);
