/* superpmi-to-tsv: sum SuperPMI's CSV files by collection, group and JIT. */
#include "cmd/superpmi-to-tsv/files.h"
#include "common/stream/result.h"

#define TRAITS "contexts=higher perf_score,relative_perf_score,relative_perf_score_in_diffs=lower"

static struct tally tally;

static const struct cli_option options[] = {
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "superpmi-to-tsv",
	.summary = "sum SuperPMI's CSV files by collection, group and JIT",
	.operands = "[FILE...]",
	.details = "A FILE is from -details, or is NAME_base_metrics.csv or NAME_diff_metrics.csv.",
	.example = "superpmi-to-tsv *.csv | tsv-diff --by variant --metric '^instructions$'",
	.options = options,
};

static void put_status(struct tsv_writer *out, enum group group, const total_list *row)
{
	if (group == OVERALL && row->at[CONTEXTS].value.real == 0)
		result_put(out, &tally, STATUS_FAIL, VIEW("no context was compiled by every JIT"));
	else
		result_put(out, &tally, STATUS_PASS, VIEW(""));
}

static void put_totals(struct tsv_writer *out, const total_list *row, size_t measure_count)
{
	for (size_t i = 0; i < measure_count; i++) {
		if (i < row->len && row->at[i].measured)
			tsv_put_number(out, row->at[i].value);
		else
			tsv_put_empty(out, 1);
	}
}

/* The sums leave out the contexts on which a JIT failed, so no comparison of them would show those.
 */
static void write_errors(struct tsv_writer *out, const struct totals *totals, size_t place)
{
	const total_list *rows = totals->collections.at[place].rows[OVERALL];

	if (rows[BASE].len <= FAILING_COUNT || rows[DIFF].len <= FAILING_COUNT)
		return;

	double base = rows[BASE].at[FAILING_COUNT].value.real;
	double diff = rows[DIFF].at[FAILING_COUNT].value.real;

	if (diff <= base)
		return;
	tsv_put(out, intern_key(&totals->collections.keys, place));
	tsv_put_str(out, "Errors");
	tsv_put_str(out, SIDE_NAMES[DIFF]);
	result_put(out, &tally, STATUS_FAIL,
		   view_of(text_printf(
			   "the diff JIT failed on %.0f contexts, and the base JIT on %.0f", diff,
			   base)));
	tsv_put_empty(out, out->width - out->cells);
	tsv_end_row(out);
}

static void write_collection(struct tsv_writer *out, const struct totals *totals, size_t place)
{
	for (enum group group = 0; group < GROUP_COUNT; group++) {
		for (enum side side = 0; side < SIDE_COUNT; side++) {
			const total_list *row = &totals->collections.at[place].rows[group][side];

			if (row->len == 0)
				continue;
			tsv_put(out, intern_key(&totals->collections.keys, place));
			tsv_put_str(out, GROUP_NAMES[group]);
			tsv_put_str(out, SIDE_NAMES[side]);
			put_status(out, group, row);
			put_totals(out, row, totals->measures.width);
			tsv_put_str(out, TRAITS);
			tsv_end_row(out);
		}
	}
	write_errors(out, totals, place);
}

int main(int argc, char **argv)
{
	struct cli_words paths = cli_files(cli_parse(&program, argc, argv), 0);
	struct header header = { 0 };
	struct totals totals;
	struct tsv_writer out;

	totals_start(&totals);
	for (size_t i = 0; i < paths.len; i++) {
		struct input *in = input_open(paths.at[i]);

		add_file(&totals, in);
		input_close(in);
	}

	header_add_words(&header, "collection group variant status message");
	header_add_first(&header, &totals.measures, totals.measures.width);
	header_add_words(&header, TRAITS_COLUMN);
	out = tsv_stdout(&header);
	for (size_t i = 0; i < totals.collections.len; i++)
		write_collection(&out, &totals, i);
	return tally_finish(&tally);
}
