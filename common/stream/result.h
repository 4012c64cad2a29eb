/* Result rows: LABELS... status message MEASURES... See perfpipe-tsv(5). */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/pipe/tsv_writer.h"

enum status { STATUS_PASS, STATUS_SKIP, STATUS_FAIL, STATUS_TIMEOUT, STATUS_ERROR, STATUS_COUNT };

const char *status_name(enum status status);

static inline bool status_is_bad(enum status status)
{
	return status >= STATUS_FAIL;
}

/* The place of `status`, as header_find_status gives it, but dies if these are not result rows. */
size_t result_require(const struct tsv_reader *in);

/* The current row's status; pass if status_column is NOT_FOUND. Dies on an unknown word. */
enum status result_status(const struct tsv_reader *in, size_t status_column);

/* For a program whose output has no status: dies on a bad row, which would be lost. */
void result_refuse_bad(const struct tsv_reader *in, size_t status_column);

/* The same, and says whether the row is a sample, which a skip is not. */
static inline bool result_is_sample(const struct tsv_reader *in, size_t status_column)
{
	if (status_column == NOT_FOUND || result_status(in, status_column) == STATUS_PASS)
		return true;
	result_refuse_bad(in, status_column);
	return false;
}

/* Whether a label only tells samples of one case apart: iteration, sample, seed or file. */
bool is_sample_label(struct view name);

/* Whether a numeric column names something and measures nothing: pid, exit_code and the like. */
bool is_identifier(struct view name);

/* Whether a column of launch-with-timeout is text even when it looks like a number. */
bool is_job_text(struct view name);

/* Whether result rows are tsv-diff's, which have a `verdict`. */
bool is_comparison(const struct header *header);

/* What a comparison's message adds to its figures: tsv-diff puts that after a semicolon. */
struct view comparison_caveat(struct view message);

/* What a program has made or reported, from which its exit status follows. Starts zeroed. */
struct tally {
	size_t count[STATUS_COUNT];
	bool comparisons; /* then a skip row has run too */
	bool no_fail;     /* see NO_FAIL_OPTION */
};

#define NO_FAIL_OPTION(tally)                                                          \
	{                                                                              \
		"no-fail", 0, NULL, "exit 0, not 1, when a row is bad or nothing ran", \
			CLI_FLAG(&(tally).no_fail)                                     \
	}

/* Puts the cells `status` and `message`, and counts the row. */
void result_put(struct tsv_writer *out, struct tally *tally, enum status status,
		struct view message);

size_t tally_bad(const struct tally *tally);
bool tally_nothing_ran(const struct tally *tally);

/* cli_finish, with the exit status that the rows call for. Says so on stderr if nothing ran. */
int tally_finish(const struct tally *tally);
