/* The axis that all changes of a comparison share. Places are in percent of its width. */
#pragma once

#include "common/base/buf.h"

enum { MAX_TICKS = 16 };

/* Starts zeroed. Include every change, and then find the ticks. */
struct axis {
	double low, high;           /* in percent of change */
	double row_high, next_high; /* of the current row, and of the second highest */
	size_t rows;
	double ticks[MAX_TICKS];
	size_t tick_count;
};

/* NAN is ignored. */
void axis_include(struct axis *axis, double pct);
void axis_end_row(struct axis *axis);

/* A row that lies far above all others is drawn at the end of the axis. */
void axis_find_ticks(struct axis *axis);

/* The labels of the ticks. */
void axis_add_labels(struct buf *to, const struct axis *axis);

/* A style sheet that rules every plot at the ticks. */
void axis_add_rules(struct buf *to, const struct axis *axis);

/* Adds a mark of a class in page.css, unless an end is NAN. */
void axis_add_mark(struct buf *to, const struct axis *axis, const char *class, double from,
		   double until);
