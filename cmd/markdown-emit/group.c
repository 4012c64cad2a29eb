#include "cmd/markdown-emit/group.h"

#include <math.h>

struct groups groups_find(const struct report *report, size_t column)
{
	const struct sheet *sheet = &report->sheet;
	struct groups groups = { .column = column,
				 .of_row = allocate(sheet->rows, sizeof(size_t)) };

	for (size_t i = 0; i < report->entries.len; i++) {
		size_t row = report->entries.at[i].row;
		size_t number = intern_add(&groups.names, sheet_cell(sheet, row, column));

		if (number == groups.list.len)
			ARRAY_PUSH(groups.list,
				   (struct group){ .least_pct = NAN, .most_pct = NAN });

		struct group *group = &groups.list.at[number];

		groups.of_row[row] = number;
		group->count[report->entries.at[i].section]++;
		if (report->kind == REPORT_COMPARISON) {
			double pct = sheet_number(sheet, row, report->change.pct).real;

			group->least_pct = fmin(group->least_pct, pct);
			group->most_pct = fmax(group->most_pct, pct);
		}
	}
	return groups;
}
