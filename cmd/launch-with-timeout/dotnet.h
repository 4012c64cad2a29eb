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

/* For a job that is about to be killed, whose runtimes would leave a socket and FIFOs in $TMPDIR.
 */
void dotnet_remove_endpoints(const struct tree *tree);
