#include "common/base/alloc.h"

#include <malloc.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/fail.h"

#define LIMIT_VARIABLE "PERFPIPE_MEMORY_MIB"

enum { DEFAULT_LIMIT_MIB = 4096, CHECK_EVERY = 16 << 20, HUGE_FROM = 4 << 20 };

size_t memory_limit(void)
{
	const char *setting = getenv(LIMIT_VARIABLE);

	if (!setting || !*setting)
		return (size_t)DEFAULT_LIMIT_MIB << 20;
	if (setting[strspn(setting, "0123456789")])
		die(LIMIT_VARIABLE ": \"%.40s\" is not a whole number", setting);
	return MIN(strtoull(setting, NULL, 10), SIZE_MAX >> 20) << 20;
}

static size_t memory_held(void)
{
#ifdef __GLIBC__
	struct mallinfo2 heap = mallinfo2();

	return heap.uordblks + heap.hblkhd;
#else /* musl keeps no such count, so the peak of resident memory stands in */
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return (size_t)usage.ru_maxrss << 10;
#endif
}

/* Endless input must end in a message, and not in the kernel killing us or a neighbour. */
static void check_limit(void)
{
	if (memory_held() >= memory_limit())
		die("the input needs more memory than the limit of %zu MiB, which " LIMIT_VARIABLE
		    " sets",
		    memory_limit() >> 20);
}

static void count_towards_limit(size_t size)
{
	static _Thread_local size_t unchecked;

	unchecked += size;
	if (unchecked >= CHECK_EVERY) {
		unchecked = 0;
		check_limit();
	}
}

void *checked(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

/*
 * Huge pages spare a large table most of its page faults and TLB misses. The advice covers all of
 * the block's pages, or it would split a mapping that realloc wants to move whole.
 */
static void *with_huge_pages(char *memory, size_t size)
{
	if (size >= HUGE_FROM) {
		size_t before = (uintptr_t)memory % (size_t)getpagesize();

		madvise(memory - before, before + malloc_usable_size(memory), MADV_HUGEPAGE);
	}
	return memory;
}

/* The limit is checked first, so that an attempt that fails leaves no pointer dangling. */
void *allocate(size_t count, size_t size)
{
	count_towards_limit(count * size);
	return with_huge_pages(checked(calloc(MAX(count, 1), MAX(size, 1))), count * size);
}

void *reallocate(void *items, size_t count, size_t size)
{
	count_towards_limit(count * size);
	return with_huge_pages(checked(reallocarray(items, MAX(count, 1), MAX(size, 1))),
			       count * size);
}

void *duplicate(const void *item, size_t size)
{
	return memcpy(allocate(1, size), item, size);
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
