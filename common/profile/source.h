/* Finding profiles, and telling their formats apart by content. */
#pragma once

#include <sys/types.h>

#include "common/base/arena.h"
#include "common/io/cli.h"
#include "common/io/input.h"

/* A file's own text, or the samples that one of our programs makes of a recording. */
struct profile_source {
	struct input *text;
	const char *converter; /* or NULL */
	pid_t pid;
};

struct profile_source profile_source_open(const char *path);

/* Once the text has ended. Dies if the converter failed. */
void profile_source_close(struct profile_source *source);

/* It starts zeroed. */
struct profile_paths {
	ARRAY(char *) all;
	struct arena arena;
};

/*
 * Adds a file, or else a folder's files in order, with the recordings in the folders just below
 * it, where the launcher leaves them. Dies if there are none.
 */
void profile_paths_add(struct profile_paths *paths, const char *path);
void profile_paths_free(struct profile_paths *paths);

/* Whether the text is rows rather than folded stacks. Nothing is consumed but a byte-order mark. */
bool has_header(struct input *in);

/* Whether a line of folded text is blank, or a remark such as "# interval: 100". */
bool is_folded_comment(struct view line);

/* Removes the last word of a line, and returns whether it is a number. */
bool take_folded_weight(struct view *line, struct view *weight);
