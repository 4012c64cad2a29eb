#include "common/gate/row_table.h"

struct kept_row {
	struct view *cells;
	size_t len;
};

void row_table_put(struct row_table *table, struct view name, bool is_label, struct view cell)
{
	size_t column = header_find(&table->names, name);

	if (column == NOT_FOUND) {
		column_list *list = is_label ? &table->labels : &table->others;

		column = header_add(&table->names, name);
		ARRAY_PUSH(*list, column);
	}
	while (table->row.len <= column)
		ARRAY_PUSH(table->row, VIEW(""));
	table->row.at[column] = cell.len > 0 ? arena_copy(&table->arena, cell) : VIEW("");
}

void row_table_put_all(struct row_table *table, const struct header *header,
		       const struct view *cells)
{
	size_t status = header_find_status(header);

	for (size_t i = 0; i < header->width; i++)
		row_table_put(table, header_name(header, i), i < status, cells[i]);
}

struct row_table row_table_start(const struct header *header, size_t labels)
{
	struct row_table table = { 0 };

	for (size_t i = 0; i < labels; i++)
		row_table_put(&table, header_name(header, i), true, VIEW(""));
	row_table_put(&table, VIEW("status"), false, VIEW(""));
	row_table_put(&table, VIEW("message"), false, VIEW(""));
	return table;
}

void row_table_end_row(struct row_table *table)
{
	size_t size = table->row.len * sizeof *table->row.at;
	struct kept_row row = { arena_allocate(&table->arena, size), table->row.len };

	memcpy(row.cells, table->row.at, size);
	memset(table->row.at, 0, size);
	ARRAY_PUSH(table->rows, row);
}

void row_table_set(struct row_table *table, size_t row, struct view name, struct view cell)
{
	table->rows.at[row].cells[header_find(&table->names, name)] =
		arena_copy(&table->arena, cell);
}

static size_t column_at(const struct row_table *table, size_t place)
{
	size_t labels = table->labels.len;

	return place < labels ? table->labels.at[place] : table->others.at[place - labels];
}

void row_table_write(struct row_table *table, struct output *to)
{
	if (to != table->out.output) {
		struct header header = { 0 };

		for (size_t place = 0; place < table->names.width; place++)
			header_add(&header, header_name(&table->names, column_at(table, place)));
		table->out = tsv_start(to, &header);
		table->written = 0;
		header_free(&header);
	}
	for (; table->written < table->rows.len; table->written++) {
		struct kept_row row = table->rows.at[table->written];

		for (size_t place = 0; place < table->out.width; place++) {
			size_t column = column_at(table, place);

			tsv_put(&table->out, column < row.len ? row.cells[column] : VIEW(""));
		}
		tsv_end_row(&table->out);
	}
	output_flush(to);
}
