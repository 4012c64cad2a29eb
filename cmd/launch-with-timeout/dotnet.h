/* Managed stacks from a live .NET process, which SIGQUIT would only kill. */
#pragma once

#include "common/proc/procfs.h"
#include "common/proc/tree.h"

/*
 * Adds the stacks, or why there are none. `runtime` is the folder of libcoreclr.so. The crash
 * report stays in `folder`, unless that is NULL.
 */
void dotnet_dump(struct buf *to, struct tree *tree, const struct task *process, struct view runtime,
		 const char *folder);

/* Adds any deadlock, and who holds each lock that a thread waits for. */
void dotnet_add_locks(struct buf *to, const struct task *process);

/* Adds the chains of the user's async methods that wait. This takes a heap snapshot. */
void dotnet_add_awaits(struct buf *to, struct tree *tree, const struct task *process);

/* For a job that is about to be killed, whose runtimes would leave a socket and FIFOs in $TMPDIR.
 */
void dotnet_remove_endpoints(const struct tree *tree);
