#include "cmd/html-emit/rows.h"

#include <math.h>

#include "cmd/html-emit/page.h"
#include "common/base/text.h"
#include "common/report/markup.h"

enum {
	MAX_SHORT_BYTES = 64,   /* a longer text may wrap */
	MAX_OPEN_BYTES = 240,   /* a longer text, such as a log, is folded */
	SUMMARY_BYTES = 40,     /* of a folded text */
	MAX_CELL_BYTES = 65536, /* a longer text is cut */
};

void add_preformatted(struct buf *to, struct view text)
{
	buf_add_str(to, "<pre>");
	markup_add(to, utf8_first(text, MAX_CELL_BYTES));
	buf_add_str(to, text.len > MAX_CELL_BYTES ? "…</pre>" : "</pre>");
}

static void add_text_cell(struct buf *to, struct view text)
{
	if (text.len > MAX_OPEN_BYTES || view_find(text, "\n")) {
		buf_printf(to, "<td><details><summary>%s</summary>", escaped(text, SUMMARY_BYTES));
		add_preformatted(to, text);
		buf_add_str(to, "</details>");
	} else {
		buf_add_str(to, text.len > MAX_SHORT_BYTES ? "<td class=\"long\">" : "<td>");
		markup_add(to, text);
	}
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
		listing_start_number(to, "", field_value(report, field, entry));
		markup_add(to, text);
	} else {
		add_text_cell(to, text);
	}
	buf_add_str(to, "</td>");
	buf_free(&scratch);
}

struct ranked {
	double value;
	size_t place;
};

static int by_value(const void *left, const void *right)
{
	double a = ((const struct ranked *)left)->value, b = ((const struct ranked *)right)->value;

	return ORDER(a, b);
}

/* Marks the rows that come first when the page sorts by a column of numbers, either way. */
static void mark_extremes(bool *is_extreme, const struct report *report,
			  const struct fields *fields, struct entry_run rows)
{
	struct ranked *ranked = allocate(rows.len, sizeof *ranked);
	size_t each_end = MAX_WAITING_ROWS / 2 / fields->len;

	FOR_EACH (field, *fields) {
		size_t count = 0;

		for (size_t i = 0; i < rows.len && field_is_numeric(field); i++) {
			ranked[count] =
				(struct ranked){ field_value(report, *field, &rows.at[i]), i };
			count += isnan(ranked[count].value) ? 0 : 1;
		}
		qsort(ranked, count, sizeof *ranked, by_value);
		for (size_t i = 0; i < MIN(each_end, count); i++)
			is_extreme[ranked[i].place] = is_extreme[ranked[count - 1 - i].place] =
				true;
	}
	free(ranked);
}

/* The places of the rows that the page has room for: the first, and the extremes among the rest. */
static size_t *choose_rows(const struct report *report, const struct fields *fields,
			   struct entry_run rows, struct listing *listing)
{
	size_t room = MIN(rows.len, listing->shown + MAX_WAITING_ROWS),
	       *places = allocate(room, sizeof *places), spare = room, count = 0;
	bool *is_extreme = allocate(rows.len, sizeof *is_extreme);

	listing->has_extremes = room < rows.len && !listing->has_data && fields->len > 0;
	if (listing->has_extremes)
		mark_extremes(is_extreme, report, fields, rows);
	for (size_t i = 0; i < rows.len; i++)
		spare -= is_extreme[i];
	for (size_t i = 0; i < rows.len; i++) {
		if (!is_extreme[i] && spare == 0)
			continue;
		spare -= !is_extreme[i];
		places[count++] = i;
	}
	free(is_extreme);
	return places;
}

static void add_across(struct buf *to, const struct report *report, const struct fields *fields,
		       struct entry_run rows, struct listing listing)
{
	size_t *places = choose_rows(report, fields, rows, &listing);

	listing.class = "scroll";
	listing.total = rows.len;
	listing_start(to, &listing);
	FOR_EACH (field, *fields)
		listing_add_heading(to, field->title,
				    field_is_numeric(field) ? "class=\"number\"" : "");
	while (listing_next(to, &listing)) {
		const struct entry *entry = &rows.at[places[listing.row]];

		buf_printf(to, "<tr class=\"%s\">", tone_class(entry->tone));
		for (size_t i = 0; i < fields->len; i++)
			add_cell(to, report, fields->at[i], entry);
		buf_add_str(to, "</tr>\n");
	}
	free(places);
}

static void add_downwards(struct buf *to, const struct report *report, const struct fields *fields)
{
	const struct entry *entry = report->entries.at;

	buf_printf(to, "<section><div class=\"scroll\"><table class=\"list %s\">\n",
		   tone_class(entry->tone));
	FOR_EACH (field, *fields) {
		buf_printf(to, "<tr><th>%s</th>", escaped_name(field->title));
		add_cell(to, report, *field, entry);
		buf_add_str(to, "</tr>\n");
	}
	buf_add_str(to, "</table></div></section>\n");
}

struct fields used_fields(const struct report *report, struct entry_run rows)
{
	struct fields all = fields_of(report), used = { .left_out = all.left_out };

	for (size_t i = 0; i < all.len; i++)
		if (field_is_used(report, all.at[i], rows))
			used.at[used.len++] = all.at[i];
	return used;
}

void rows_add(struct buf *to, const struct report *report, const struct fields *fields,
	      struct entry_run rows, struct listing listing)
{
	if (rows.len == 0)
		buf_add_str(to, "<p class=\"note\">There are no rows.</p>\n");
	else if (reads_downwards(report, fields) && !listing.has_data)
		add_downwards(to, report, fields);
	else
		add_across(to, report, fields, rows, listing);
	if (fields->left_out > 0)
		buf_printf(to, "<p class=\"note\">Columns left out: %zu.</p>\n", fields->left_out);
}
