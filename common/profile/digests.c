#include "common/profile/digests.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 1024 };

/* Open addressing. The tag is more of the digest, and is never 0 in a slot that is used. */
struct digest_slot {
	uint64_t low;
	uint32_t tag;
	uint32_t key;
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

/* The slot that matches, or the free one where that belongs. */
static struct digest_slot *probe(const struct digests *set, struct digest_slot wanted)
{
	for (size_t i = wanted.low;; i++) {
		struct digest_slot *slot = &set->slots[i & (set->slot_count - 1)];

		if ((slot->low == wanted.low && slot->tag == wanted.tag) || slot->tag == 0)
			return slot;
	}
}

static void double_slots(struct digests *set)
{
	struct digests old = *set;

	set->slot_count = MAX(2 * old.slot_count, FIRST_SLOT_COUNT);
	set->slots = allocate(set->slot_count, sizeof *set->slots);
	for (size_t i = 0; i < old.slot_count; i++)
		if (old.slots[i].tag != 0)
			*probe(set, old.slots[i]) = old.slots[i];
	free(old.slots);
}

uint32_t *digests_find(struct digests *set, digest wanted)
{
	if (set->count >= set->slot_count / 2)
		double_slots(set);

	struct digest_slot fresh = { (uint64_t)wanted, (uint32_t)(wanted >> 64) | 1, NO_KEY };
	struct digest_slot *slot = probe(set, fresh);

	if (slot->tag == 0) {
		*slot = fresh;
		set->count++;
	}
	return &slot->key;
}

void digests_free(struct digests *set)
{
	free(set->slots);
	*set = (struct digests){ 0 };
}
