/* The comparison stream: result rows with a `metric` and a `verdict`. See tsv-diff(1). */
#pragma once

#include "common/compare/metric.h"
#include "common/stream/key.h"
#include "common/stream/result.h"

/* Writing */

/* As the last word of `more`, it adds a column for the end of a failed run's stderr. */
#define STDERR_COLUMN "stderr"

/* Whether a variant of this name is the base, if none is chosen. */
static inline bool is_usual_base(struct view variant)
{
	return view_is_one_of(variant, "base baseline");
}

/* The entry of an option table that fills a struct cli_words for verdicts_that_fail. */
#define FAIL_ON_OPTION(words)                                                     \
	{                                                                         \
		"fail-on", 0, "VERDICTS", "fail only these verdicts, and failed", \
			CLI_NAMES(&(words)), .choices = VERDICT_WORDS             \
	}

struct failing {
	bool verdict[VERDICT_COUNT];
	bool is_default;
};

/* `failed` is always among them: nothing makes a crash green. */
struct failing verdicts_that_fail(struct cli_words fail_on);

/* The status of a row with this judgement, in every program. */
enum status verdict_status(const struct failing *failing, const struct judgement *judgement);

struct comparison_writer {
	struct tsv_writer out;
	struct failing failing;
	struct tally *tally;
	size_t key_count;
	bool has_stderr;
	struct buf text;
};

/* What a label is called where its own name is taken: `metric` becomes `key_metric`. */
struct view key_name(struct view label);

/* Adds a key column. One named as ours, or as a word of `more`, gets that name. */
void comparison_add_key(struct header *header, const struct header *input, size_t column,
			const char *more);

/* Writes the header: the `keys` of `input`, the comparison's columns, and then the words of `more`.
 */
struct comparison_writer comparison_start(const struct header *input, const column_list *keys,
					  const char *more, struct failing failing,
					  struct tally *tally);

/* A row's `message` is its summary and then its note. Either may be empty. */
struct remarks {
	struct buf summary; /* the figures in words */
	struct buf note;    /* what the figures do not show */
};

/*
 * Puts the cells that follow the keys, and empties the remarks. The caller puts the keys before,
 * and any more cells after, and ends the row. `metric` is NULL for a row about a whole case.
 */
void comparison_put(struct comparison_writer *writer, const struct metric *metric,
		    const struct judgement *judgement, struct remarks *remarks);

/* The keys of a row: `count` cells as key_add joins them, and the variant if one more is wanted. */
struct row_name {
	struct view key;
	size_t count;
	struct view variant;
};

void comparison_put_name(struct comparison_writer *writer, struct row_name name);

/* Leaves empty any cells that were not put, but for that of STDERR_COLUMN. */
void comparison_end_row(struct comparison_writer *writer, struct view errors);

/* A whole row, whose note says what was not checked. */
void comparison_write_unchecked(struct comparison_writer *writer, struct row_name name,
				const struct metric *metric, struct remarks *remarks);

/* Writes such a row if --higher matches no column. */
void comparison_check_higher(struct comparison_writer *writer, const struct metric_options *options,
			     const struct header *header);

/* What a run of that status did, such as "timed out". Not for `pass`. */
const char *status_in_words(enum status status);

/*
 * For a result row that did not pass: adds its message and where its logs are, as a comparison has
 * no room for those. Returns the end of a bad row's stderr.
 */
struct view describe_outcome(struct buf *to, const struct header *header, const struct view *cells,
			     enum status status);

/* For a metric that both sides measured: "up 25% from 1.5 s to 1.9 s", and any drop to zero. */
void describe_change(struct remarks *remarks, const struct judgement *judgement,
		     const struct metric *metric);

/* If it `may_be_rate` and has moved, notes both readings, and makes a fall `suspect`. */
void doubt_direction(struct judgement *judgement, const struct metric *metric, struct buf *note);

/* Reading */

/* Places in a header. Any but `status` and `verdict` may be NOT_FOUND. */
struct comparison_columns {
	size_t metric, status, verdict, n_base, n_cand, base, cand, delta, pct, ci_lo, ci_hi, p,
		margin, note, traits;
	size_t rounds,
		pairs; /* of job-gate; the second holds "BASE:CAND" for each round, with blanks */
};

/* Good until the next row is read. */
struct comparison {
	struct view metric, note;
	struct traits traits;
	struct judgement figures;
};

bool is_comparison(const struct header *header);

/* For a header of which is_comparison holds. */
struct comparison_columns comparison_find(const struct header *header);

/* The current row. Dies on an unknown verdict, or on a word among the figures. */
struct comparison comparison_read(const struct tsv_reader *in, const struct comparison_columns *at);
