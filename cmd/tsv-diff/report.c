#include "cmd/tsv-diff/report.h"

static const char own_columns[] = "metric status message verdict n_base n_cand base cand delta "
				  "pct zero ci_lo_pct ci_hi_pct p margin_pct";

enum { RATIO_DIGITS = 10 };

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

static void put_digits(struct tsv_writer *out, double value, int digits)
{
	char text[NUMBER_ROOM];

	tsv_put_raw(out, view_between(text, format_real(text, value, digits)), 1);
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

static void put_percent(struct tsv_writer *out, const struct judgement *judgement, double amount)
{
	put_digits(out, percent_of_base(judgement, amount), RATIO_DIGITS);
}

static const char *zero_side(const struct judgement *judgement)
{
	if (judgement->base.real == 0)
		return judgement->cand.real == 0 ? "both" : "base";
	return judgement->cand.real == 0 ? "cand" : "";
}

static void put_figures(struct tsv_writer *out, const struct judgement *judgement)
{
	struct number delta = judgement->delta;

	tsv_put_uint(out, judgement->n_base);
	tsv_put_uint(out, judgement->n_cand);
	tsv_put_number(out, judgement->base);
	tsv_put_number(out, judgement->cand);
	if (delta.is_integer)
		tsv_put_number(out, delta);
	else
		put_digits(out, delta.real, digits_left(judgement, delta.real));
	put_percent(out, judgement, delta.real);
	tsv_put_str(out, zero_side(judgement));
	put_percent(out, judgement, judgement->low);
	put_percent(out, judgement, judgement->high);
	put_digits(out, judgement->p, RATIO_DIGITS);
	put_digits(out, judgement->margin_pct, RATIO_DIGITS);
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
	tsv_put_str(out, verdict_name(judgement->verdict));
	put_figures(out, judgement);
	tsv_end_row(out);
}
