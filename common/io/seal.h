/*
 * How a reader tells a finished stream of ours from one whose writer was killed. The writer marks
 * its pipe or file as unfinished, and takes the mark off at the end. The mark is no part of the
 * bytes, so other tools never see it, and a table that they wrote has none. See perfpipe-tsv(5).
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A writer's mark. It starts zeroed. */
struct seal {
	enum { SEAL_UNTRIED, SEAL_NONE, SEAL_PIPE, SEAL_FILE } kind;
};

/* Call before each write of `size` bytes. Where no mark can be set, the stream goes without. */
void seal_before_write(struct seal *seal, int fd, size_t size);

/* Takes the mark off. Safe in a signal handler. */
void seal_finish(struct seal *seal, int fd);

/* For a reader that has met the end of `fd`. */
bool is_unfinished(int fd);
