#include "common/base/intern.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "common/base/fail.h"

enum { FEW_ENOUGH_FOR_CACHE = 8192 };

/* Open addressing. The hash is kept, so that probing and growing seldom touch a key. */
struct intern_slot {
	uint32_t hash;
	uint32_t number; /* plus one; 0 is a free slot */
};

static inline uint32_t hash_of(struct view key)
{
	return key.len ? (uint32_t)XXH3_64bits(key.at, key.len) : 0;
}

/* A key is stored after its length. */
struct view intern_key(const struct intern *set, size_t number)
{
	const char *stored = set->keys.at[number];
	uint32_t len;

	memcpy(&len, stored, sizeof len);
	return (struct view){ stored + sizeof len, len };
}

static void store_key(struct intern *set, struct view key)
{
	uint32_t len = (uint32_t)key.len;
	char *stored;

	if (len != key.len || set->count == INT32_MAX)
		die("too many distinct values, or one too long");
	stored = arena_bytes(&set->arena, sizeof len + key.len + 1);
	memcpy(stored, &len, sizeof len);
	if (len > 0)
		memcpy(stored + sizeof len, key.at, len);
	ARRAY_PUSH(set->keys, stored);
	set->count++;
}

/* The key's slot, or the free one where it belongs. */
static inline struct intern_slot *probe(const struct intern *set, struct view key, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct intern_slot *slot = &set->slots[i & (set->slot_count - 1)];

		if (slot->number == 0 ||
		    (slot->hash == hash && view_equal(intern_key(set, slot->number - 1), key)))
			return slot;
	}
}

static void double_slots(struct intern *set)
{
	size_t count = MAX(2 * set->slot_count, 8);
	struct intern_slot *slots = allocate(count, sizeof *slots);

	for (size_t old = 0; old < set->slot_count; old++) {
		size_t i = set->slots[old].hash;

		if (set->slots[old].number == 0)
			continue;
		while (slots[i & (count - 1)].number != 0)
			i++;
		slots[i & (count - 1)] = set->slots[old];
	}
	free(set->slots);
	set->slots = slots;
	set->slot_count = count;
}

static inline size_t add_hashed(struct intern *set, struct view key, uint32_t hash)
{
	struct intern_slot *slot;

	if (set->count >= set->slot_count / 8 * (set->count > FEW_ENOUGH_FOR_CACHE ? 5 : 2))
		double_slots(set);
	slot = probe(set, key, hash);
	if (slot->number == 0) {
		store_key(set, key);
		*slot = (struct intern_slot){ hash, (uint32_t)set->count };
	}
	return slot->number - 1;
}

size_t intern_add(struct intern *set, struct view key)
{
	return add_hashed(set, key, hash_of(key));
}

/* The number, plus one, of the first key with that hash; 0 if there is none. */
static uint32_t likely_number(const struct intern *set, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		const struct intern_slot *slot = &set->slots[i & (set->slot_count - 1)];

		if (slot->number == 0 || slot->hash == hash)
			return slot->number;
	}
}

/* A look-up reads a slot, a pointer and a key, each found by the last. Each loop fetches one. */
static void hash_and_fetch(const struct intern *set, const struct view *keys, size_t count,
			   uint32_t *hashes)
{
	uint32_t likely[INTERN_BATCH];
	size_t fetched = set->count > FEW_ENOUGH_FOR_CACHE ? count : 0;

	for (size_t i = 0; i < count; i++) {
		hashes[i] = hash_of(keys[i]);
		__builtin_prefetch(&set->slots[hashes[i] & (set->slot_count - 1)]);
	}
	for (size_t i = 0; i < fetched; i++) {
		likely[i] = likely_number(set, hashes[i]);
		if (likely[i] != 0)
			__builtin_prefetch(&set->keys.at[likely[i] - 1]);
	}
	for (size_t i = 0; i < fetched; i++)
		if (likely[i] != 0)
			__builtin_prefetch(set->keys.at[likely[i] - 1]);
}

void intern_add_batch(struct intern *set, const struct view *keys, size_t count, size_t *numbers)
{
	uint32_t hashes[INTERN_BATCH];

	if (set->slot_count == 0)
		double_slots(set);
	hash_and_fetch(set, keys, count, hashes);
	for (size_t i = 0; i < count; i++)
		numbers[i] = add_hashed(set, keys[i], hashes[i]);
}

size_t intern_find(const struct intern *set, struct view key)
{
	uint32_t number = set->count ? probe(set, key, hash_of(key))->number : 0;

	return number ? number - 1 : NOT_FOUND;
}

void intern_find_batch(const struct intern *set, const struct view *keys, size_t count,
		       size_t *numbers)
{
	uint32_t hashes[INTERN_BATCH];

	if (set->count > 0)
		hash_and_fetch(set, keys, count, hashes);
	for (size_t i = 0; i < count; i++) {
		uint32_t number = set->count ? probe(set, keys[i], hashes[i])->number : 0;

		numbers[i] = number ? number - 1 : NOT_FOUND;
	}
}

void intern_free(struct intern *set)
{
	free(set->keys.at);
	free(set->slots);
	arena_free(&set->arena);
	*set = (struct intern){ 0 };
}
