/*
 * The cache of built checkouts. Each has a folder, named by a hash of all that its build depends
 * on, which holds `tree`, `build.log` and, once the build has passed, `built`.
 */
#pragma once

#include "common/base/view.h"

/* The folder for the checkout that `description` tells of. It need not exist. */
char *cache_entry(struct view description);

/* How much of a path is the tree of some checkout; 0 if it lies in none. */
size_t cache_tree_length(struct view path);

/* Makes and locks the folder, and notes that we use it. Gives -1 if another run has it. */
int cache_lock(const char *entry);

bool cache_is_built(const char *entry);
void cache_set_built(const char *entry);

/* Removes those that were used longest ago, until the cache is within its bound. */
void cache_trim(void);
