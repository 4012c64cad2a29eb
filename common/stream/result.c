#include "common/stream/result.h"

#include "common/base/text.h"
#include "common/io/lines.h"

static const char *const status_names[STATUS_COUNT] = { "pass", "skip", "fail", "timeout",
							"error" };

const char *status_name(enum status status)
{
	return status_names[status];
}

size_t result_require(const struct tsv_reader *in)
{
	size_t status = tsv_require(in, "status");

	if (tsv_require(in, "message") != status + 1)
		die_at_line(in->input, "in result rows, the column message must follow status");
	return status;
}

bool status_parse(struct view word, enum status *status)
{
	word = view_trim(word);
	for (enum status each = 0; each < STATUS_COUNT; each++) {
		if (view_equal_nocase(word, view_of(status_names[each]))) {
			*status = each;
			return true;
		}
	}
	return false;
}

size_t result_find_status(const struct tsv_reader *in)
{
	return tsv_find(in, "status");
}

size_t result_find_message(const struct tsv_reader *in, size_t status_column)
{
	bool follows =
		status_column < in->header.width - 1 &&
		view_equal_nocase(header_name(&in->header, status_column + 1), VIEW("message"));

	return follows ? status_column + 1 : NOT_FOUND;
}

enum status result_require_status(const struct tsv_reader *in, size_t status_column)
{
	struct view cell = tsv_cell(in, status_column);
	enum status status = STATUS_PASS;

	if (status_column != NOT_FOUND && !view_is(cell, "pass") && !status_parse(cell, &status))
		tsv_die_at(in, status_column, "%s is not pass, skip, fail, timeout or error",
			   quoted(cell));
	return status;
}

enum status result_status(const struct tsv_reader *in, size_t status_column)
{
	struct view cell = tsv_cell(in, status_column);
	enum status status = STATUS_PASS;

	if (status_column == NOT_FOUND || view_is(cell, "pass") || status_parse(cell, &status) ||
	    result_find_message(in, status_column) == NOT_FOUND)
		return status;
	return result_require_status(in, status_column);
}

void result_refuse_bad(const struct tsv_reader *in, size_t status_column)
{
	enum status status = result_status(in, status_column);

	if (!status_is_bad(status))
		return;

	struct view message = tsv_cell(in, result_find_message(in, status_column));

	die_at_line(in->input,
		    "a row with the status %s%s would be lost here; to leave such rows out, use "
		    "tsv-where status=pass",
		    status_name(status), message.len ? text_printf(" (%s)", quoted(message)) : "");
}

void result_put(struct tsv_writer *out, struct tally *tally, enum status status,
		struct view message)
{
	tsv_put_str(out, status_name(status));
	tsv_put(out, message);
	tally->count[status]++;
}

size_t tally_bad(const struct tally *tally)
{
	return tally->count[STATUS_FAIL] + tally->count[STATUS_TIMEOUT] +
	       tally->count[STATUS_ERROR];
}

bool tally_nothing_ran(const struct tally *tally)
{
	size_t judged = tally->count[STATUS_PASS] + tally_bad(tally);

	return judged == 0 && !(tally->comparisons && tally->count[STATUS_SKIP] > 0);
}

int tally_finish(const struct tally *tally)
{
	bool nothing_ran = tally_nothing_ran(tally);
	bool bad = nothing_ran || tally_bad(tally) > 0;

	if (nothing_ran)
		warning("nothing ran: %s",
			tally->count[STATUS_SKIP] ? "every row was skipped" : "there are no rows");
	return cli_finish(bad && !tally->no_fail ? EXIT_BAD_RESULT : EXIT_FINE);
}
