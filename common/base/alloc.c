#include "common/base/alloc.h"

#include "common/base/fail.h"

static void *checked(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void *allocate(size_t count, size_t size)
{
	return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *reallocate(void *items, size_t count, size_t size)
{
	return checked(reallocarray(items, MAX(count, 1), MAX(size, 1)));
}

void *grow(void *items, size_t *cap, size_t need, size_t size)
{
	size_t larger = MAX(need, 2 * *cap);

	if (items && need <= *cap)
		return items;
	items = reallocate(items, larger, size);
	*cap = larger;
	return items;
}
