/*
 * The bounds cut the address spaces into pieces, which are the leaves of a segment tree. A range
 * leaves its claim on the few nodes that cover it, and the highest claim above a leaf wins. So
 * each step takes logarithmic time, however the ranges overlap.
 *
 * With n ranges, range i first claims n - i, so that the earliest wins. Once its moment has
 * passed, a new range claims n + 1 + i, so that the latest wins. 0 is no claim.
 */
#include "common/dotnet/address_map.h"

static int compare_addresses(const void *left, const void *right)
{
	const struct address *a = left, *b = right;

	if (a->space != b->space)
		return a->space < b->space ? -1 : 1;
	return ORDER(a->at, b->at);
}

/* How many bounds are at or below the address. That is the number of its piece. */
static size_t piece_of(const struct address_map *map, struct address address)
{
	size_t low = 0, high = map->bounds.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_addresses(&map->bounds.at[middle], &address) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static size_t leaf_count(const struct address_map *map)
{
	return map->bounds.len + 1;
}

static size_t leaf_of(const struct address_map *map, struct address address)
{
	return leaf_count(map) + piece_of(map, address);
}

/* Claims must come in rising order. */
static void stake(struct address_map *map, const struct range *range, size_t claim)
{
	size_t low = leaf_of(map, (struct address){ range->space, range->start });
	size_t high = leaf_of(map, (struct address){ range->space, range->end });

	for (; low < high; low /= 2, high /= 2) {
		if (low % 2 == 1)
			map->claims[low++] = claim;
		if (high % 2 == 1)
			map->claims[--high] = claim;
	}
}

void address_map_add(struct address_map *map, struct range range)
{
	if (range.start >= range.end)
		return;
	ARRAY_PUSH(map->ranges, range);
	ARRAY_PUSH(map->bounds, (struct address){ range.space, range.start });
	ARRAY_PUSH(map->bounds, (struct address){ range.space, range.end });
}

static void sort_bounds(struct address_map *map)
{
	struct address *bounds = map->bounds.at;
	size_t distinct = 1;

	if (map->bounds.len == 0)
		return;
	qsort(bounds, map->bounds.len, sizeof *bounds, compare_addresses);
	for (size_t i = 1; i < map->bounds.len; i++)
		if (compare_addresses(&bounds[i], &bounds[distinct - 1]) != 0)
			bounds[distinct++] = bounds[i];
	map->bounds.len = distinct;
}

void address_map_seal(struct address_map *map)
{
	sort_bounds(map);
	map->claims = allocate(2 * leaf_count(map), sizeof *map->claims);
	for (size_t i = map->ranges.len; i-- > 0;)
		stake(map, &map->ranges.at[i], map->ranges.len - i);
}

static void replay_until(struct address_map *map, uint64_t moment)
{
	for (; map->replayed < map->ranges.len; map->replayed++) {
		const struct range *range = &map->ranges.at[map->replayed];

		if (range->moment > moment)
			break;
		if (range->is_new)
			stake(map, range, map->ranges.len + 1 + map->replayed);
	}
}

size_t address_map_find(struct address_map *map, struct address address, uint64_t moment)
{
	size_t count = map->ranges.len, claim = 0;

	replay_until(map, moment);
	for (size_t node = leaf_of(map, address); node > 0; node /= 2)
		claim = MAX(claim, map->claims[node]);
	if (claim == 0)
		return NOT_FOUND;
	return map->ranges.at[claim > count ? claim - count - 1 : count - claim].value;
}
