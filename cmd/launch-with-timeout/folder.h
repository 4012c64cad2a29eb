/* The folders that keep jobs' logs, dumps and traces. All of these die on failure. */
#pragma once

#include "common/base/buf.h"
#include "common/io/folder.h"

/* Makes a new folder for a job in `dir`, and adds its path. An old one is never used again. */
void make_job_folder(struct buf *path, const char *dir, uint64_t number, struct view title);

/* A new file for writing, whose descriptor the caller closes. */
int create_in_folder(const char *folder, const char *name);

/* For createdump and valgrind, which read % in a path as the start of a pattern. */
void add_doubling_percent(struct buf *to, const char *path);
