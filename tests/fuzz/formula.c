/* tsv-calc's expressions, one on each line, over cells at the edges of the number types. */
#include "cmd/tsv-calc/formulas.h"
#include "common/io/lines.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct input *table = input_from_memory(
		VIEW("a\tb\tc\td\n-999999999999999999999999999999\t0\t1e308\t\n"), "table");
	struct tsv_reader *row = tsv_open_input(table);
	struct formulas formulas = { .in = row };
	char text[NUMBER_ROOM];

	for (struct view line; read_line(in, &line);)
		formulas_add(&formulas, line);

	struct number *values = allocate(formulas.steps.len, sizeof *values);

	tsv_next(row);
	formulas_evaluate(&formulas, row, values);
	for (size_t i = 0; i < formulas.steps.len; i++)
		format_number(text, values[i]);
}
