/* Result rows: LABELS... status message MEASURES... See perfpipe-tsv(5). */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/pipe/tsv_writer.h"
#include "common/stream/schema.h"

enum status { STATUS_PASS, STATUS_SKIP, STATUS_FAIL, STATUS_TIMEOUT, STATUS_ERROR, STATUS_COUNT };

const char *status_name(enum status status);

static inline bool status_is_bad(enum status status)
{
	return status >= STATUS_FAIL;
}

/* The place of `status`, as header_find_status gives it, but dies if these are not result rows. */
size_t result_require(const struct tsv_reader *in);

/* Takes any letter case. False for another word. */
bool status_parse(struct view word, enum status *status);

/*
 * The place of `status`, or NOT_FOUND. Unlike header_find_status it needs no `message`: a timeout
 * stays bad in a table from which that was cut.
 */
size_t result_find_status(const struct tsv_reader *in);

/* The place of the `message` that follows that column, or NOT_FOUND. */
size_t result_find_message(const struct tsv_reader *in, size_t status_column);

/*
 * The current row's status; pass if status_column is NOT_FOUND. An unknown word dies in result
 * rows. Without `message` it passes, as the column may be a plain one, such as a status of HTTP.
 */
enum status result_status(const struct tsv_reader *in, size_t status_column);

/* The same, but an unknown word always dies. */
enum status result_require_status(const struct tsv_reader *in, size_t status_column);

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
