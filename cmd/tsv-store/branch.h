/* The branch that holds the results: a file for each run, named TIME-COMMIT-SUFFIX.tsv. */
#pragma once

#include "common/base/intern.h"
#include "common/git/commits.h"

struct branch {
	const char *name;
	const char *remote; /* or NULL for origin, if there is one */
	const char *ref;    /* private, as is the rest */
	struct git git;
	struct buf changes; /* what the next commit adds, as commands of git fast-import */
};

/* In a SUFFIX, before a checksum of the header, so that not every header need be read. */
#define HEADER_MARK "_header"

struct stored_file {
	const char *name, *blob;
	const char *commit; /* NULL if the name does not tell it */
	uint64_t time;      /* of that commit */
};

typedef ARRAY(struct stored_file) file_list;

/* Dies if git does not allow the name. */
void branch_open(struct branch *branch);

/* Its tables, by name. Their strings are never freed. */
file_list branch_files(struct branch *branch);

/* Each file waits for branch_commit. One of the same name is never replaced, so check first. */
void branch_add(struct branch *branch, const char *name, struct view text);
void branch_commit(struct branch *branch, const char *subject);

/* Each dies if the remote cannot be reached or refuses, and then loses nothing. */
void branch_pull(struct branch *branch);
void branch_push(struct branch *branch);
