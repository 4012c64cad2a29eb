#include "common/io/csv_records.h"

#include "common/base/scan.h"

/* libcsv grows its buffer by a fixed step, and its own is 128 bytes. */
enum { LIBCSV_STEP = 256 << 10 };

static const unsigned char STRICT = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

static int never_blank(unsigned char byte)
{
	(void)byte;
	return false;
}

static int is_space(unsigned char byte)
{
	return byte == ' ';
}

static void *resize(void *bytes, size_t size)
{
	return reallocate(bytes, size, 1);
}

void csv_records_start(struct csv_records *records, struct input *in, char separator, bool trim)
{
	*records = (struct csv_records){ .input = in,
					 .lines_ended = in->line,
					 .first_line = in->line };
	csv_init(&records->parser, STRICT);
	csv_set_delim(&records->parser, (unsigned char)separator);
	csv_set_space_func(&records->parser, trim ? is_space : never_blank);
	csv_set_blk_size(&records->parser, LIBCSV_STEP);
	csv_set_realloc_func(&records->parser, resize);
	csv_set_free_func(&records->parser, free);
}

void csv_records_free(struct csv_records *records)
{
	csv_free(&records->parser);
	free(records->cells.at);
	buf_free(&records->text);
}

/* The text may yet move, so a cell gets its place when the record is whole. */
static void take_cell(void *bytes, size_t len, void *context)
{
	struct csv_records *records = context;

	if (++records->width > CSV_MAX_COLUMNS)
		return;

	char *end = mempcpy(buf_room(&records->text, len + 1), bytes, len);

	*end = ' ';
	buf_written(&records->text, end + 1);
	ARRAY_PUSH(records->cells, (struct view){ NULL, len });
}

static void end_record(int terminator, void *context)
{
	struct csv_records *records = context;
	const char *at = records->text.at;

	(void)terminator;
	for (size_t i = 0; i < records->cells.len; i++) {
		records->cells.at[i].at = at;
		at += records->cells.at[i].len + 1;
	}
	records->fed = 0;
}

/*
 * Lenient libcsv reads on past a closing quote that text follows, and can swallow whole rows.
 * So we are lenient for one byte at a time: a quote inside an unquoted cell, as in 5" disk.
 * Returns how many bytes were taken, which is all of them but for such text.
 */
static size_t feed(struct csv_records *records, struct view bytes)
{
	struct csv_parser *parser = &records->parser;
	size_t used = 0;

	for (;;) {
		used += csv_parse(parser, bytes.at + used, bytes.len - used, take_cell, end_record,
				  records);
		if (used == bytes.len || bytes.at[used] != '"')
			return used;
		csv_set_opts(parser, CSV_REPALL_NL);
		csv_parse(parser, bytes.at + used++, 1, take_cell, end_record, records);
		csv_set_opts(parser, STRICT);
	}
}

/* The window up to and with its first line end, or all of it. */
static struct view first_line(struct view window)
{
	for (size_t at = 0; at < window.len; at += SCAN_WIDTH) {
		uint32_t ends = scan_for(window.at + at, '\n') | scan_for(window.at + at, '\r');

		if (ends != 0)
			return view_first(window, at + (size_t)__builtin_ctz(ends) + 1);
	}
	return window;
}

static struct view peek(const struct csv_records *records, size_t want)
{
	return records->goes_on ? records->input->window : input_peek(records->input, want);
}

static void begin_record(struct csv_records *records)
{
	struct input *in = records->input;

	records->first_line = records->lines_ended + 1;
	records->width = records->cells.len = records->text.len = 0;
	records->has_quote = false;
	if (in->window.at[0] == FAILURE_MARK[0] &&
	    view_starts_with(peek(records, strlen(FAILURE_MARK)), FAILURE_MARK))
		records->fault = CSV_FAILURE_LINE;
}

/* A line at a time, so that libcsv stops after each record. */
static void feed_line(struct csv_records *records)
{
	struct view line = first_line(records->input->window);
	char last = line.at[line.len - 1];

	records->fed += line.len;
	records->has_quote = records->has_quote || memchr(line.at, '"', line.len);

	size_t used = feed(records, line);

	input_skip(records->input, used);
	records->lines_ended +=
		last == '\r' || (last == '\n' && !(records->after_cr && line.len == 1));
	records->after_cr = last == '\r';
	if (used < line.len)
		records->fault = CSV_TEXT_AFTER_QUOTE;
	else if (records->fed > INPUT_MAX_LINE)
		records->fault = CSV_LONG_ROW;
}

/* False if no record ends before the input does, or a fault. */
static bool read_record(struct csv_records *records)
{
	struct input *in = records->input;

	while (!records->fault && peek(records, 1).len > 0) {
		if (records->fed == 0 && records->after_cr && in->window.at[0] == '\n') {
			input_skip(in, 1);
			records->after_cr = false;
			continue;
		}
		if (records->fed == 0)
			begin_record(records);
		if (!records->fault)
			feed_line(records);
		if (records->fed == 0)
			return !records->fault;
	}
	if (records->fault || records->goes_on || records->fed == 0)
		return false;
	if (csv_fini(&records->parser, take_cell, end_record, records) != 0)
		records->fault = CSV_OPEN_QUOTE;
	records->fed = 0;
	return !records->fault;
}

static bool is_empty_row(const struct csv_records *records)
{
	return (!records->has_quote || records->is_above_rows) &&
	       records->width == records->cells.len &&
	       (records->text.len == 0 ||
		(records->text.at[0] <= ' ' && view_trim(buf_view(&records->text)).len == 0));
}

bool csv_records_next(struct csv_records *records)
{
	bool is_record;

	records->after_gap = false;
	while ((is_record = read_record(records)) && is_empty_row(records))
		records->after_gap = true;
	records->input->line = records->first_line;
	return is_record;
}
