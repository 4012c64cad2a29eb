/* The rule that judges pairs of runs as they come, and may stop after any. See job-gate(1). */
#pragma once

#include "common/stats/judgement.h"
#include "common/stats/numbers.h"

enum claim { CLAIM_WORSE, CLAIM_BETTER, CLAIM_NOT_FAR_WORSE, CLAIM_COUNT };

enum { BETTOR_COUNT = 3 };

/* One metric of one case. It ends with trial_free. */
struct trial {
	struct terms terms;
	struct numbers base, cand; /* a value from each round */
	enum verdict verdict;      /* `inconclusive` until it is decided, which is final */
	bool is_exact;             /* decided because both sides repeat themselves */
	size_t rounds;             /* weighed so far; any later ones played no part */
	size_t worse, better;      /* those of them that were beyond the margin */
	double wealth[CLAIM_COUNT][BETTOR_COUNT];
};

/* What bears on a trial from outside it. */
struct standard {
	size_t trials;  /* among which the chance of a false proof is shared */
	bool is_coarse; /* the metric flickers in some trial, so that a repeat may be luck */
};

struct trial trial_start(struct terms terms);
void trial_add(struct trial *trial, struct number base, struct number cand);

/* Whether a side's first rounds both repeat a value and jump from it, as on a coarse clock. */
bool trial_flickers(const struct trial *trial);

/* Weighs the rounds that were added since the last call, up to the one that decides. */
void trial_weigh(struct trial *trial, struct standard standard);

/* The verdict and the figures of the rounds weighed. See struct evidence for `zero_ok`. */
struct judgement trial_judgement(const struct trial *trial, bool zero_ok);

/* For an undecided trial: how many more rounds it needs, if they go as the others did. */
size_t trial_rounds_wanted(const struct trial *trial, struct standard standard);

void trial_free(struct trial *trial);
