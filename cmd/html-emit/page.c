#include "cmd/html-emit/page.h"

#include <ctype.h>

#include "common/io/folder.h"
#include "common/report/answers.h"
#include "common/report/field.h"
#include "common/report/markup.h"

enum { MAX_UNBROKEN_BYTES = 32, MOST_GRAPHS = 10 };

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
	buf_printf(to,
		   "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
		   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
		   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		   "style-src 'unsafe-inline'; script-src 'unsafe-inline'\"/>\n"
		   "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>%s</h1>\n",
		   escaped_name(view_of(title)), style, escaped_name(view_of(title)));
}

void page_add_verdict(struct buf *to, const struct report *report)
{
	if (report->kind == REPORT_TABLE)
		return;
	buf_printf(to, "<p id=\"verdict\" class=\"%s\"><span><b>%s:</b> ",
		   tone_class(report_tone(report)), report_outcome(report));
	report_add_counts(to, report, report->count);
	buf_add_str(to, "</span>");
	for (size_t column = 0; column < report->status; column++)
		if (is_common_label(report, column))
			buf_printf(to, " <span class=\"label\">%s = %s</span>",
				   escaped_name(header_name(report->sheet.header, column)),
				   escaped_name(sheet_cell(&report->sheet, 0, column)));
	buf_add_str(to, "</p>\n");
}

void page_add_text(struct buf *to, const char *tag, struct view text)
{
	if (text.len == 0)
		return;
	buf_printf(to, "<%s>", tag);
	for (const char *at = escaped(text, MAX_TEXT_BYTES); *at; at++) {
		buf_add_char(to, *at);
		if (text.len > MAX_UNBROKEN_BYTES && *at == '.' && isalpha((unsigned char)at[1]))
			buf_add_str(to, "<wbr/>");
	}
	buf_printf(to, "</%s> ", tag);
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

void page_add_answers(struct buf *to, const struct report *report)
{
	struct buf name = { 0 };
	size_t graphs = 0;

	FOR_EACH (entry, report->entries) {
		if (!entry->answers)
			continue;
		buf_add_str(to, "<section class=\"answer\">");
		page_add_text(to, "h2", row_name(&name, report, entry));
		buf_add_str(to, "<dl>");
		for (const struct answer *answer = entry->answers; answer; answer = answer->next) {
			page_add_text(to, "dt", view_of(answer->question));
			page_add_text(to, "dd", answer->message);
		}
		buf_add_str(to, "</dl>\n");
		if (*entry->answers->flame_file && graphs++ < MOST_GRAPHS)
			page_add_flame_graph(to, entry->answers->flame_file);
		buf_add_str(to, "</section>\n");
	}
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
