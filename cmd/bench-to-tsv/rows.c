#include "cmd/bench-to-tsv/rows.h"

#include <math.h>

struct rows {
	struct tsv_writer out;
	struct tally *tally;
	size_t measure_count;
	double *values;       /* of the current row, by measure */
	struct intern labels; /* names and jobs, as cells */
	ARRAY(uint64_t)
	sample_counts; /* by label, so that numbers go on from one file to the next */
};

/* Fills the values that are still unset, and returns whether it filled any. */
static bool take_values(struct rows *rows, const struct sample *sample)
{
	bool any = false;

	for (const struct value *value = sample->values; value; value = value->next) {
		if (isnan(rows->values[value->measure]) && !isnan(value->real)) {
			rows->values[value->measure] = value->real;
			any = true;
		}
	}
	return any;
}

static size_t label_of(struct rows *rows, const struct benchmark *benchmark)
{
	struct buf cells = { 0 };
	size_t label;

	tsv_escape(&cells, benchmark->name);
	buf_add_char(&cells, '\t');
	tsv_escape(&cells, benchmark->job);
	label = intern_add(&rows->labels, buf_view(&cells));
	if (label == rows->sample_counts.len)
		ARRAY_PUSH(rows->sample_counts, 0);
	buf_free(&cells);
	return label;
}

static void write_outcome(struct rows *rows, size_t label, enum status status, struct view message)
{
	tsv_put_raw(&rows->out, intern_key(&rows->labels, label), 2);
	tsv_put_empty(&rows->out, 1);
	result_put(&rows->out, rows->tally, status, message);
	tsv_put_empty(&rows->out, rows->measure_count);
	tsv_end_row(&rows->out);
}

static void write_sample(struct rows *rows, size_t label, const struct benchmark *benchmark,
			 const struct sample *sample)
{
	bool measured;

	for (size_t i = 0; i < rows->measure_count; i++)
		rows->values[i] = NAN;
	measured = take_values(rows, sample);
	measured |= take_values(rows, &benchmark->shared);
	if (!measured) {
		write_outcome(rows, label, STATUS_SKIP, VIEW("nothing was counted"));
		return;
	}
	tsv_put_raw(&rows->out, intern_key(&rows->labels, label), 2);
	tsv_put_uint(&rows->out, ++rows->sample_counts.at[label]);
	result_put(&rows->out, rows->tally, STATUS_PASS, VIEW(""));
	for (size_t i = 0; i < rows->measure_count; i++)
		tsv_put_real(&rows->out, rows->values[i]);
	tsv_end_row(&rows->out);
}

static void write_benchmark(struct rows *rows, const struct benchmark *benchmark)
{
	size_t label = label_of(rows, benchmark);

	if (benchmark->status != STATUS_PASS)
		write_outcome(rows, label, benchmark->status, benchmark->message);
	else if (!benchmark->first)
		write_outcome(rows, label, STATUS_FAIL, VIEW("it has no samples"));
	else
		for (const struct sample *sample = benchmark->first; sample; sample = sample->next)
			write_sample(rows, label, benchmark, sample);
}

void write_rows(const struct results *results, struct tally *tally)
{
	struct rows rows = { .tally = tally, .measure_count = results->measures.width };
	struct header header = { 0 };

	header_add_words(&header, "name job sample status message");
	for (size_t i = 0; i < rows.measure_count; i++)
		header_add(&header, header_name(&results->measures, i));
	rows.out = tsv_stdout(&header);
	rows.values = allocate(rows.measure_count, sizeof *rows.values);
	for (size_t i = 0; i < results->benchmarks.len; i++)
		if (!results->benchmarks.at[i]->dropped)
			write_benchmark(&rows, results->benchmarks.at[i]);

	free(rows.values);
	free(rows.sample_counts.at);
	intern_free(&rows.labels);
	header_free(&header);
}
