/*
 * A binary heap in an ARRAY, whose top is at[0]. `before` takes pointers to two items, and says
 * whether the first belongs above the second. `heap` is evaluated more than once.
 */
#pragma once

#include "common/base/alloc.h"

#define HEAP_PUSH(heap, before, item)                                           \
	do {                                                                    \
		__typeof__(*(heap).at) rising = (item);                         \
		size_t hole = (heap).len;                                       \
                                                                                \
		ARRAY_PUSH(heap, rising);                                       \
		for (; hole > 0 && before(&rising, &(heap).at[(hole - 1) / 2]); \
		     hole = (hole - 1) / 2)                                     \
			(heap).at[hole] = (heap).at[(hole - 1) / 2];            \
		(heap).at[hole] = rising;                                       \
	} while (0)

/* Restores the order after the top item has changed. */
#define HEAP_SETTLE(heap, before)                                                  \
	do {                                                                       \
		__typeof__(*(heap).at) sinking = (heap).at[0];                     \
		size_t hole = 0;                                                   \
                                                                                   \
		for (size_t child = 1; child < (heap).len; child = 2 * hole + 1) { \
			if (child + 1 < (heap).len &&                              \
			    before(&(heap).at[child + 1], &(heap).at[child]))      \
				child++;                                           \
			if (!before(&(heap).at[child], &sinking))                  \
				break;                                             \
			(heap).at[hole] = (heap).at[child];                        \
			hole = child;                                              \
		}                                                                  \
		(heap).at[hole] = sinking;                                         \
	} while (0)

/* Removes the top item. */
#define HEAP_DROP(heap, before)                         \
	do {                                            \
		(heap).at[0] = (heap).at[--(heap).len]; \
		HEAP_SETTLE(heap, before);              \
	} while (0)
