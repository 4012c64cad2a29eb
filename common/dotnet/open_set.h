/* Things that have started and not ended, by key and by age. A set starts zeroed. */
#pragma once

#include "common/base/buf.h"

/* The first member of each item. */
struct opened {
	struct view key; /* the item's own copy */
	void *outer;     /* the older item with the same key, which this one hides */
	void *older, *newer;
};

struct open_set {
	void *tree; /* for tsearch(3): the newest item of each key */
	void *oldest, *newest;
};

/* Returns a zeroed item of that size. */
void *open_add(struct open_set *set, struct view key, size_t size);

/* The newest item with that key, or NULL. */
void *open_find(const struct open_set *set, struct view key);

/* Frees the item. */
void open_remove(struct open_set *set, struct opened *item);
