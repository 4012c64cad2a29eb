#include "common/report/field.h"

#include "common/base/text.h"

#include <math.h>

enum { MAX_LONE_ROW_FIELDS = 8 };

static void add_field(struct fields *fields, const struct report *report, struct field field)
{
	const struct sheet *sheet = &report->sheet;

	if (field.column == NOT_FOUND || !sheet->facts[field.column].has_cells)
		return;
	if (fields->len < MAX_FIELDS)
		fields->at[fields->len++] = field;
	else
		fields->left_out++;
}

struct field field_of_column(const struct report *report, size_t column)
{
	struct field field = { header_name(report->sheet.header, column), FIELD_TEXT, column };
	struct survey seen = report->sheet.facts[column].seen;
	struct view stated =
		report->sheet.rows > 0 ? sheet_cell(&report->sheet, 0, report->traits) : VIEW("");

	if (column == report->status)
		field.kind = FIELD_OUTCOME;
	else if (report->kind == REPORT_COMPARISON && column == report->change.metric)
		field.kind = FIELD_METRIC;
	else if (column > report->status && view_is_one_of(field.title, "stdout stderr dump"))
		field.kind = FIELD_LOG;
	else if (schema_role(report->sheet.header, column, stated, seen) == ROLE_METRIC &&
		 !seen.has_words)
		field.kind = FIELD_NUMBER;
	return field;
}

bool is_common_label(const struct report *report, size_t column)
{
	const struct column_facts *facts = &report->sheet.facts[column];

	/* A label after the metric, such as the commit of a change, is part of the news. */
	return report->kind == REPORT_COMPARISON && report->entries.len > 1 &&
	       column < MIN(report->status, report->change.metric) && facts->has_cells &&
	       !facts->varies;
}

static void add_change_fields(struct fields *fields, const struct report *report)
{
	const struct comparison_columns *at = &report->change;
	const struct field change[] = {
		{ VIEW("verdict"), FIELD_OUTCOME, at->verdict },
		{ report->sides[0], FIELD_MEASURE, at->base },
		{ report->sides[1], FIELD_MEASURE, at->cand },
		{ VIEW("change"), FIELD_CHANGE, at->verdict },
		{ VIEW("95% interval"), FIELD_INTERVAL, at->ci_lo },
		{ VIEW("threshold"), FIELD_MARGIN, at->margin },
		{ VIEW("p"), FIELD_CHANCE, at->p },
		{ VIEW("samples"), FIELD_SAMPLES,
		  at->rounds == NOT_FOUND ? at->n_base : NOT_FOUND },
		{ VIEW("rounds"), FIELD_ROUNDS, at->rounds },
		{ VIEW("last before"), FIELD_TEXT,
		  header_find_measure(report->sheet.header, "last_before") },
		{ VIEW("first after"), FIELD_TEXT,
		  header_find_measure(report->sheet.header, "first_after") },
		{ VIEW("note"), FIELD_NOTE, at->verdict },
		{ VIEW("stderr"), FIELD_LOG, report->errors },
	};

	for (size_t i = 0; i < LENGTH_OF(change); i++)
		add_field(fields, report, change[i]);
}

struct fields fields_of(const struct report *report)
{
	struct fields fields = { 0 };
	bool compares = report->kind == REPORT_COMPARISON;
	size_t end = compares ? report->status : report->sheet.header->width;

	if (report->files.count > 1) {
		bool is_taken = header_find(report->sheet.header, VIEW("file")) != NOT_FOUND;

		fields.at[fields.len++] = (struct field){ is_taken ? VIEW("input") : VIEW("file"),
							  FIELD_FILE, NOT_FOUND };
	}
	for (size_t column = 0; column < end; column++)
		if (column != report->traits && !is_common_label(report, column))
			add_field(&fields, report, field_of_column(report, column));
	if (compares)
		add_change_fields(&fields, report);
	return fields;
}

size_t fields_find(const struct fields *fields, size_t column)
{
	for (size_t i = 0; i < fields->len && column != NOT_FOUND; i++)
		if (fields->at[i].column == column)
			return i;
	return NOT_FOUND;
}

bool reads_downwards(const struct report *report, const struct fields *fields)
{
	return report->sheet.rows == 1 && report->kind != REPORT_COMPARISON &&
	       fields->len > MAX_LONE_ROW_FIELDS;
}

static void add_change(struct buf *to, const struct report *report, const struct entry *entry)
{
	const struct comparison_columns *at = &report->change;

	if (entry->section == VERDICT_FAILED)
		return;
	buf_add_str(to, readable_change(entry_number(report, entry, at->pct).real));
	if (to->len > 0 || entry_cell(report, entry, at->base).len == 0 ||
	    entry_cell(report, entry, at->cand).len == 0)
		return;
	add_readable(to, entry_number(report, entry, at->base), entry->unit);
	buf_add_str(to, " → ");
	add_readable(to, entry_number(report, entry, at->cand), entry->unit);
}

/* The figures of a failure that stands for several metrics are those of only the first. */
static bool is_blanked(struct field field, const struct entry *entry)
{
	return entry->repeats > 0 && field_is_numeric(&field) && field.kind != FIELD_ROUNDS;
}

struct view field_text(struct buf *text, const struct report *report, struct field field,
		       const struct entry *entry)
{
	const struct comparison_columns *at = &report->change;
	struct view cell = entry_cell(report, entry, field.column);

	text->len = 0;
	if (is_blanked(field, entry))
		return buf_view(text);
	switch (field.kind) {
	case FIELD_FILE:
		buf_add(text, intern_key(&report->files, entry->file));
		break;
	case FIELD_METRIC:
		if (entry->repeats > 0)
			buf_printf(text, "%zu metrics", entry->repeats + 1);
		else
			buf_add(text, cell);
		break;
	case FIELD_TEXT:
	case FIELD_LOG:
	case FIELD_ROUNDS:
	case FIELD_OUTCOME:
		buf_add(text, report->is_history ? short_hash(cell) : cell);
		break;
	case FIELD_NOTE:
		buf_add(text, intern_key(&report->notes, entry->note));
		break;
	case FIELD_NUMBER:
	case FIELD_CHANCE:
		add_readable_cell(
			text, cell,
			schema_traits(field.title, entry_cell(report, entry, report->traits)).unit);
		break;
	case FIELD_MEASURE:
		add_readable(text, entry_number(report, entry, field.column), entry->unit);
		break;
	case FIELD_CHANGE:
		add_change(text, report, entry);
		break;
	case FIELD_INTERVAL:
		buf_add_str(text, readable_change(entry_number(report, entry, at->ci_lo).real));
		buf_add_str(buf_separate(text, " to "),
			    readable_change(entry_number(report, entry, at->ci_hi).real));
		break;
	case FIELD_MARGIN:
		buf_add_str(text, cell.len > 0 ? "±" : "");
		add_readable(text, entry_number(report, entry, field.column), UNIT_PCT);
		break;
	case FIELD_SAMPLES:
		buf_add(text, cell);
		if (!view_equal(cell, entry_cell(report, entry, at->n_cand)))
			buf_add_part(text, " vs ", entry_cell(report, entry, at->n_cand));
		break;
	}
	return buf_view(text);
}

bool field_is_used(const struct report *report, struct field field, struct entry_run rows)
{
	struct buf text = { 0 };
	bool is_used = false;

	for (size_t i = 0; i < rows.len && !is_used; i++)
		is_used = field_text(&text, report, field, &rows.at[i]).len > 0;
	buf_free(&text);
	return is_used;
}

double field_value(const struct report *report, struct field field, const struct entry *entry)
{
	if (field.kind == FIELD_CHANGE)
		return entry_change(report, entry);
	return is_blanked(field, entry) ? NAN : entry_number(report, entry, field.column).real;
}
