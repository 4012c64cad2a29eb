/*
 * Remembers the stack that a sample's cells gave, so that each stack is named only once. The cells
 * are known by 95 bits of hash, which are less likely to match by chance than the hardware is to
 * err. So, unlike an intern's, a look-up reads only one place in memory.
 */
#pragma once

#include "common/base/intern.h"

__extension__ typedef unsigned __int128 digest;

#define NO_KEY UINT32_MAX

/* It starts zeroed and ends with digests_free. */
struct digests {
	struct digest_slot *slots;
	size_t count, slot_count;
};

/* The digest of what `whole` stands for, and then the pieces. */
digest digest_more(digest whole, const struct view *pieces, size_t count);

static inline digest digest_of(const struct view *pieces, size_t count)
{
	return digest_more(0, pieces, count);
}

/* Where the digest's key is kept, until the next call. A new digest's is NO_KEY. */
uint32_t *digests_find(struct digests *set, digest wanted);

void digests_free(struct digests *set);
