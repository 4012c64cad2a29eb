#include "common/compare/comparison.h"

static const char own_columns[] = "metric status message verdict n_base n_cand base cand delta "
				  "pct zero ci_lo_pct ci_hi_pct p margin_pct note " TRAITS_COLUMN;

enum { FIGURE_COUNT = 11, RATIO_DIGITS = 10 };

struct view key_name(struct view label)
{
	return view_of(text_printf("key_%.*s", VIEW_ARGS(label)));
}

void comparison_add_key(struct header *header, const struct header *input, size_t column,
			const char *more)
{
	struct view name = header_name(input, column);
	bool taken = view_is_one_of(name, own_columns) || view_is_one_of(name, more);

	for (; taken; taken = header_find(input, name) != NOT_FOUND)
		name = key_name(name);
	header_add(header, name);
}

struct comparison_writer comparison_start(const struct header *input, const column_list *keys,
					  const char *more, struct failing failing,
					  struct tally *tally)
{
	struct comparison_writer writer = {
		.failing = failing,
		.tally = tally,
		.key_count = keys->len,
		.has_stderr = view_is_one_of(VIEW(STDERR_COLUMN), more),
	};
	struct header header = { 0 };

	for (size_t i = 0; i < keys->len; i++)
		comparison_add_key(&header, input, keys->at[i], more);
	header_add_words(&header, own_columns);
	header_add_words(&header, more);
	writer.out = tsv_stdout(&header);
	tally->comparisons = true;
	return writer;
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
	to = write_ratio(to, judgement->pct);
	to = end_cell(mempcpy(to, zero.at, zero.len));
	to = write_ratio(to, judgement->low_pct);
	to = write_ratio(to, judgement->high_pct);
	to = write_ratio(to, judgement->p);
	to = write_ratio(to, judgement->margin_pct);
	tsv_put_raw(out, view_between(text, to - 1), FIGURE_COUNT);
}

static void put_traits(struct comparison_writer *writer, const struct metric *metric)
{
	writer->text.len = 0;
	if (metric && metric->has_traits)
		metric_state_traits(&writer->text, metric);
	tsv_put(&writer->out, buf_view(&writer->text));
}

void comparison_put(struct comparison_writer *writer, const struct metric *metric,
		    const struct judgement *judgement, struct remarks *remarks)
{
	struct tsv_writer *out = &writer->out;
	struct buf *message = &remarks->summary;
	struct judgement doubted;

	if (metric && metric->may_be_rate) {
		doubted = *judgement;
		doubt_direction(&doubted, metric, &remarks->note);
		judgement = &doubted;
	}

	buf_add_part(message, "; ", buf_view(&remarks->note));
	tsv_put(out, metric ? metric->name : VIEW(""));
	result_put(out, writer->tally, verdict_status(&writer->failing, judgement),
		   buf_view(message));
	tsv_put_raw(out, view_of(verdict_name(judgement->verdict)), 1);
	put_figures(out, judgement);
	tsv_put(out, buf_view(&remarks->note));
	put_traits(writer, metric);
	remarks->summary.len = remarks->note.len = 0;
}

void comparison_put_name(struct comparison_writer *writer, struct row_name name)
{
	key_put(&writer->out, name.key, name.count);
	for (size_t i = name.count; i < writer->key_count; i++)
		tsv_put(&writer->out, name.variant);
}

void comparison_end_row(struct comparison_writer *writer, struct view errors)
{
	struct tsv_writer *out = &writer->out;

	if (out->cells + writer->has_stderr < out->width)
		tsv_put_empty(out, out->width - out->cells - writer->has_stderr);
	if (writer->has_stderr)
		tsv_put(out, errors);
	tsv_end_row(out);
}

void comparison_write_unchecked(struct comparison_writer *writer, struct row_name name,
				const struct metric *metric, struct remarks *remarks)
{
	struct judgement judgement = judgement_without_samples(VERDICT_UNCHECKED);

	comparison_put_name(writer, name);
	comparison_put(writer, metric, &judgement, remarks);
	comparison_end_row(writer, VIEW(""));
}

void comparison_check_higher(struct comparison_writer *writer, const struct metric_options *options,
			     const struct header *header)
{
	struct remarks remarks = { 0 };

	if (describe_unused_higher(&remarks.note, options, header))
		comparison_write_unchecked(writer, (struct row_name){ 0 }, NULL, &remarks);
}
