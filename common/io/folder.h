/* Folders of our own. Each function dies if it cannot do its work. */
#pragma once

#include "common/base/buf.h"

/* With its parents, as mkdir -p does. */
void make_folders(const char *path);

/* Adds the path of a new folder in $TMPDIR. */
void make_temporary_folder(struct buf *path);

/*
 * The absolute path of this program's own folder in $TMPDIR, which the first call makes. It goes at
 * exit or, after a KILL, when the next program makes one.
 */
const char *scratch_folder(void);

/* For a program that is about to die of a signal. */
void scratch_remove(void);

/* Removes a file or a folder with all that it holds, if it is there. Links are not followed. */
void remove_all(const char *path);

/* What that holds on disk, in bytes. */
uint64_t size_on_disk(const char *path);

/* Creates or replaces a small file. */
void file_write(const char *path, struct view text);

/* All of a small file, which the caller frees; NULL if it cannot be opened. */
char *file_read(const char *path);

/* Locks the folder until the result is closed. Unless it may wait, it gives -1 if another has. */
int lock_folder(const char *path, bool may_wait);

/* Of a file or folder that exists. The caller frees the result. */
char *absolute_path(const char *path);

/* The folder of that name in the user's cache, which is made. The path is absolute. */
char *cache_folder(const char *name);
