/* The frame of a table that table.js sorts and filters. Rows that are not shown wait inside it. */
#pragma once

#include "common/report/report.h"

/* A browser opens a page with this many rows in a few seconds. */
enum { MAX_WAITING_ROWS = 20000 };

struct listing {
	const char *id, *heading;
	const char *class; /* of the table */
	const char *intro; /* markup above the table, or NULL */
	size_t total;      /* of rows */
	size_t shown;      /* at first, and at most */
	bool has_data;     /* a script of the page's own supplies the rows that are not shown */
	bool has_extremes; /* they come before any row that is left out */
	size_t row;        /* the one to add */
	bool has_begun;
};

/* Starts a section. Add the headings next. */
void listing_start(struct buf *to, const struct listing *listing);

/* `attributes` is markup. */
void listing_add_heading(struct buf *to, struct view title, const char *attributes);

/* Moves to the next row, which the caller adds. After the last it ends the section. */
bool listing_next(struct buf *to, struct listing *listing);

/* Starts a cell of the class `number` and any other. It is sorted by `value`, unless NAN. */
void listing_start_number(struct buf *to, const char *other_class, double value);

/* Adds the cells of a change, sorted by how much worse it is, and of its verdict, by `order`. */
void listing_add_change(struct buf *to, const struct entry *entry, double pct, const char *text,
			size_t order);
