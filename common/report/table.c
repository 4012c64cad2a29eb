#include "common/report/table.h"

#include <ctype.h>
#include <math.h>

#include "common/io/lines.h"

/* What a report keeps for each row beside its cells, roughly. */
enum { BYTES_PER_ROW = 64 };

struct table table_start(const struct header *header)
{
	return (struct table){ .header = header,
			       .facts = allocate(header->width, sizeof(struct column_facts)) };
}

/* A leading zero, as in 007, makes a name of the digits. */
static bool is_quantity(struct view cell)
{
	double value;

	if (cell.len > 1 && cell.at[0] == '0' && isdigit((unsigned char)cell.at[1]))
		return false;
	return parse_real(cell, &value);
}

void table_add_row(struct table *table, const struct tsv_reader *in)
{
	for (size_t column = 0; column < table->header->width; column++) {
		struct column_facts *facts = &table->facts[column];
		struct view cell = tsv_cell(in, column);

		if (cell.len > 0) {
			facts->has_cells = true;
			facts->has_words = facts->has_words || !is_quantity(cell);
		}
		if (table->rows > 0 && !facts->varies)
			facts->varies = !view_equal(cell, table_cell(table, 0, column));
		buf_add(&table->text, cell);
		ARRAY_PUSH(table->ends, (uint32_t)table->text.len);
	}
	table->rows++;
	if (table->text.len + table->ends.len * sizeof(uint32_t) + table->rows * BYTES_PER_ROW >
	    MAX_TABLE_BYTES)
		die_at_line(in->input, "the table needs more than 1 GiB of memory; narrow it with "
				       "tsv-where, tsv-top or tsv-stats");
}

struct view table_cell(const struct table *table, size_t row, size_t column)
{
	if (column == NOT_FOUND)
		return VIEW("");

	size_t place = row * table->header->width + column;
	size_t start = place > 0 ? table->ends.at[place - 1] : 0;

	return view_after(view_first(buf_view(&table->text), table->ends.at[place]), start);
}

struct number table_number(const struct table *table, size_t row, size_t column)
{
	struct number value;

	return parse_number(table_cell(table, row, column), &value) ? value : number_of_real(NAN);
}

void table_free(struct table *table)
{
	free(table->facts);
	free(table->ends.at);
	buf_free(&table->text);
}
