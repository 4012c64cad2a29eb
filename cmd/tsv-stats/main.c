/* tsv-stats: count, sum and otherwise summarize the rows of a table, by group. */
#include <unistd.h>

#include "cmd/tsv-stats/aggregate.h"
#include "common/base/text.h"
#include "common/stream/comparison.h"
#include "common/stream/key.h"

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
	.max_operands = CLI_ANY,
	.details =
		"An AGGREGATE is count, or FUNCTION:COLUMN, where FUNCTION is count, sum, mean,\n"
		"min, max, median, distinct, or a percentile such as p95 or p99.9.",
	.example = "tsv-stats --by gen count sum:pause_ms p95:pause_ms gcs.tsv",
	.options = options,
};

struct summary {
	column_list key_columns;
	ARRAY(struct aggregate) aggregates;
	struct intern groups;
	struct key_batch batch;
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
	aggregates_bind(summary->aggregates.at, summary->aggregates.len, in);
	for (size_t i = 0; i < summary->aggregates.len; i++) {
		name.len = 0;
		aggregate_add_name(&name, &summary->aggregates.at[i], in);
		header_add(&header, buf_view(&name));
	}
	buf_free(&name);
	return header;
}

static void start_group(struct summary *summary)
{
	for (size_t i = 0; i < summary->aggregates.len; i++)
		aggregate_start_group(&summary->aggregates.at[i]);
}

static void take_batch(struct summary *summary)
{
	size_t known = summary->groups.count;
	size_t groups[INTERN_BATCH];
	size_t count = key_batch_intern(&summary->batch, &summary->groups, groups);

	for (; known < summary->groups.count; known++)
		start_group(summary);
	for (size_t i = 0; i < summary->aggregates.len; i++)
		aggregate_take(&summary->aggregates.at[i], groups, count);
}

static void read_row(struct summary *summary, const struct tsv_reader *in)
{
	for (size_t i = 0; i < summary->aggregates.len; i++)
		aggregate_read(&summary->aggregates.at[i], summary->batch.len, in);
	if (key_batch_add(&summary->batch, in->cells, &summary->key_columns))
		take_batch(summary);
}

static void write_groups(const struct summary *summary, const struct header *header)
{
	struct tsv_writer out = tsv_stdout(header);

	for (size_t group = 0; group < summary->groups.count; group++) {
		key_put(&out, intern_key(&summary->groups, group), summary->key_columns.len);
		for (size_t i = 0; i < summary->aggregates.len; i++)
			tsv_put_number(&out, aggregate_result(&summary->aggregates.at[i], group));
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
	size_t status_column = by_status ? NOT_FOUND : result_find_status(in);

	/* Without --by there is one group, even if it has no rows. */
	if (by.len == 0) {
		intern_add(&summary.groups, VIEW(""));
		start_group(&summary);
	}
	while (tsv_next(in))
		if (result_is_sample(in, status_column))
			read_row(&summary, in);
	take_batch(&summary);
	tsv_close(in);

	write_groups(&summary, &header);
	header_free(&header);
	return cli_finish(EXIT_FINE);
}
