/* tsv-calc: add columns that are computed from each row. */
#include "cmd/tsv-calc/formulas.h"
#include "common/pipe/tsv_parallel.h"

static const struct cli_program program = {
	.name = "tsv-calc",
	.summary = "add columns that are computed from each row",
	.operands = "NAME=EXPRESSION... [FILE...]",
	.min_operands = 1,
	.details =
		"An expression has columns, numbers, + - * / % ^, parentheses, and the functions\n"
		"min max abs round floor ceil sqrt exp log log2 log10.",
	.example = "tsv-calc 'per_request_bytes=allocated_bytes/requests' results.tsv",
};

/* A path may hold an equals sign if it starts as one. */
static bool is_formula(const char *word)
{
	return strchr(word, '=') && word[strspn(word, ".")] != '/';
}

static void extend_rows(void *context, struct tsv_reader *rows, struct tsv_writer *out)
{
	const struct formulas *formulas = context;
	struct number *values = allocate(formulas->steps.len, sizeof *values);

	while (tsv_next(rows)) {
		formulas_evaluate(formulas, rows, values);
		tsv_put_raw(out, tsv_line(rows), rows->header.width);
		for (size_t i = 0; i < formulas->results.len; i++)
			tsv_put_number(out, values[formulas->results.at[i]]);
		tsv_end_row(out);
	}
	free(values);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	size_t count = 0;

	while (count < operands.len && is_formula(operands.at[count]))
		count++;
	if (count == 0)
		cli_usage_error("give NAME=EXPRESSION, such as 'cpu_s=user_s+sys_s'");

	struct tsv_reader *in = tsv_open(cli_files(operands, count));
	struct formulas formulas = { .in = in };
	struct header header = { 0 };

	for (size_t i = 0; i < count; i++)
		formulas_add(&formulas, view_of(operands.at[i]));
	header_merge(&header, &in->header);
	header_add_first(&header, &formulas.names, count);
	TSV_MAP(in, &header, extend_rows, formulas);
	return cli_finish(EXIT_FINE);
}
