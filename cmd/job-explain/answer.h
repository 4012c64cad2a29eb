/* What stack-diff makes of a study, and the rows and the flame graph that tell it. */
#pragma once

#include "cmd/job-explain/study.h"
#include "common/gate/regression.h"

/* A regression, and how its profiles are to be weighed. */
struct question {
	const struct regressions *regressions;
	const struct regression *regression;
	struct buf focus, totals; /* for those options of stack-diff; or empty */
	size_t looks;             /* how often we may ask */
};

/* It starts zeroed, and is used again for each look. */
struct answer {
	struct study *study;
	const char *const *selection; /* the options that chose the samples */
	struct buf path;              /* of stack-diff's table */
	struct buf trouble;           /* why there is none */
	struct buf second_cause;      /* words to add; or empty */
	bool is_proven, is_same;      /* by the first row */
	double size;                  /* of the first row's change, in the profile's unit */
	bool is_in_ns;
};

void answer_seek(struct answer *answer, struct study *study, struct question *question);

struct tsv_writer answer_start(const struct regressions *regressions);

/* `remark` follows the first row's message, and may be empty. `flame_path` may be NULL. */
void answer_write(struct answer *answer, struct question *question, const char *remark,
		  const char *flame_path, struct tsv_writer *out, struct tally *tally);
