/* The weight of each distinct stack. */
#pragma once

#include "cmd/stack-fold/digests.h"
#include "cmd/stack-fold/names.h"
#include "common/pipe/tsv_reader.h"

/* In the order of the options' words. */
enum part { BY_FUNCTION, BY_MODULE, BY_DETAIL, BY_STACK };
enum owner { PER_NONE, PER_COMM, PER_PROCESS, PER_THREAD };

#define NO_STACK "[no stack]"

struct fold_options {
	enum part by;
	enum owner per;
	struct name_style style;
	bool count_samples; /* rather than sum their periods */
};

enum { MAX_KEY_COLUMNS = 6 };

/*
 * A key is "OWNER;LIST". The owner, such as "java-12/14", may be empty. The list holds the frames'
 * names or modules, root first, or the one detail; it is empty for a sample without a stack.
 */
struct profile {
	struct intern keys;
	ARRAY(int128) weights; /* of each key */

	/* The rest is private. */
	struct fold_options options;
	struct {
		size_t pid, tid, comm, period, stack, modules, detail;
		size_t of_key[MAX_KEY_COLUMNS], key_count; /* all that a key is made from */
	} column;
	struct digests digests;
	struct buf scratch;
};

/* Dies if the input lacks a column that the options need. */
struct profile profile_start(const struct tsv_reader *in, const struct fold_options *options);

/* Adds the current row. */
void profile_add(struct profile *profile, const struct tsv_reader *in);

/* Frees all that it holds. It can then be added to again. */
void profile_clear(struct profile *profile);
