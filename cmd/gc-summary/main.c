/* gc-summary: sum up a run's garbage collections in one result row. */
#include "cmd/gc-summary/metrics.h"
#include "common/stream/result.h"

static bool all;

static const struct cli_option options[] = {
	{ "all", 0, NULL, "add pauses by kind of GC, mean heap sizes and committed memory",
	  CLI_FLAG(&all) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "gc-summary",
	.summary = "sum up a run's garbage collections in one result row",
	.operands = "[FILE...]",
	.example = "gc-filter app.nettrace | gc-summary | tsv-table",
	.options = options,
};

/* Says when the totals are not what they seem. */
static void describe(struct buf *message, const struct totals *totals)
{
	const struct kind *every = &totals->kind[EVERY_GC];
	size_t unpaused = every->count - every->pauses.len;

	if (every->count == 0)
		buf_add_str(message, "no GCs");
	else if (unpaused > 0)
		buf_printf(message, "the pause of %zu of %zu GCs is unknown", unpaused,
			   every->count);
	if (totals->has_several_runs)
		buf_add_part(message, "; ",
			     VIEW("these GCs are of several runs, so they have no pause_pct"));
	if (totals->is_incomplete)
		buf_add_part(message, "; ", VIEW("the trace is incomplete, so GCs may be missing"));
	if (totals->lacks_allocation)
		buf_add_part(message, "; ",
			     VIEW("allocation cannot be estimated from these GCs alone"));
}

int main(int argc, char **argv)
{
	struct tsv_reader *in = tsv_open(cli_files(cli_parse(&program, argc, argv), 0));
	struct totals totals = { 0 };
	struct header header = { 0 }, measures = measures_needed(all);
	struct tally tally = { 0 };
	struct buf message = { 0 };

	read_totals(&totals, in, &measures);
	describe(&message, &totals);

	header_add_words(&header, "status message");
	add_metric_names(&header, all);
	header_add_words(&header, TRAITS_COLUMN);

	struct tsv_writer out = tsv_stdout(&header);

	result_put(&out, &tally, STATUS_PASS, buf_view(&message));
	put_metrics(&out, &totals, in, all);
	/* Under tsv-each, every file is the trace of one run. */
	tsv_put_str(&out, "file=run gc_count=work");
	tsv_end_row(&out);

	return tally_finish(&tally);
}
