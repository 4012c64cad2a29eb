/* The rule that judges pairs of runs as they come, and may stop after any. See job-gate(1). */
#pragma once

#include "common/stats/numbers.h"
#include "common/stats/stalls.h"

enum claim { CLAIM_WORSE, CLAIM_BETTER, CLAIM_NOT_FAR_WORSE, CLAIM_COUNT };

enum { BET_COUNT = 3 };

/* One metric of one case. */
struct sequential {
	struct terms terms;
	struct numbers base, cand; /* a value from each round */
	enum verdict verdict;      /* `inconclusive` until it is decided, which is final */
	bool is_exact;             /* decided because both sides repeat themselves */
	size_t rounds;             /* weighed so far; any later ones played no part */
	size_t worse, better;      /* those of them that were beyond the margin */
	double wealth[CLAIM_COUNT][BET_COUNT];
	struct stalls stalls;
};

/* What bears on a test from outside it. */
struct test_context {
	size_t tests;        /* among which the chance of a false proof is shared */
	bool is_coarse;      /* the metric flickers in some test, so that a repeat may be luck */
	size_t least_rounds; /* nothing is decided sooner */
};

struct sequential sequential_start(struct terms terms);
void sequential_add(struct sequential *test, struct number base, struct number cand);

/* Whether a side's first rounds both repeat a value and jump from it, as on a coarse clock. */
bool sequential_flickers(const struct sequential *test);

/* Weighs the rounds that were added since the last call, up to the one that decides. */
void sequential_weigh(struct sequential *test, struct test_context context);

/* The verdict and the figures of the rounds weighed. See struct evidence for `zero_ok`. */
struct judgement sequential_judgement(const struct sequential *test, bool zero_ok);

/* For an undecided test: how many more rounds it needs, if they go as the others did. */
size_t sequential_rounds_wanted(const struct sequential *test, struct test_context context);
