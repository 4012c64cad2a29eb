#include "cmd/html-emit/gc_table.h"

#include "cmd/html-emit/page.h"
#include "cmd/html-emit/rows.h"
#include "common/report/markup.h"

static const char script[] = {
#include "cmd/html-emit/gcs.js.inc"
};

/* A page with more cells keeps only the columns that name a GC and those that are drawn. */
enum { MAX_CELLS = 1000000 };

static const struct {
	const char *column, *in_script;
} drawn[] = {
	{ "gc", "number" },
	{ "gen", "generation" },
	{ "type", "type" },
	{ "reason", "reason" },
	{ "start_ms", "start" },
	{ "pause_ms", "pause" },
	{ "heap_before_bytes", "before" },
	{ "heap_after_bytes", "after" },
};

static void add_if_absent(struct fields *fields, const struct report *report, size_t column)
{
	if (column != NOT_FOUND && fields_find(fields, column) == NOT_FOUND)
		fields->at[fields->len++] = field_of_column(report, column);
}

static struct fields choose_fields(const struct report *report, const struct gcs *gcs,
				   struct entry_run rows)
{
	struct fields all = used_fields(report, rows), few = { 0 };

	if (all.len * rows.len <= MAX_CELLS && all.left_out == 0)
		return all;
	for (size_t i = 0; i < MIN(all.len, MAX_FIELDS - LENGTH_OF(drawn)); i++)
		if (all.at[i].kind == FIELD_FILE || all.at[i].column < gcs->at.labels)
			few.at[few.len++] = all.at[i];
	for (size_t i = 0; i < LENGTH_OF(drawn); i++)
		add_if_absent(&few, report,
			      header_find(report->sheet.header, view_of(drawn[i].column)));
	few.left_out = MAX(all.len + all.left_out, few.len) - few.len;
	return few;
}

/* The type Data in gcs.js. */
static void add_data(struct buf *to, const struct report *report, const struct gcs *gcs,
		     const struct fields *fields, struct entry_run rows)
{
	struct buf text = { 0 };

	buf_add_str(to, "<script id=\"gcs\" type=\"application/json\">{");
	for (size_t i = 0; i < LENGTH_OF(drawn); i++) {
		size_t place = fields_find(
			fields, header_find(report->sheet.header, view_of(drawn[i].column)));

		buf_printf(to, "\"%s\":%d,", drawn[i].in_script,
			   place == NOT_FOUND ? -1 : (int)place);
	}
	buf_add_str(to, "\"units\":[");
	for (size_t i = 0; i < fields->len; i++)
		buf_printf(to, "%s\"%s\"", i > 0 ? "," : "",
			   unit_name(unit_of(fields->at[i].title)));
	buf_add_str(to, "],\"rows\":[");
	FOR_EACH (entry, rows) {
		buf_add_str(to, entry > rows.at ? ",\n[" : "\n[");
		FOR_EACH (field, *fields) {
			if (field_is_numeric(field))
				markup_add_json_number(to, field_value(report, *field, entry));
			else
				markup_add_json_text(to, field_text(&text, report, *field, entry),
						     MAX_NAME_BYTES);
			buf_add_char(to, ',');
		}
		buf_add_uint(to, gcs->run_of_row.at[entry->row]);
		buf_add_char(to, ']');
	}
	buf_add_str(to, "]}</script>\n");
}

void gc_table_add(struct buf *to, const struct report *report, const struct gcs *gcs,
		  struct entry_run rows, size_t shown)
{
	struct fields fields = choose_fields(report, gcs, rows);
	struct listing listing = { .id = "rows",
				   .heading = gcs->runs.len > 1 ? "GCs of all runs" : "GCs",
				   .shown = shown,
				   .has_data = gcs->finished > 0 };

	if (rows.len > 0)
		rows_add(to, report, &fields, rows, listing);
	if (listing.has_data)
		add_data(to, report, gcs, &fields, rows);
	page_finish(to, listing.has_data ? script : NULL);
}
