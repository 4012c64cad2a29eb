/* Memory that is there or ends the program, and arrays that grow. Release with free(3). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, as qsort wants it. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The one limit on what a program may hold, in bytes. Allocation dies past it. */
size_t memory_limit(void);

/* Returns what a library has allocated, and dies if that is NULL. */
void *checked(void *memory) __attribute__((returns_nonnull));

/* `count` zeroed items. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *reallocate(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

void *duplicate(const void *item, size_t size) __attribute__((returns_nonnull));

/* Makes *cap at least `need`, doubling it so that appends take constant time. */
void *grow(void *items, size_t *cap, size_t need, size_t size) __attribute__((returns_nonnull));

/* A growing array. It starts zeroed and ends with free(array.at). Growth moves the items. */
#define ARRAY(type)              \
	struct {                 \
		type *at;        \
		size_t len, cap; \
	}

/* Just past the last item. An empty array may have no address to add to. */
#define ARRAY_END(array) ((array).len > 0 ? (array).at + (array).len : (array).at)

/* Points `item` at each item in turn. The array must not grow meanwhile. */
#define FOR_EACH(item, array) \
	for (__typeof__(*(array).at) *(item) = (array).at; (item) < ARRAY_END(array); (item)++)

#define ARRAY_RESERVE(array, need)                                                                 \
	((need) > (array).cap                                                                      \
		 ? (void)((array).at = grow((array).at, &(array).cap, (need), sizeof *(array).at)) \
		 : (void)0)

/* An empty array may have no memory, which qsort must not be given. */
#define ARRAY_SORT(array, compare) \
	((array).len > 1 ? qsort((array).at, (array).len, sizeof *(array).at, compare) : (void)0)

/* Appends a value, such as a compound literal. `array` is evaluated more than once. */
#define ARRAY_PUSH(array, ...)                         \
	do {                                           \
		ARRAY_RESERVE(array, (array).len + 1); \
		(array).at[(array).len] = __VA_ARGS__; \
		(array).len++;                         \
	} while (0)

#define ARRAY_APPEND(array, more)                                    \
	for (size_t appended = 0; appended < (more).len; appended++) \
	ARRAY_PUSH(array, (more).at[appended])
