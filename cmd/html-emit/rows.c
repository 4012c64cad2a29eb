#include "cmd/html-emit/rows.h"

#include <math.h>

#include "cmd/html-emit/page.h"
#include "common/base/text.h"
#include "common/report/field.h"
#include "common/report/markup.h"

enum {
	MAX_SHORT_BYTES = 32,   /* a longer text may wrap */
	MAX_OPEN_BYTES = 240,   /* a longer text, such as a log, is folded */
	SUMMARY_BYTES = 40,     /* of a folded text */
	MAX_CELL_BYTES = 65536, /* a longer text is cut */
};

static void add_folded(struct buf *to, struct view text)
{
	buf_add_str(to, "<details><summary>");
	markup_add_excerpt(to, text, SUMMARY_BYTES);
	buf_add_str(to, "</summary><pre>");
	markup_add(to, utf8_first(text, MAX_CELL_BYTES));
	buf_add_str(to, text.len > MAX_CELL_BYTES ? "…</pre></details>" : "</pre></details>");
}

static void add_text_cell(struct buf *to, struct view text)
{
	buf_add_str(to, text.len > MAX_SHORT_BYTES ? "<td class=\"long\">" : "<td>");
	if (text.len > MAX_OPEN_BYTES || view_find(text, "\n"))
		add_folded(to, text);
	else
		markup_add(to, text);
}

/* The value is what table.js sorts by. */
static void start_number_cell(struct buf *to, struct field field, double value)
{
	buf_printf(to, "<td class=\"number%s\"", field.kind == FIELD_CHANGE ? " change" : "");
	if (isinf(value))
		buf_printf(to, " data-value=\"%sInfinity\"", value < 0 ? "-" : "");
	else if (!isnan(value))
		buf_printf(to, " data-value=\"%.15g\"", value);
	buf_add_char(to, '>');
}

static void add_cell(struct buf *to, const struct report *report, struct field field,
		     const struct entry *entry)
{
	struct buf scratch = { 0 };
	struct view text = view_trim(field_text(&scratch, report, field, entry));

	if (field.kind == FIELD_OUTCOME) {
		buf_printf(to, "<td data-value=\"%zu\"><span class=\"pill\">", entry->section);
		markup_add(to, text);
		buf_add_str(to, "</span>");
	} else if (field_is_numeric(&field)) {
		start_number_cell(to, field, field_value(report, field, entry));
		markup_add(to, text);
	} else {
		add_text_cell(to, text);
	}
	buf_add_str(to, "</td>");
	buf_free(&scratch);
}

static void add_across(struct buf *to, const struct report *report, const struct fields *fields,
		       struct entry_run rows)
{
	buf_add_str(to, "<div class=\"scroll\"><table class=\"sortable\">\n<thead><tr>");
	for (size_t i = 0; i < fields->len; i++) {
		buf_printf(to, "<th%s><button>",
			   field_is_numeric(&fields->at[i]) ? " class=\"number\"" : "");
		markup_add_excerpt(to, fields->at[i].title, MAX_NAME_BYTES);
		buf_add_str(to, "</button></th>");
	}
	buf_add_str(to, "</tr></thead>\n<tbody>\n");
	for (const struct entry *entry = rows.at; entry < rows.at + rows.len; entry++) {
		buf_printf(to, "<tr class=\"%s\">", tone_class(entry->tone));
		for (size_t i = 0; i < fields->len; i++)
			add_cell(to, report, fields->at[i], entry);
		buf_add_str(to, "</tr>\n");
	}
	buf_add_str(to, "</tbody></table></div>\n");
}

static void add_downwards(struct buf *to, const struct report *report, const struct fields *fields)
{
	const struct entry *entry = report->entries.at;

	buf_printf(to, "<div class=\"scroll\"><table class=\"list %s\">\n",
		   tone_class(entry->tone));
	for (size_t i = 0; i < fields->len; i++) {
		buf_add_str(to, "<tr><th>");
		markup_add_excerpt(to, fields->at[i].title, MAX_NAME_BYTES);
		buf_add_str(to, "</th>");
		add_cell(to, report, fields->at[i], entry);
		buf_add_str(to, "</tr>\n");
	}
	buf_add_str(to, "</table></div>\n");
}

static struct fields used_fields(const struct report *report, struct entry_run rows)
{
	struct fields all = fields_of(report), used = { .left_out = all.left_out };

	for (size_t i = 0; i < all.len; i++)
		if (field_is_used(report, all.at[i], rows))
			used.at[used.len++] = all.at[i];
	return used;
}

void rows_add(struct buf *to, const struct report *report, const char *heading,
	      struct entry_run rows, size_t most)
{
	struct entry_run shown = { rows.at, MIN(most, rows.len) };
	struct fields fields = used_fields(report, shown);

	page_start_section(to, heading);
	page_add_omission(to, shown.len, rows.len);
	if (rows.len == 0)
		buf_add_str(to, "<p class=\"note\">There are no rows.</p>\n");
	else if (reads_downwards(report, &fields))
		add_downwards(to, report, &fields);
	else
		add_across(to, report, &fields, shown);
	if (fields.left_out > 0)
		buf_printf(to, "<p class=\"note\">Columns left out: the last %zu.</p>\n",
			   fields.left_out);
	buf_add_str(to, "</section>\n");
}
