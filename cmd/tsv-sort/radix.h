/* A stable sort of records in memory. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct item {
	uint64_t digits; /* eight bytes of the key, so that most steps need not touch the record */
	const char *record;
};

/* Sets `digits` itself. Takes as much memory again as the items. */
void radix_sort(struct item *items, size_t count);
