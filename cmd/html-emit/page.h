/* What every page has: its head, its verdict and its end. */
#pragma once

#include "common/report/report.h"

enum { MAX_NAME_BYTES = 300 };

/* The class in page.css. */
const char *tone_class(enum tone tone);

void page_start(struct buf *to, const char *title);

/* The outcome and the counts of result rows. Nothing for a plain table. */
void page_add_verdict(struct buf *to, const struct report *report);

/* The heading is markup. The caller ends the section. */
void page_start_section(struct buf *to, const char *heading);

/* Says how many of the rows are shown, unless all are. */
void page_add_omission(struct buf *to, size_t shown, size_t total);

void page_finish(struct buf *to);

/* A whole page that shows the error in place of a report. */
void page_add_error(struct buf *to, const char *title, const char *message);
