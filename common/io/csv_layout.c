#include "common/io/csv_layout.h"

#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/csv_records.h"

enum { SAMPLE_LINES = 50, SAMPLE_BYTES = 1 << 20 };

static const char SEPARATORS[] = ",;\t|";

struct row_shape {
	size_t width, filled, last_filled, numbers;
	bool is_comment, after_gap, spaced;
};

/* The first lines as they read with one separator. */
struct trial {
	struct row_shape rows[SAMPLE_LINES];
	size_t count;
};

static struct view peek_sample(struct input *in)
{
	size_t len = 0;

	for (size_t lines = 0; lines < SAMPLE_LINES && len < SAMPLE_BYTES; len++) {
		if (input_peek(in, len + 1).len == len)
			break;
		lines += in->window.at[len] == '\n';
	}
	return view_first(in->window, len);
}

static struct row_shape shape_of(const struct csv_records *records)
{
	struct row_shape row = {
		.width = records->width,
		.is_comment = view_starts_with(records->cells.at[0], "#"),
		.after_gap = records->after_gap,
		.spaced = records->cells.len > 1,
	};

	for (size_t i = 0; i < records->cells.len; i++) {
		struct view cell = records->cells.at[i];
		double number;

		if (i > 0 && !view_starts_with(cell, " "))
			row.spaced = false;
		if (view_trim(cell).len == 0)
			continue;
		row.filled++;
		row.last_filled = i + 1;
		row.numbers += parse_real(cell, &number);
	}
	return row;
}

/* A wrong separator can break the quoting, and then the trial ends there. */
static void read_sample(struct trial *trial, struct view sample, char separator)
{
	struct input *in = input_from_memory(sample, "sample");
	struct csv_records records;

	csv_records_start(&records, in, separator, false);
	records.is_above_rows = true;
	while (trial->count < SAMPLE_LINES && csv_records_next(&records))
		trial->rows[trial->count++] = shape_of(&records);
	csv_records_free(&records);
	input_close(in);
}

static size_t count_of_width(const struct trial *trial, size_t from, size_t width)
{
	size_t count = 0;

	for (size_t i = from; i < trial->count; i++)
		count += trial->rows[i].width == width;
	return count;
}

/* Whether a row has several names, and the width of most rows below it. */
static bool heads_a_table(const struct trial *trial, size_t place)
{
	const struct row_shape *row = &trial->rows[place];
	size_t below = trial->count - place - 1;

	return row->filled > 1 && 2 * count_of_width(trial, place + 1, row->width) > below;
}

/* "Results, March" can be as wide as the table, but its blank and an empty row give it away. */
static bool starts_with_prose(const struct trial *trial)
{
	const struct row_shape *title = &trial->rows[0], *header = &trial->rows[1];

	return trial->count > 2 && title->spaced && !header->spaced && header->after_gap &&
	       header->numbers == 0 && trial->rows[2].numbers > 0 && heads_a_table(trial, 1);
}

/*
 * Rows above the table are a title if each is one cell or a comment, or if an empty row sets them
 * apart. Otherwise the first row is a header that does not fit, which the reader will report.
 */
static size_t count_title_rows(const struct trial *trial)
{
	bool all_titles = true;

	if (starts_with_prose(trial))
		return 1;
	for (size_t i = 0; i < trial->count; i++) {
		const struct row_shape *row = &trial->rows[i];

		if (heads_a_table(trial, i) && (i == 0 || all_titles || row->after_gap)) {
			bool is_data = row->numbers >= (row->after_gap ? row->filled : 1);

			return is_data ? 0 : i;
		}
		all_titles &= row->filled == 1 || row->is_comment;
	}
	return 0;
}

/* Returns how many rows have the header's width; 0 if the separator splits nothing. */
static size_t try_separator(struct view sample, bool allow_title, struct csv_layout *layout)
{
	struct trial trial = { 0 };
	const struct row_shape *header;

	read_sample(&trial, sample, layout->separator);
	layout->title_rows = allow_title ? count_title_rows(&trial) : 0;
	header = &trial.rows[layout->title_rows];
	layout->spaced = header->spaced;
	for (size_t i = layout->title_rows; i < trial.count; i++)
		layout->width = MAX(layout->width, trial.rows[i].last_filled);
	return header->width > 1 ? count_of_width(&trial, layout->title_rows, header->width) : 0;
}

struct csv_layout csv_find_layout(struct input *in, char separator, bool allow_title)
{
	const char given[] = { separator, '\0' };
	struct view sample = peek_sample(in);
	struct csv_layout best = { 0 };
	size_t best_fit = 0;
	char rival = 0;

	for (const char *next = separator ? given : SEPARATORS; *next; next++) {
		struct csv_layout layout = { .separator = *next };
		size_t fit = try_separator(sample, allow_title, &layout);
		bool tied = fit > 0 && fit == best_fit;

		if (!best.separator || fit > best_fit || (tied && layout.width > best.width)) {
			best = layout;
			best_fit = fit;
			rival = 0;
		} else if (tied && layout.width == best.width) {
			rival = *next;
		}
	}
	if (rival)
		die("%s: the separator could be %s or %s; choose with csv-to-tsv --separator",
		    in->name, quoted((struct view){ &best.separator, 1 }),
		    quoted((struct view){ &rival, 1 }));
	return best;
}
