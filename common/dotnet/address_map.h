/*
 * Which range an address belonged to at a given moment, although addresses are reused. A moment
 * is any number that grows as the trace goes on. Add every range, seal the map, and then look
 * addresses up in the order of their moments. A map starts zeroed.
 */
#pragma once

#include "common/base/intern.h"

struct address {
	uint64_t space; /* such as a process */
	uint64_t at;
};

struct range {
	uint64_t space, start, end; /* the end is not included */
	uint64_t moment;            /* when the trace tells of it; never less than the last one's */
	bool is_new;                /* it began then, and is not just listed, as by a rundown */
	size_t value;
};

struct address_map {
	ARRAY(struct range) ranges;
	ARRAY(struct address) bounds; /* the distinct starts and ends, sorted */
	size_t *claims;
	size_t replayed; /* how many of the ranges lie before the last lookup */
};

void address_map_add(struct address_map *map, struct range range);
void address_map_seal(struct address_map *map);

/*
 * The value of the last range that began at the address before the moment; failing that, of the
 * first that the trace tells of there; or NOT_FOUND.
 */
size_t address_map_find(struct address_map *map, struct address address, uint64_t moment);
