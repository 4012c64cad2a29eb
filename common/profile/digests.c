#include "common/profile/digests.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 1024 };

/* Open addressing. */
struct digest_slot {
	digest digest;
	size_t key;
	bool is_used;
};

digest digest_more(digest whole, const struct view *pieces, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		XXH128_hash_t hash = { 0 };

		if (pieces[i].len > 0)
			hash = XXH3_128bits(pieces[i].at, pieces[i].len);
		whole = whole * XXH_PRIME64_1 + ((digest)hash.high64 << 64 | hash.low64);
	}
	return whole;
}

/* The digest's slot, or the free one where it belongs. */
static struct digest_slot *probe(const struct digests *set, digest wanted)
{
	for (size_t i = (size_t)wanted;; i++) {
		struct digest_slot *slot = &set->slots[i & (set->slot_count - 1)];

		if (slot->digest == wanted || !slot->is_used)
			return slot;
	}
}

static void double_slots(struct digests *set)
{
	struct digests old = *set;

	set->slot_count = MAX(2 * old.slot_count, FIRST_SLOT_COUNT);
	set->slots = allocate(set->slot_count, sizeof *set->slots);
	for (size_t i = 0; i < old.slot_count; i++)
		if (old.slots[i].is_used)
			*probe(set, old.slots[i].digest) = old.slots[i];
	free(old.slots);
}

size_t *digests_find(struct digests *set, digest wanted)
{
	if (set->count >= set->slot_count / 2)
		double_slots(set);

	struct digest_slot *slot = probe(set, wanted);

	if (!slot->is_used) {
		*slot = (struct digest_slot){ wanted, NOT_FOUND, true };
		set->count++;
	}
	return &slot->key;
}

void digests_free(struct digests *set)
{
	free(set->slots);
	*set = (struct digests){ 0 };
}
