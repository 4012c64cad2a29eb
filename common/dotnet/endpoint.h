/* Where a .NET runtime keeps its diagnostics socket, and its other files for tools. */
#pragma once

#include "common/proc/procfs.h"

/* The value that a variable had when the process started. It is kept in `store`. */
struct view initial_variable(struct buf *store, pid_t id, const char *name);

/*
 * Adds our path to the socket, and returns where in `to` the process's own path starts. The process
 * may have its own TMPDIR, mounts, process numbers and clocks.
 */
size_t endpoint_add_socket(struct buf *to, const struct task *process);

/* Whether the process has a socket that we may connect to. */
bool endpoint_is_usable(const struct task *process);

/* Whether there is a socket of any process that has had this number. */
bool endpoint_has_leftover(pid_t id);

/* A connection that does not block, or -1 with errno set. */
int endpoint_connect(const struct task *process);

/* For a process that is about to be killed, and so cannot remove its files itself. */
void endpoint_remove_all(const struct task *process);
