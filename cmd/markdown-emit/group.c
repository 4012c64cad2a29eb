#include "cmd/markdown-emit/group.h"

#include <math.h>

struct groups groups_find(const struct report *report, size_t column)
{
	struct groups groups = { .column = column,
				 .of_row = allocate(report->sheet.rows, sizeof(size_t)) };

	FOR_EACH (entry, report->entries) {
		struct group *group = MAP_ADD(groups.list, entry_cell(report, entry, column),
					      (struct group){ .least_pct = NAN, .most_pct = NAN });

		groups.of_row[entry->row] = (size_t)(group - groups.list.at);
		group->count[entry->section]++;
		if (report->kind == REPORT_COMPARISON) {
			double pct = entry_number(report, entry, report->change.pct).real;

			group->least_pct = fmin(group->least_pct, pct);
			group->most_pct = fmax(group->most_pct, pct);
		}
	}
	return groups;
}
