/*
 * Stalls are runs that are several times as bad as the usual one. Medians and ranks do not see a
 * few of them, although they can outweigh all the other runs.
 */
#pragma once

#include "common/stats/judgement.h"
#include "common/stats/rank.h"

enum { STALL_SIZES = 2 };

/* Those of the rounds so far. It starts zeroed. */
struct stalls {
	size_t base[STALL_SIZES], cand[STALL_SIZES]; /* from the smaller size up */
	double base_cost, cand_cost;                 /* of all the rounds */
	size_t rounds;
};

/* A round with a value that is not above the floor is left out. */
void stalls_add_round(struct stalls *stalls, struct terms terms, double base, double cand);

/* The wealth, from 1, of bets that each stall is the candidate's. See sequential.c. */
double stalls_evidence(const struct stalls *stalls);

/* Whether the candidate stalls more often, and in all is worse by that many margins. */
bool stalls_outweigh(const struct stalls *stalls, struct terms terms, double margins);

/* Puts the means in the place of the medians, and counts the stalls. */
void stalls_set_figures(const struct stalls *stalls, struct terms terms,
			struct judgement *judgement);

/* For independent samples: overrules a judgement of their medians, if the stalls call for it. */
void stalls_judge(struct judgement *judgement, struct terms terms, double level, struct sorted base,
		  struct sorted cand);
