#include "cmd/markdown-emit/grid.h"

#include "cmd/markdown-emit/text.h"

struct grid {
	struct buf *to;
	const struct report *report;
	struct entry_run rows;
	struct fields fields;
	struct buf text, shared_note;
};

/* If every row has the same note, keeps it and returns true. */
static bool take_shared_note(struct grid *grid, struct field field)
{
	struct view first = field_text(&grid->shared_note, grid->report, field, grid->rows.at);

	for (size_t i = 1; i < grid->rows.len; i++) {
		if (!view_equal(first,
				field_text(&grid->text, grid->report, field, &grid->rows.at[i]))) {
			grid->shared_note.len = 0;
			return false;
		}
	}
	return true;
}

static void choose_fields(struct grid *grid, const struct fields *fields)
{
	FOR_EACH (field, *fields) {
		if (field->kind == FIELD_NOTE && grid->fields.len > 0 &&
		    take_shared_note(grid, *field))
			continue;
		if (field_is_used(grid->report, *field, grid->rows))
			grid->fields.at[grid->fields.len++] = *field;
	}
}

static void add_cell(struct grid *grid, struct view text, bool is_bold)
{
	const char *emphasis = is_bold && text.len > 0 ? "**" : "";

	buf_printf(grid->to, "| %s", emphasis);
	markdown_add(grid->to, text, MAX_CELL_BYTES, IN_TABLE);
	buf_printf(grid->to, "%s ", emphasis);
}

static void add_value(struct grid *grid, struct field field, const struct entry *entry)
{
	add_cell(grid, field_text(&grid->text, grid->report, field, entry),
		 field.kind == FIELD_CHANGE && entry->section != VERDICT_SAME);
}

static void add_across(struct grid *grid, size_t limit)
{
	const struct fields *fields = &grid->fields;

	for (size_t i = 0; i < fields->len; i++)
		add_cell(grid, fields->at[i].title, false);
	buf_add_str(grid->to, "|\n");
	for (size_t i = 0; i < fields->len; i++)
		buf_add_str(grid->to, field_is_numeric(&fields->at[i]) ? "|--:" : "|:--");
	buf_add_str(grid->to, "|\n");
	for (size_t row = 0; row < grid->rows.len && grid->to->len <= limit; row++) {
		for (size_t i = 0; i < fields->len; i++)
			add_value(grid, fields->at[i], &grid->rows.at[row]);
		buf_add_str(grid->to, "|\n");
	}
}

static void add_downwards(struct grid *grid)
{
	buf_add_str(grid->to, "| column | value |\n|:--|--:|\n");
	for (size_t i = 0; i < grid->fields.len; i++) {
		add_cell(grid, grid->fields.at[i].title, false);
		add_value(grid, grid->fields.at[i], grid->rows.at);
		buf_add_str(grid->to, "|\n");
	}
}

void grid_add(struct buf *to, const struct report *report, const struct fields *fields,
	      struct entry_run rows, size_t limit)
{
	struct grid grid = { .to = to, .report = report, .rows = rows };

	choose_fields(&grid, fields);
	if (grid.fields.len > 0)
		buf_add_char(to, '\n');
	if (reads_downwards(report, &grid.fields))
		add_downwards(&grid);
	else if (grid.fields.len > 0)
		add_across(&grid, limit);
	if (grid.shared_note.len > 0) {
		buf_add_str(to, "\nNote: ");
		markdown_add(to, buf_view(&grid.shared_note), MAX_CELL_BYTES, IN_PROSE);
		buf_add_char(to, '\n');
	}
	buf_free(&grid.text);
	buf_free(&grid.shared_note);
}
