/* The rows that share a value of one column. */
#pragma once

#include "common/report/report.h"

struct group {
	size_t count[MAX_SECTIONS];
	double least_pct, most_pct; /* of its changes; NAN if it has none */
};

/* Groups are numbered in the order of the input. Without a column, all rows are one group. */
struct groups {
	size_t column;
	MAP(struct group) list;
	size_t *of_row;
};

/* `column` may be NOT_FOUND. Call before report_sort. */
struct groups groups_find(const struct report *report, size_t column);
