#include "cmd/junit-emit/describe.h"

#include "cmd/junit-emit/shorten.h"
#include "common/base/text.h"
#include "common/compare/comparison.h"

/* These get a section each in a failure's text, in this order. */
static const char *const section_names[] = { "dump", "stderr", "stdout" };

enum { MAX_CELL = 66000 }; /* all that the launcher keeps of a log */

struct describer {
	const struct tsv_reader *in;
	size_t status_column, message_column, seed_column, wall_column, traits_column;
	bool compares;
	struct comparison_columns change; /* if it compares */
	size_t sections[LENGTH_OF(section_names)];
	struct buf name, message, text, cell;
};

struct describer *describer_for(const struct tsv_reader *in)
{
	size_t status_column = tsv_require(in, "status");
	struct describer *describer = allocate(1, sizeof *describer);

	describer->in = in;
	describer->status_column = status_column;
	describer->seed_column = tsv_find(in, "seed");
	describer->wall_column = tsv_find(in, "wall_s");
	describer->message_column = result_find_message(in, status_column);
	describer->traits_column = schema_find_traits(&in->header);
	describer->compares = is_comparison(&in->header);
	if (describer->compares)
		describer->change = comparison_find(&in->header);
	for (size_t i = 0; i < LENGTH_OF(section_names); i++)
		describer->sections[i] = tsv_find(in, section_names[i]);
	return describer;
}

/* The seed is new in every run, and a name that held it would have no history. */
static void add_name(const struct describer *describer, struct buf *to)
{
	const struct tsv_reader *in = describer->in;

	for (size_t column = 0; column < describer->status_column; column++) {
		struct view label = header_name(&in->header, column);

		if (column == describer->seed_column || tsv_cell(in, column).len == 0)
			continue;
		buf_separate(to, " / ");
		if (is_sample_label(label))
			buf_printf(to, "%s ", label.at);
		buf_add(to, tsv_cell(in, column));
	}
}

/* A comparison's message says its figures in words; the verdict goes before them. */
static void add_message(const struct describer *describer, enum status status, struct buf *to)
{
	struct view message = tsv_cell(describer->in, describer->message_column);

	if (describer->compares) {
		struct comparison row = comparison_read(describer->in, &describer->change);

		buf_add_str(to, verdict_name(row.figures.verdict));
	}
	buf_add_part(to, ": ", message);
	if (to->len == 0)
		buf_add_str(to, status_name(status));
}

/* Shortens each cell by itself, so that a flood on stdout cannot crowd out the dump. */
static void add_cell(struct describer *describer, size_t column, struct buf *to)
{
	describer->cell.len = 0;
	text_add_printable(&describer->cell, tsv_cell(describer->in, column));
	buf_add(to, (struct view){ describer->cell.at,
				   shorten(describer->cell.at, describer->cell.len, MAX_CELL) });
}

static bool is_listed(const struct describer *describer, size_t column)
{
	for (size_t i = 0; i < LENGTH_OF(section_names); i++)
		if (column == describer->sections[i])
			return false;
	/* The message ends in the note, and only a page has room for the pairs. */
	if (describer->compares &&
	    (column == describer->change.note || column == describer->change.pairs))
		return false;
	if (column == describer->message_column || column == describer->traits_column)
		return false;
	return column > describer->status_column || column == describer->seed_column;
}

static void add_details(struct describer *describer, struct buf *to)
{
	const struct tsv_reader *in = describer->in;

	buf_add_str(to, "\n\n");
	for (size_t column = 0; column < in->header.width; column++) {
		if (is_listed(describer, column) && tsv_cell(in, column).len > 0) {
			buf_printf(to, "%s: ", header_name(&in->header, column).at);
			add_cell(describer, column, to);
			buf_add_char(to, '\n');
		}
	}
	for (size_t i = 0; i < LENGTH_OF(section_names); i++) {
		if (tsv_cell(in, describer->sections[i]).len > 0) {
			buf_printf(to, "\n--- %s ---\n", section_names[i]);
			add_cell(describer, describer->sections[i], to);
			if (!view_ends_with(buf_view(to), "\n"))
				buf_add_char(to, '\n');
		}
	}
}

struct description describe_row(struct describer *describer)
{
	enum status status = result_require_status(describer->in, describer->status_column);
	struct description row = { .status = status };

	describer->name.len = describer->message.len = describer->text.len = 0;
	add_name(describer, &describer->name);
	add_message(describer, status, &describer->message);
	if (status == STATUS_PASS)
		describer->message.len = 0;
	/* The text starts with the message again, since GitLab shows nothing but the text. */
	buf_add(&describer->text, buf_view(&describer->message));
	if (status_is_bad(status))
		add_details(describer, &describer->text);
	tsv_real(describer->in, describer->wall_column, &row.seconds);
	row.name = buf_view(&describer->name);
	row.message = buf_view(&describer->message);
	row.text = buf_view(&describer->text);
	return row;
}
