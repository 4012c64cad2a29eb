/* The address map, against a plain search through random ranges that overlap. */
#include "common/dotnet/address_map.h"
#include "tests/unit/unit.h"

enum { SPACES = 3, ADDRESSES = 200, MOST_RANGES = 60 };

static size_t search(const struct range *ranges, size_t count, struct address address,
		     uint64_t moment)
{
	size_t found = NOT_FOUND;

	for (const struct range *range = ranges; range < ranges + count; range++) {
		if (range->space != address.space || address.at < range->start ||
		    address.at >= range->end)
			continue;
		if (found == NOT_FOUND || (range->is_new && range->moment <= moment))
			found = range->value;
	}
	return found;
}

static void check_random_map(uint64_t seed, size_t count)
{
	struct range ranges[MOST_RANGES];
	struct address_map map = { 0 };

	for (size_t i = 0; i < count; i++) {
		ranges[i] = (struct range){ .moment = i + 1, .value = i };
		ranges[i].space = next_random(&seed) % SPACES;
		ranges[i].start = next_random(&seed) % ADDRESSES;
		ranges[i].end = ranges[i].start + next_random(&seed) % 50;
		ranges[i].is_new = next_random(&seed) % 2;
		address_map_add(&map, ranges[i]);
	}
	address_map_seal(&map);
	for (uint64_t moment = 0; moment <= count; moment++) {
		for (uint64_t at = 0; at < ADDRESSES; at++) {
			struct address address = { next_random(&seed) % SPACES, at };

			assert_int_equal(address_map_find(&map, address, moment),
					 search(ranges, count, address, moment));
		}
	}
}

static void finds_what_a_plain_search_finds(void **state)
{
	(void)state;
	for (size_t count = 0; count <= MOST_RANGES; count++)
		check_random_map(count, count);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(finds_what_a_plain_search_finds) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
