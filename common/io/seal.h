/*
 * How a reader tells a finished stream of ours from a cut one. Each writer marks its pipe or file
 * as unfinished when it starts, and takes its mark off when it ends. The marks are no part of the
 * bytes, so other tools never see them. See CUT STREAMS in perfpipe-tsv(5).
 */
#pragma once

#include <sys/types.h>

#include "common/base/view.h"

/* Where no mark can be set, the stream goes without. */
void seal_begin(int fd);

/* As write(2). Any other write to a file makes its marks void. Safe in a signal handler. */
ssize_t seal_write(int fd, struct view bytes);

/* Takes our mark off, if there is one. Safe in a signal handler. */
void seal_finish(int fd);

/* For a reader that has met the end of `fd`. */
bool is_unfinished(int fd);
