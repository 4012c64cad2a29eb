#include "cmd/tsv-diff/report.h"

static const char own_columns[] = "metric status message verdict n_base n_cand base cand delta "
				  "pct zero ci_lo_pct ci_hi_pct p margin_pct";

enum { FIGURE_COUNT = 11, RATIO_DIGITS = 10 };

/* Adds a key column. If its name is one of ours, `metric` say, it becomes `key_metric`. */
static void add_key_column(struct header *header, const struct header *input, size_t column)
{
	struct view name = header_name(input, column);
	struct buf renamed = { 0 };
	bool taken = view_is_one_of(name, own_columns);

	buf_add(&renamed, name);
	for (size_t prefixes = 1; taken; prefixes++) {
		renamed.len = 0;
		for (size_t i = 0; i < prefixes; i++)
			buf_add_str(&renamed, "key_");
		buf_add(&renamed, name);
		taken = header_find(input, buf_view(&renamed)) != NOT_FOUND;
	}
	header_add(header, buf_view(&renamed));
	buf_free(&renamed);
}

struct report report_start(const struct table *table, const bool *fails, struct tally *tally)
{
	const struct columns *columns = table->columns;
	struct header header = { 0 };

	for (size_t i = 0; i < columns->keys.len; i++)
		add_key_column(&header, &columns->header, columns->keys.at[i]);
	if (columns->by != NOT_FOUND)
		add_key_column(&header, &columns->header, columns->by);
	header_add_words(&header, own_columns);

	struct report report = { table, fails, tally, tsv_stdout(&header) };

	header_free(&header);
	return report;
}

static enum status status_of(const struct report *report, enum verdict verdict)
{
	if (report->fails[verdict])
		return STATUS_FAIL;
	return verdict == VERDICT_SAME || verdict == VERDICT_IMPROVEMENT ? STATUS_PASS
									 : STATUS_SKIP;
}

/* Subtraction cancels leading digits, and to print as many again would show rounding noise. */
static int digits_left(const struct judgement *judgement, double difference)
{
	double scale = MAX(fabs(judgement->base.real), fabs(judgement->cand.real));
	double size = fabs(difference);
	int digits = REAL_DIGITS;

	for (; size < scale && digits > 1; digits--)
		size *= 10;
	return digits;
}

static struct view zero_side(const struct judgement *judgement)
{
	if (judgement->base.real == 0)
		return judgement->cand.real == 0 ? VIEW("both") : VIEW("base");
	return judgement->cand.real == 0 ? VIEW("cand") : VIEW("");
}

/* Ends a cell with a tab, and returns where the next starts. */
static char *end_cell(char *end)
{
	*end = '\t';
	return end + 1;
}

static char *write_count(char *to, size_t count)
{
	*to = (char)('0' + count);
	return end_cell(count < 10 ? to + 1 : format_uint(to, count));
}

static char *write_ratio(char *to, double value)
{
	return end_cell(isnan(value) ? to : format_real(to, value, RATIO_DIGITS));
}

static char *write_delta(char *to, const struct judgement *judgement)
{
	const struct number *delta = &judgement->delta;

	if (delta->is_integer)
		return end_cell(format_number(to, *delta));
	return end_cell(format_real(to, delta->real, digits_left(judgement, delta->real)));
}

/* No figure needs an escape, and to put them all at once is much faster. */
static void put_figures(struct tsv_writer *out, const struct judgement *judgement)
{
	char text[FIGURE_COUNT * (NUMBER_ROOM + 1)];
	struct view zero = zero_side(judgement);
	char *to = text;

	to = write_count(to, judgement->n_base);
	to = write_count(to, judgement->n_cand);
	to = end_cell(format_number(to, judgement->base));
	to = end_cell(format_number(to, judgement->cand));
	to = write_delta(to, judgement);
	to = write_ratio(to, percent_of_base(judgement, judgement->delta.real));
	to = end_cell(mempcpy(to, zero.at, zero.len));
	to = write_ratio(to, percent_of_base(judgement, judgement->low));
	to = write_ratio(to, percent_of_base(judgement, judgement->high));
	to = write_ratio(to, judgement->p);
	to = write_ratio(to, judgement->margin_pct);
	tsv_put_raw(out, view_between(text, to - 1), FIGURE_COUNT);
}

void report_row(struct report *report, const struct pair *pair, struct view metric,
		const struct judgement *judgement, struct view message)
{
	const struct table *table = report->table;
	struct tsv_writer *out = &report->out;

	key_put(out, intern_key(&table->keys, pair->key), table->columns->keys.len);
	if (table->columns->by != NOT_FOUND)
		tsv_put(out, intern_key(&table->variants, pair->candidate));
	tsv_put(out, metric);
	result_put(out, report->tally, status_of(report, judgement->verdict), message);
	tsv_put_raw(out, view_of(verdict_name(judgement->verdict)), 1);
	put_figures(out, judgement);
	tsv_end_row(out);
}
