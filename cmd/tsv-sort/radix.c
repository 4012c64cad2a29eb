#include "cmd/tsv-sort/radix.h"

#include <endian.h>

#include "cmd/tsv-sort/record.h"

enum { FEW = 24, RADIX_BITS = 8, RADIX = 1 << RADIX_BITS, FETCH_AHEAD = 16 };

/* Items whose keys agree up to the byte at `depth`, where their digits start. */
struct range {
	struct item *items;
	size_t count, depth;
};

typedef ARRAY(struct range) range_list;

static void load_digits(struct range range)
{
	for (size_t i = 0; i < range.count; i++) {
		struct view key = view_after(record_key(range.items[i].record), range.depth);
		uint64_t digits = 0;

		__builtin_prefetch(range.items[MIN(i + FETCH_AHEAD, range.count - 1)].record);
		if (key.len >= sizeof digits)
			memcpy(&digits, key.at, sizeof digits);
		else
			memcpy(&digits, key.at, key.len);
		range.items[i].digits = be64toh(digits);
	}
}

static bool is_before(struct item a, struct item b)
{
	if (a.digits != b.digits)
		return a.digits < b.digits;
	return view_compare(record_key(a.record), record_key(b.record)) < 0;
}

static void insertion_sort(struct item *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct item item = items[i];
		size_t hole = i;

		for (; hole > 0 && is_before(item, items[hole - 1]); hole--)
			items[hole] = items[hole - 1];
		items[hole] = item;
	}
}

/* Sorts by the bits from `shift` up, and leaves what they do not settle as more work. */
static void distribute(struct range range, int shift, struct item *spare, range_list *work)
{
	size_t ends[RADIX] = { 0 }, start = 0;

	for (size_t i = 0; i < range.count; i++)
		ends[(range.items[i].digits >> shift) % RADIX]++;
	for (size_t digit = 0; digit < RADIX; digit++) {
		size_t count = ends[digit];

		if (count > 1)
			ARRAY_PUSH(*work,
				   (struct range){ range.items + start, count, range.depth });
		ends[digit] = start;
		start += count;
	}
	for (size_t i = 0; i < range.count; i++)
		spare[ends[(range.items[i].digits >> shift) % RADIX]++] = range.items[i];
	memcpy(range.items, spare, range.count * sizeof *spare);
}

static void sort_range(struct range range, struct item *spare, range_list *work)
{
	uint64_t differences = 0;

	if (range.count <= FEW) {
		insertion_sort(range.items, range.count);
		return;
	}
	for (size_t i = 1; i < range.count; i++)
		differences |= range.items[i].digits ^ range.items[0].digits;
	if (differences != 0) {
		distribute(range, MAX(64 - RADIX_BITS - __builtin_clzll(differences), 0), spare,
			   work);
		return;
	}
	range.depth += sizeof differences;
	/* No key begins another, so if one ends here, they all do. */
	if (range.depth < record_key(range.items[0].record).len) {
		load_digits(range);
		ARRAY_PUSH(*work, range);
	}
}

void radix_sort(struct item *items, size_t count)
{
	struct item *spare = reallocate(NULL, count, sizeof *spare);
	range_list work = { 0 };

	ARRAY_PUSH(work, (struct range){ items, count, 0 });
	load_digits(work.at[0]);
	while (work.len > 0)
		sort_range(work.at[--work.len], spare, &work);
	free(work.at);
	free(spare);
}
