/* The folders that keep jobs' logs, dumps and traces. All of these die on failure. */
#pragma once

#include "cmd/launch-with-timeout/job.h"
#include "common/io/folder.h"

/* Makes a new folder for the job in --dir, and adds its path. An old one is never used again. */
void make_job_folder(struct buf *path, const struct job *job);

/* A new file for writing, whose descriptor the caller closes. */
int create_in_folder(const char *folder, const char *name);

/* The caller frees the result. */
char *absolute_path(const char *path);

/* For createdump and valgrind, which read % in a path as the start of a pattern. */
void add_doubling_percent(struct buf *to, const char *path);
