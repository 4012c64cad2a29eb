#include "cmd/html-emit/page.h"

#include <ctype.h>

#include "common/io/folder.h"
#include "common/report/field.h"
#include "common/report/markup.h"

enum { MAX_UNBROKEN_BYTES = 32 };

static const char style[] = {
#include "cmd/html-emit/page.css.inc"
};

static const char view_script[] = {
#include "cmd/html-emit/view.js.inc"
};

static const char filter_script[] = {
#include "cmd/html-emit/filter.js.inc"
};

static const char table_script[] = {
#include "cmd/html-emit/table.js.inc"
};

static const char drawing_script[] = {
#include "cmd/html-emit/chart.js.inc"
};

static const char pointer_script[] = {
#include "cmd/html-emit/pointer.js.inc"
};

const char *tone_class(enum tone tone)
{
	static const char *const classes[] = { [TONE_PLAIN] = "plain",
					       [TONE_GOOD] = "good",
					       [TONE_UNSURE] = "unsure",
					       [TONE_BAD] = "bad" };

	return classes[tone];
}

void page_start(struct buf *to, const char *title)
{
	buf_add_str(to,
		    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
		    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
		    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\"/>\n<title>");
	markup_add_excerpt(to, view_of(title), MAX_NAME_BYTES);
	buf_printf(to, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>", style);
	markup_add_excerpt(to, view_of(title), MAX_NAME_BYTES);
	buf_add_str(to, "</h1>\n");
}

static void add_common_labels(struct buf *to, const struct report *report)
{
	const struct sheet *sheet = &report->sheet;

	for (size_t column = 0; column < report->status; column++) {
		if (!is_common_label(report, column))
			continue;
		buf_add_str(to, " <span class=\"label\">");
		markup_add_excerpt(to, header_name(sheet->header, column), MAX_NAME_BYTES);
		buf_add_str(to, " = ");
		markup_add_excerpt(to, sheet_cell(sheet, 0, column), MAX_NAME_BYTES);
		buf_add_str(to, "</span>");
	}
}

void page_add_verdict(struct buf *to, const struct report *report)
{
	if (report->kind == REPORT_TABLE)
		return;
	buf_printf(to, "<p id=\"verdict\" class=\"%s\"><span><b>%s:</b> ",
		   tone_class(report_tone(report)), report_outcome(report));
	report_add_counts(to, report, report->count);
	buf_add_str(to, "</span>");
	add_common_labels(to, report);
	buf_add_str(to, "</p>\n");
}

void page_add_text(struct buf *to, const char *tag, struct view text)
{
	struct buf escaped = { 0 };

	if (text.len == 0)
		return;
	markup_add_excerpt(&escaped, text, MAX_TEXT_BYTES);
	buf_printf(to, "<%s>", tag);
	for (size_t i = 0; i < escaped.len; i++) {
		if (text.len > MAX_UNBROKEN_BYTES && i > 0 && escaped.at[i - 1] == '.' &&
		    isalpha((unsigned char)escaped.at[i]))
			buf_add_str(to, "<wbr/>");
		buf_add_char(to, escaped.at[i]);
	}
	buf_printf(to, "</%s> ", tag);
	buf_free(&escaped);
}

/* In a frame of its own, the graph's script and styles do not meet the page's. */
void page_add_flame_graph(struct buf *to, const char *path)
{
	char *graph = file_read(path);

	if (!graph)
		die_errno("the flame graph %s", path);
	buf_add_str(to, "<iframe class=\"flame\" title=\"Flame graph\" srcdoc=\"");
	markup_add(to, view_of(graph));
	buf_add_str(to, "\"></iframe>\n");
	free(graph);
}

void page_add_omission(struct buf *to, size_t shown, size_t total)
{
	if (shown >= total)
		return;
	buf_add_str(to, "The first ");
	add_count(to, shown);
	buf_add_str(to, " of ");
	add_count(to, total);
	buf_add_str(to, " are shown.");
}

void page_finish(struct buf *to, const char *chart_script)
{
	buf_printf(to, "<script>\n%s%s%s%s</script>\n", units_script, view_script, filter_script,
		   table_script);
	if (chart_script)
		buf_printf(to, "<script>\n%s%s%s</script>\n", drawing_script, pointer_script,
			   chart_script);
	buf_add_str(to, "</body>\n</html>\n");
}

void page_add_error(struct buf *to, const char *title, const char *message)
{
	page_start(to, title ? title : "No report");
	buf_add_str(to, "<p id=\"verdict\" class=\"bad\"><span><b>Error:</b> ");
	markup_add(to, view_of(message));
	buf_add_str(to, "</span></p>\n</body>\n</html>\n");
}
