/* Making and building the checkouts that jobs need. */
#pragma once

#include "common/git/git.h"
#include "common/proc/child.h"

/* What it points to is never freed. */
struct checkout {
	const char *title;  /* for messages, such as "base (4f1c9e2)" */
	const char *script; /* may be empty */
	const char *commit,
		*tree;      /* as git names them; NULL for a folder that is built where it is */
	const char *folder; /* that holds the files */
	const char *entry;  /* in the cache */
	char *failure;      /* why it is not built; or NULL */

	int lock; /* while it is being built, as are the next two */
	struct child build;
	double deadline;
};

struct build_options {
	uint64_t parallel;
	double timeout;
	bool skips_unbuilt, is_quiet;
};

/* Builds those that the cache lacks. Unless it may skip them, it dies at the first that fails. */
void build_all(struct checkout *checkouts, size_t count, const struct repository *repository,
	       const struct build_options *options);
