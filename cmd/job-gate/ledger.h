/* What the rounds have shown so far. */
#pragma once

#include "cmd/job-gate/samples.h"
#include "common/gate/contest.h"
#include "common/gate/plan.h"

/* A job's part in a subject. */
struct seat {
	struct turn turn; /* of the current round */
	bool is_owed;     /* it had a row in the first round, and so must in each */
};

/* A case, or one of the benchmarks in it that SCRIPT's further labels name. */
struct subject {
	struct view *labels; /* those of the ledger's that were known when it came */
	size_t label_count;
	struct seat *seats; /* for each job of the case */
	size_t duel;        /* the first candidate's; the others' follow */
};

struct standing {
	ARRAY(size_t) subjects;
	bool has_failed;
};

/* It is never freed. */
struct ledger {
	const struct plan *plan;
	struct contest contest;
	struct samples samples;
	struct header labels;       /* SCRIPT's further labels */
	struct standing *standings; /* for each case */
	ARRAY(struct subject) subjects;
	struct intern subject_keys;
	struct arena arena;
};

/* `contest` has its first two members. The plan must outlive the ledger. */
struct ledger ledger_start(const struct plan *plan, struct contest contest,
			   const char *samples_path);

/* A case's subject with those cells, or none, for the labels. Good until the next call. */
struct subject *ledger_subject(struct ledger *ledger, size_t group, const struct view *labels);

/* Plays a case's turns, and empties them. A warm-up counts only if something went wrong in it. */
void ledger_play(struct ledger *ledger, size_t group, uint64_t round, bool is_warmup);

bool ledger_is_open(const struct ledger *ledger, size_t group);

/* Writes the comparison. `stop` says why the open cases were left. */
void ledger_write(struct ledger *ledger, const struct metric_options *options,
		  struct failing failing, struct tally *tally, const char *stop);
