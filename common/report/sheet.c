#include "common/report/sheet.h"

struct sheet sheet_start(const struct header *header)
{
	return (struct sheet){ .header = header,
			       .facts = allocate(header->width, sizeof(struct column_facts)) };
}

void sheet_add_row(struct sheet *sheet, const struct tsv_reader *in)
{
	for (size_t column = 0; column < sheet->header->width; column++) {
		struct column_facts *facts = &sheet->facts[column];
		struct view cell = tsv_cell(in, column);

		facts->has_cells |= cell.len > 0;
		survey_add(&facts->seen, cell);
		if (sheet->rows > 0 && !facts->varies)
			facts->varies = !view_equal(cell, sheet_cell(sheet, 0, column));
		buf_add(&sheet->text, cell);
		ARRAY_PUSH(sheet->ends, sheet->text.len);
	}
	sheet->rows++;
}

struct view sheet_cell(const struct sheet *sheet, size_t row, size_t column)
{
	if (column == NOT_FOUND)
		return VIEW("");

	size_t place = row * sheet->header->width + column;
	size_t start = place > 0 ? sheet->ends.at[place - 1] : 0;

	return view_after(view_first(buf_view(&sheet->text), sheet->ends.at[place]), start);
}
