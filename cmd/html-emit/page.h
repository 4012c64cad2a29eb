/* What every page has: its head, its verdict and its end. */
#pragma once

#include "common/report/markup.h"
#include "common/report/report.h"

enum { MAX_NAME_BYTES = 300 };

/* What a page whose charts zoom must have, for pointer.js. */
#define ZOOM_CONTROLS                                                                         \
	"<span id=\"hint\" class=\"note\">Drag across a chart to zoom.<span class=\"keys\"> " \
	"With the keyboard, ← and → point, and + and - zoom.</span></span>\n"             \
	"<button id=\"reset\" hidden=\"\">Reset zoom</button>"                                \
	"<noscript>The charts need JavaScript.</noscript>"

static inline const char *escaped_name(struct view name)
{
	return escaped(name, MAX_NAME_BYTES);
}

/* The class in page.css. */
const char *tone_class(enum tone tone);

void page_start(struct buf *to, const char *title);

/* The outcome and the counts of result rows. Nothing for a plain table. */
void page_add_verdict(struct buf *to, const struct report *report);

/* Adds a user's text as an element, unless it is empty. A long name may wrap after its dots. */
void page_add_text(struct buf *to, const char *tag, struct view text);

/* Adds the SVG in that file. */
void page_add_flame_graph(struct buf *to, const char *path);

/* Why each regression came and since when, with its flame graph, as far as that is known. */
void page_add_answers(struct buf *to, const struct report *report);

/* `chart_script`, unless it is NULL, runs after the scripts that draw charts and point at them. */
void page_finish(struct buf *to, const char *chart_script);

/* A whole page that shows the error in place of a report. */
void page_add_error(struct buf *to, const char *title, const char *message);
