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

enum status result_status(const struct tsv_reader *in, size_t status_column)
{
	struct view cell = tsv_cell(in, status_column);

	if (status_column == NOT_FOUND || view_is(cell, "pass"))
		return STATUS_PASS;
	for (enum status status = 0; status < STATUS_COUNT; status++)
		if (view_equal_nocase(view_trim(cell), view_of(status_names[status])))
			return status;
	tsv_die_at(in, status_column, "%s is not pass, skip, fail, timeout or error", quoted(cell));
}

void result_refuse_bad(const struct tsv_reader *in, size_t status_column)
{
	enum status status = result_status(in, status_column);

	if (status_is_bad(status))
		die_at_line(in->input,
			    "a row with the status %s (%s) would be lost here; to leave such rows "
			    "out, use tsv-where status=pass",
			    status_name(status), quoted(tsv_cell(in, status_column + 1)));
}

bool is_sample_label(struct view name)
{
	return view_is_one_of(name, "iteration sample seed file");
}

bool is_identifier(struct view name)
{
	return view_is_one_of(name, "exit_code signal pid tid cpu id version gc");
}

bool is_job_text(struct view name)
{
	return view_is_one_of(name, "command dir trace_file stdout stderr dump");
}

bool is_comparison(const struct header *header)
{
	size_t status = header_find_status(header);
	size_t verdict = header_find(header, VIEW("verdict"));

	return status != NOT_FOUND && verdict != NOT_FOUND && verdict > status;
}

struct view comparison_caveat(struct view message)
{
	struct view restatement;

	view_split(&message, ';', &restatement);
	return view_trim(message);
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
