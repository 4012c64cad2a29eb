/*
 * A set of byte strings, numbered 0, 1, 2... in the order that they were added. It starts zeroed
 * and keeps its own copy of each key.
 */
#pragma once

#include <stdint.h>

#include "common/base/alloc.h"
#include "common/base/arena.h"

#define NOT_FOUND SIZE_MAX

/* The bytes of a number, or of a struct without padding, as a key. */
#define KEY_OF(object) ((struct view){ (const char *)&(object), sizeof(object) })

struct intern {
	size_t count;
	ARRAY(const char *) keys;
	struct intern_slot *slots;
	size_t slot_count;
	struct arena arena;
};

/* The key's number; a new key gets the old count. */
size_t intern_add(struct intern *set, struct view key);

enum { INTERN_BATCH = 64 };

/* intern_add for up to INTERN_BATCH keys, in order. In a large set their cache misses overlap. */
void intern_add_batch(struct intern *set, const struct view *keys, size_t count, size_t *numbers);

/* The key's number, or NOT_FOUND. */
size_t intern_find(const struct intern *set, struct view key);

/* intern_find for up to INTERN_BATCH keys. */
void intern_find_batch(const struct intern *set, const struct view *keys, size_t count,
		       size_t *numbers);

/* The set's copy of a key: terminated, unaligned, and good until intern_free. */
struct view intern_key(const struct intern *set, size_t number);

/* Leaves an empty set. */
void intern_free(struct intern *set);

/* An ARRAY with an item for each key, in the order that the keys came. It starts zeroed. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MAP(type)                   \
	struct {                    \
		struct intern keys; \
		type *at;           \
		size_t len, cap;    \
	}
// NOLINTEND(bugprone-macro-parentheses)

/* The address of the key's item. The last argument is evaluated only to make a new one. */
#define MAP_ADD(map, key, ...)                               \
	__extension__({                                      \
		size_t added = intern_add(&(map).keys, key); \
		if (added >= (map).len)                      \
			ARRAY_PUSH(map, __VA_ARGS__);        \
		&(map).at[added];                            \
	})

/* The address of the key's item, or NULL. */
#define MAP_FIND(map, key)                                      \
	__extension__({                                         \
		size_t sought = intern_find(&(map).keys, key);  \
		sought == NOT_FOUND ? NULL : &(map).at[sought]; \
	})

/* The key of the item at that address. */
#define MAP_KEY(map, item) intern_key(&(map).keys, (size_t)((item) - (map).at))
