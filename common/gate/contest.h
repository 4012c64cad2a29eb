/*
 * A comparison that is played in rounds, from the runs to the rows. job-gate plays it live and
 * tsv-diff --paired from a file, so the same runs give both the same verdicts.
 */
#pragma once

#include "common/compare/comparison.h"
#include "common/stats/sequential.h"

/* What follows the comparison's own columns. */
#define CONTEST_COLUMNS "rounds pairs " STDERR_COLUMN

/* What one side's process gave for one case in one round. It starts zeroed; see turn_clear. */
struct turn {
	size_t rows;
	enum status status;     /* the worst */
	struct buf why, errors; /* the message and the stderr of the first row with that status */
	struct buf traits;
	bool idle;              /* see schema_find_work */
	struct numbers *values; /* for each metric, those of the rows that passed */
};

/* One metric of a duel. */
struct bout {
	struct metric metric;
	struct trial trial;
	enum verdict lack; /* the verdict, if there is a `why` */
	struct buf why;    /* why it could not be judged */
};

/* The base against one candidate, in one case. */
struct duel {
	struct bout *bouts; /* for each metric */
	size_t rounds;
	bool idle;           /* the candidate, in some round */
	enum verdict ending; /* the verdict of all the bouts, if there is a `why` */
	struct buf why,
		errors; /* why no more rounds can be played, and the stderr that tells more */
};

/* It starts zeroed but for its first two members, and is never freed. */
struct contest {
	ARRAY(struct metric) metrics;
	size_t shares; /* how many contests share the chance of a false proof */
	ARRAY(struct duel) duels;
	size_t trials; /* the bouts that have had a round */
};

/* Empties a turn, and gives it room for the contest's metrics if it has none. */
void turn_clear(struct turn *turn, const struct contest *contest);

/* Counts a row. The caller adds the values of one that passed. */
void turn_add(struct turn *turn, enum status status, struct view why, struct view errors);

/* Returns the new duel's place. */
size_t contest_add_duel(struct contest *contest);

/* Adds a round, in which the median of a turn's values is its one sample. */
void duel_play(const struct contest *contest, struct duel *duel, uint64_t round, struct turn *base,
	       struct turn *cand);

/* Decides what can be. Call it when every duel has had the same rounds, or all of its own. */
void contest_weigh(struct contest *contest);

/* Whether more rounds could decide anything. */
bool duel_is_open(const struct contest *contest, const struct duel *duel);

/* Writes a duel's rows. `stop` says why any bout is undecided. */
void duel_write(const struct contest *contest, const struct duel *duel,
		struct comparison_writer *writer, struct row_name name, const char *stop);
