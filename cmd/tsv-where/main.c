/* tsv-where: keep the rows that meet every condition. */
#include "common/compare/condition.h"
#include "common/io/lines.h"
#include "common/pipe/tsv_parallel.h"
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
	.details = "A condition is a column, one of = != < <= > >= ~ !~, and a value.",
	.example = "tsv-where 'gen>=1' 'reason~^Alloc' --columns gc,pause_ms gcs.tsv",
	.options = options,
};

/* The input's columns that go out. */
struct selection {
	struct header header;
	size_t *columns;
	bool has_status;
	size_t cut_traits; /* the place of `traits`, if that does not go out; or NOT_FOUND */
};

static struct selection select_columns(const struct tsv_reader *in, size_t status)
{
	struct selection chosen = { .columns = allocate(wanted_columns.len + 1, sizeof(size_t)),
				    .cut_traits = NOT_FOUND };

	for (size_t i = 0; i < wanted_columns.len; i++) {
		chosen.columns[i] = tsv_require(in, wanted_columns.at[i]);
		chosen.has_status |= chosen.columns[i] == status;
		header_add(&chosen.header, header_name(&in->header, chosen.columns[i]));
	}
	/* One column alone is a list of values, most often for a shell. */
	if (wanted_columns.len > 1 && header_find(&chosen.header, VIEW(TRAITS_COLUMN)) == NOT_FOUND)
		chosen.cut_traits = schema_find_traits(&in->header);
	return chosen;
}

/* Whether the current row would be judged the wrong way round without its traits. */
static bool needs_traits(const struct selection *chosen, const struct tsv_reader *in)
{
	struct view stated = tsv_cell(in, chosen->cut_traits);

	for (size_t i = 0; stated.len > 0 && i < chosen->header.width; i++) {
		struct view name = header_name(&chosen->header, i);

		if (schema_traits(name, stated).higher_is_better !=
		    schema_traits(name, VIEW("")).higher_is_better)
			return true;
	}
	return false;
}

static void keep_traits(struct selection *chosen)
{
	chosen->columns[header_add(&chosen->header, VIEW(TRAITS_COLUMN))] = chosen->cut_traits;
	chosen->cut_traits = NOT_FOUND;
}

/* A bad row answers only to conditions on its labels and status, so that it is not lost. */
static bool is_kept(const struct tsv_reader *in, struct conditions conditions, size_t status)
{
	bool is_bad = status != NOT_FOUND && status_is_bad(result_status(in, status));

	FOR_EACH (condition, conditions) {
		if (!(is_bad && condition->column > status) && !condition_holds(condition, in))
			return false;
	}
	return true;
}

/* Each thread has a copy. */
struct filter {
	struct conditions conditions;
	size_t status;
	struct selection chosen;
};

static void start_filter(void *worker)
{
	struct filter *filter = worker;

	filter->conditions = conditions_copy(filter->conditions);
}

static void write_selection(const struct filter *filter, const struct tsv_reader *in,
			    struct tsv_writer *out)
{
	if (!filter->chosen.has_status)
		result_refuse_bad(in, filter->status);
	if (needs_traits(&filter->chosen, in))
		die_at_line(in->input, "this row says whether higher is better, which would be "
				       "lost; add traits to --columns");
	for (size_t i = 0; i < out->width; i++)
		tsv_put_raw(out, in->raw[filter->chosen.columns[i]], 1);
	tsv_end_row(out);
}

static void filter_rows(void *worker, struct tsv_reader *in, struct tsv_writer *out)
{
	struct filter *filter = worker;

	while (tsv_next(in)) {
		if (!is_kept(in, filter->conditions, filter->status))
			continue;
		if (wanted_columns.len)
			write_selection(filter, in, out);
		else
			tsv_write_line(out, tsv_line(in));
	}
}

static void free_filter(void *worker)
{
	conditions_free(((struct filter *)worker)->conditions);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct filter filter = { .conditions = conditions_parse(operands) };

	if (filter.conditions.len == 0 && wanted_columns.len == 0)
		cli_usage_error("give a condition, such as 'gen>=1' in quotes, or --columns");

	struct tsv_reader *in = tsv_open(cli_files(operands, filter.conditions.len));

	filter.status = result_find_status(in);
	filter.chosen = select_columns(in, filter.status);
	conditions_bind(filter.conditions, in);

	/* Where traits may be needed, the header waits for the first row that is kept. */
	bool has_row = false;

	while (filter.chosen.cut_traits != NOT_FOUND && !has_row && tsv_next(in))
		has_row = is_kept(in, filter.conditions, filter.status);
	if (has_row && needs_traits(&filter.chosen, in))
		keep_traits(&filter.chosen);

	struct tsv_writer out =
		tsv_stdout(wanted_columns.len ? &filter.chosen.header : &in->header);

	if (has_row)
		write_selection(&filter, in, &out);
	tsv_read_in_pieces(in, (struct row_work){ &filter, sizeof filter, filter_rows, out.width,
						  start_filter, .stop = free_filter });
	return cli_finish(EXIT_FINE);
}
