/* Finding profiles, and telling their formats apart by content. */
#pragma once

#include "common/base/arena.h"
#include "common/dotnet/conversion.h"

/* A file's own text, or the samples that one of our programs makes of a recording. */
struct input *open_profile(struct conversion *conversion, const char *path, bool wants_sources);

/* It starts zeroed. */
struct profile_paths {
	ARRAY(char *) all;
	ARRAY(uint32_t) runs; /* of each, from 0; the recordings in one subfolder share theirs */
};

/*
 * Adds a file, or else a folder's files in order, with the recordings in the folders just below
 * it, where the launcher leaves them. Where those have been converted, the samples are taken. Dies
 * if there are none.
 */
void profile_paths_add(struct profile_paths *paths, const char *path);
void profile_paths_free(struct profile_paths *paths);

static inline uint32_t profile_paths_runs(const struct profile_paths *paths)
{
	return paths->runs.len > 0 ? paths->runs.at[paths->runs.len - 1] + 1 : 0;
}

enum text_format { FOLDED_TEXT, ROWS, PERF_TEXT };

/* Nothing is consumed but a byte-order mark. */
enum text_format text_format_of(struct input *in);

/* Whether a line of folded text is blank, or a remark such as "# interval: 100". */
bool is_folded_comment(struct view line);

/* Removes the last word of a line, and returns whether it is a number. */
bool take_folded_weight(struct view *line, struct view *weight);
