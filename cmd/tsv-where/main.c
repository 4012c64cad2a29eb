/* tsv-where: keep the rows that meet every condition. */
#include "common/stream/condition.h"
#include "common/stream/result.h"

static struct cli_words wanted_columns;

static const struct cli_option options[] = {
	{ "columns", 'c', "COLUMNS", "write only these columns, in this order",
	  CLI_NAMES(&wanted_columns) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-where",
	.summary = "keep the rows that meet every condition",
	.operands = "[CONDITION...] [FILE...]",
	.max_operands = CLI_ANY,
	.details = "A condition is a column, one of = != < <= > >= ~ !~, and a value.",
	.example = "tsv-where 'gen>=1' 'reason~^Alloc' --columns gc,pause_ms gcs.tsv",
	.options = options,
};

/* The input's columns that go out. */
struct selection {
	struct header header;
	size_t *columns;
	bool has_status;
};

static struct selection select_columns(const struct tsv_reader *in, size_t status)
{
	struct selection chosen = { .columns = allocate(wanted_columns.len, sizeof(size_t)) };

	for (size_t i = 0; i < wanted_columns.len; i++) {
		chosen.columns[i] = tsv_require(in, wanted_columns.at[i]);
		chosen.has_status |= chosen.columns[i] == status;
		header_add(&chosen.header, header_name(&in->header, chosen.columns[i]));
	}
	return chosen;
}

/* A bad row answers only to conditions on its labels and status, so that it is not lost. */
static bool is_kept(const struct tsv_reader *in, struct conditions conditions, size_t status)
{
	bool is_bad = status_is_bad(result_status(in, status));

	for (size_t i = 0; i < conditions.len; i++) {
		const struct condition *condition = &conditions.at[i];

		if (!(is_bad && condition->column > status) && !condition_holds(condition, in))
			return false;
	}
	return true;
}

static void write_selection(struct tsv_writer *out, const struct tsv_reader *in,
			    const struct selection *chosen, size_t status)
{
	if (!chosen->has_status)
		result_refuse_bad(in, status);
	for (size_t i = 0; i < out->width; i++)
		tsv_put_raw(out, in->raw[chosen->columns[i]], 1);
	tsv_end_row(out);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct conditions conditions = conditions_parse(operands);

	if (conditions.len == 0 && wanted_columns.len == 0)
		cli_usage_error("give a condition, such as 'gen>=1' in quotes, or --columns");

	struct tsv_reader *in = tsv_open(cli_files(operands, conditions.len));
	size_t status = result_find_status(in);
	struct selection chosen = select_columns(in, status);

	conditions_bind(conditions, in);
	struct tsv_writer out = tsv_stdout(wanted_columns.len ? &chosen.header : &in->header);

	while (tsv_next(in)) {
		if (!is_kept(in, conditions, status))
			continue;
		if (wanted_columns.len)
			write_selection(&out, in, &chosen, status);
		else
			tsv_write_line(&out, tsv_line(in));
	}
	free(chosen.columns);
	tsv_close(in);
	return cli_finish(EXIT_FINE);
}
