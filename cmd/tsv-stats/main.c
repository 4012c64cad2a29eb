/* tsv-stats: count, sum and otherwise summarize the rows of a table, by group. */
#include <unistd.h>

#include "cmd/tsv-stats/summary.h"
#include "common/base/text.h"
#include "common/compare/comparison.h"

static struct cli_words by;

static const struct cli_option options[] = {
	{ "by", 0, "COLUMNS", "write a row for each value of these columns", CLI_NAMES(&by) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-stats",
	.summary = "summarize the rows of a table, by group",
	.operands = "AGGREGATE... [FILE...]",
	.min_operands = 1,
	.details =
		"An AGGREGATE is count, or FUNCTION:COLUMN, where FUNCTION is count, sum, mean,\n"
		"min, max, median, stddev, geomean, distinct, or a percentile such as p95 or "
		"p99.9.",
	.example = "tsv-stats --by gen count sum:pause_ms p95:pause_ms gcs.tsv",
	.options = options,
};

static void parse_aggregates(struct summary *summary, struct cli_words operands)
{
	struct aggregate aggregate;

	for (size_t i = 0; i < operands.len; i++) {
		const char *word = operands.at[i];

		if (!aggregate_parse(word, &aggregate)) {
			if (i == 0 || (strchr(word, ':') && access(word, F_OK) != 0))
				cli_usage_error(
					"%s is not an aggregate, such as count or sum:COLUMN",
					quoted(view_of(word)));
			return;
		}
		ARRAY_PUSH(summary->aggregates, aggregate);
	}
}

/* Finds the columns that the summary names, and returns those of its output. */
static struct header bind_columns(struct summary *summary, const struct tsv_reader *in)
{
	struct header header = { 0 };
	struct buf name = { 0 };

	for (size_t i = 0; i < by.len; i++) {
		ARRAY_PUSH(summary->key_columns, tsv_require(in, by.at[i]));
		header_add(&header, header_name(&in->header, summary->key_columns.at[i]));
	}
	if (schema_find_traits(&in->header) != NOT_FOUND &&
	    header_find(&header, VIEW(TRAITS_COLUMN)) == NOT_FOUND)
		ARRAY_PUSH(summary->aggregates, (struct aggregate){ .function = FIRST_TEXT,
								    .column_name = TRAITS_COLUMN });
	aggregates_bind(summary->aggregates.at, summary->aggregates.len, in);
	for (size_t i = 0;
	     i < summary->aggregates.len && summary->aggregates.at[i].function != FIRST_TEXT; i++) {
		name.len = 0;
		aggregate_add_name(&name, &summary->aggregates.at[i], in);
		header_add(&header, buf_view(&name));
	}
	return header;
}

/* What a row states of a column holds for its figures too, but not for a count or a spread. */
static struct view restate(struct buf *cell, const struct summary *summary,
			   const struct header *header, struct view stated)
{
	cell->len = 0;
	for (size_t i = 0; i + 1 < summary->aggregates.len; i++) {
		const struct aggregate *each = &summary->aggregates.at[i];
		struct traits traits = schema_traits(view_of(each->column_name), stated);

		if (each->function == STDDEV)
			traits.higher_is_better = traits.states_direction = false;
		traits.role = ROLE_UNDECLARED;
		traits.counts_work = false;
		if (each->function != COUNT && each->function != DISTINCT)
			schema_state_traits(cell, header_name(header, by.len + i), traits);
	}
	for (size_t i = 0; cell->len > 0 && i < by.len; i++)
		schema_state_traits(cell, header_name(header, i),
				    schema_traits(header_name(header, i), stated));
	return buf_view(cell);
}

/* The output has `traits` only if there is something to say of a figure. */
static void write_groups(const struct summary *summary, struct header *header)
{
	const struct aggregate *all = summary->aggregates.at;
	size_t figures = header->width - by.len;
	struct buf cell = { 0 };
	bool has_traits = false;

	for (size_t i = 0; figures < summary->aggregates.len && i < all[figures].texts.count; i++)
		has_traits |=
			restate(&cell, summary, header, intern_key(&all[figures].texts, i)).len > 0;
	if (has_traits)
		header_add_words(header, TRAITS_COLUMN);

	struct tsv_writer out = tsv_stdout(header);

	for (size_t group = 0; group < summary->groups.count; group++) {
		key_put(&out, intern_key(&summary->groups, group), summary->key_columns.len);
		for (size_t i = 0; i < figures; i++)
			tsv_put_number(&out, aggregate_result(all, i, group));
		if (has_traits)
			tsv_put(&out, restate(&cell, summary, header,
					      aggregate_first_text(&all[figures], group)));
		tsv_end_row(&out);
	}
}

int main(int argc, char **argv)
{
	static struct summary summary;
	struct cli_words operands = cli_parse(&program, argc, argv);

	parse_aggregates(&summary, operands);

	struct tsv_reader *in = tsv_open(cli_files(operands, summary.aggregates.len));
	struct header header = bind_columns(&summary, in);
	/* Grouping by the outcome keeps the bad rows in sight, so then every row counts. */
	bool by_status =
		header_find(&header, VIEW("status")) != NOT_FOUND ||
		(is_comparison(&in->header) && header_find(&header, VIEW("verdict")) != NOT_FOUND);

	summary.status = by_status ? NOT_FOUND : result_find_status(in);
	summary_read(&summary, in);
	tsv_close(in);

	write_groups(&summary, &header);
	return cli_finish(EXIT_FINE);
}
