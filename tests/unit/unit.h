/* Seeded numbers for property tests, and the headers that cmocka needs before its own. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* SplitMix64. */
static inline uint64_t next_random(uint64_t *state)
{
	uint64_t mixed = *state += 0x9E3779B97F4A7C15U;

	mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
	mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
	return mixed ^ mixed >> 31;
}
