#include "common/io/csv_scanner.h"

#include "common/base/scan.h"
#include "common/base/text.h"
#include "common/io/lines.h"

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

void csv_scanner_start(struct csv_scanner *scanner, struct input *in, char separator, bool trim)
{
	*scanner = (struct csv_scanner){
		.input = in,
		.separator = separator,
		.most_cells = SIZE_MAX,
		.libcsv_only = trim,
		.lines_ended = in->line,
	};
	csv_init(&scanner->parser, STRICT);
	csv_set_delim(&scanner->parser, (unsigned char)separator);
	csv_set_space_func(&scanner->parser, trim ? is_space : never_blank);
	csv_set_blk_size(&scanner->parser, LIBCSV_STEP);
	csv_set_realloc_func(&scanner->parser, resize);
	csv_set_free_func(&scanner->parser, free);
}

void csv_scanner_free(struct csv_scanner *scanner)
{
	csv_free(&scanner->parser);
	free(scanner->cells.at);
	buf_free(&scanner->text);
}

/* Consumes bytes that hold no line end but, perhaps, their last. CRLF counts as one. */
static void consume(struct csv_scanner *scanner, size_t count)
{
	char last = scanner->input->window.at[count - 1];
	bool ends_crlf = last == '\n' && count == 1 && scanner->after_cr;

	if (last == '\r' || (last == '\n' && !ends_crlf))
		scanner->lines_ended++;
	scanner->after_cr = last == '\r';
	input_skip(scanner->input, count);
}

/* The bytes that TSV must escape, which include the line ends. */
static inline uint32_t scan_for_escapes(const char *bytes)
{
	return scan_for(bytes, '\n') | scan_for(bytes, '\r') | scan_for(bytes, '\t') |
	       scan_for(bytes, '\\');
}

/* Copies the cells without their quotes, which brings them one byte apart again. */
static void close_gaps(struct csv_scanner *scanner)
{
	scanner->text.len = 0;

	char *start = buf_room(&scanner->text, scanner->joined.len + 1), *end = start;

	for (size_t i = 0; i < scanner->cells.len; i++) {
		struct view *cell = &scanner->cells.at[i];

		cell->at = memcpy(end, cell->at, cell->len);
		end += cell->len;
		*end++ = ',';
	}
	scanner->joined = view_between(start, end - 1);
}

static bool end_plain_line(struct csv_scanner *scanner, const char *line_end, size_t cells)
{
	if ((*line_end != '\n' && *line_end != '\r') || cells > scanner->most_cells)
		return false;
	scanner->cells.len = cells;
	scanner->joined = view_between(scanner->input->window.at, line_end);
	consume(scanner, scanner->joined.len + 1);
	if (scanner->has_quote)
		close_gaps(scanner);
	return true;
}

/*
 * Takes the next line if it is wholly in the window and plain: it has nothing to escape, and
 * quotes only around whole cells.
 */
static bool split_plain_line(struct csv_scanner *scanner)
{
	const char *cell = scanner->input->window.at;
	const char *end = cell + scanner->input->window.len;
	const char separator = scanner->separator;
	size_t count = 0;
	size_t quotes = 0; /* in the current cell */

	for (const char *block = cell; block < end; block += SCAN_WIDTH) {
		uint32_t escapes = scan_for_escapes(block);
		uint32_t marks = scan_for(block, separator) | scan_for(block, '"') | escapes;

		ARRAY_RESERVE(scanner->cells, count + SCAN_WIDTH);
		for (; marks != 0; marks &= marks - 1) {
			int place = __builtin_ctz(marks);
			const char *mark = block + place;

			if (mark >= end || (quotes == 1 && escapes >> place & 1))
				return false;
			if (*mark == '"') {
				scanner->has_quote = true;
				quotes++;
			} else if (quotes == 0) {
				scanner->cells.at[count++] = view_between(cell, mark);
				cell = mark + 1;
			} else if (quotes == 2 && *cell == '"' && mark[-1] == '"') {
				scanner->cells.at[count++] = view_between(cell + 1, mark - 1);
				cell = mark + 1;
				quotes = 0;
			} else if (quotes > 1) {
				return false;
			}
			if (*mark != separator && *mark != '"')
				return end_plain_line(scanner, mark, count);
		}
	}
	return false;
}

/* The text may yet move, so a cell gets its place when the record is whole. */
static void take_cell(void *bytes, size_t len, void *context)
{
	struct csv_scanner *scanner = context;
	char *end = mempcpy(buf_room(&scanner->text, len + SCAN_WIDTH), bytes, len);

	if (scanner->cells.len == scanner->most_cells)
		die_at_line(scanner->input, "more than %zu columns", scanner->most_cells);
	*end = ',';
	buf_written(&scanner->text, end + 1);
	ARRAY_PUSH(scanner->cells, (struct view){ NULL, len });
}

/* Reads up to SCAN_WIDTH bytes past the text, for which take_cell has left room. */
static bool needs_escapes(struct view text)
{
	for (size_t at = 0; at < text.len; at += SCAN_WIDTH) {
		uint32_t marks = scan_for_escapes(text.at + at);

		if (marks != 0)
			return at + (size_t)__builtin_ctz(marks) < text.len;
	}
	return false;
}

static void end_record(int terminator, void *context)
{
	struct csv_scanner *scanner = context;
	struct view text = buf_view(&scanner->text);
	const char *at = text.at;

	(void)terminator;
	for (size_t i = 0; i < scanner->cells.len; i++) {
		scanner->cells.at[i].at = at;
		at += scanner->cells.at[i].len + 1;
	}
	if (text.len > 0 && !needs_escapes(text))
		scanner->joined = view_first(text, text.len - 1);
	scanner->record_ended = true;
}

/*
 * Lenient libcsv reads on past a closing quote that text follows, and can swallow whole rows.
 * So we are lenient for one byte at a time: a quote inside an unquoted cell, as in 5" disk.
 */
static void feed(struct csv_scanner *scanner, struct view bytes)
{
	struct csv_parser *parser = &scanner->parser;

	for (;;) {
		size_t used =
			csv_parse(parser, bytes.at, bytes.len, take_cell, end_record, scanner);

		bytes = view_after(bytes, used);
		if (bytes.len == 0)
			return;
		if (bytes.at[0] != '"')
			die_at_line(
				scanner->input,
				"%s follows a closing quote; inside quotes, write a quote twice",
				quoted(view_trim(bytes)));
		csv_set_opts(parser, CSV_REPALL_NL);
		csv_parse(parser, bytes.at, 1, take_cell, end_record, scanner);
		csv_set_opts(parser, STRICT);
		bytes = view_after(bytes, 1);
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

static void parse_record(struct csv_scanner *scanner)
{
	struct input *in = scanner->input;
	uint64_t start = input_offset(in);
	struct view line;

	if (in->window.at[0] == FAILURE_MARK[0] &&
	    view_starts_with(input_peek(in, strlen(FAILURE_MARK)), FAILURE_MARK))
		read_line(in, &line); /* which passes the failure on */

	scanner->cells.len = scanner->text.len = 0;
	scanner->joined = (struct view){ 0 };
	scanner->record_ended = false;
	while (!scanner->record_ended && input_peek(in, 1).len > 0) {
		line = first_line(in->window);
		if (input_offset(in) - start + line.len > INPUT_MAX_LINE)
			die_at_line(in, "a row is longer than %d MiB, or a quote is never closed",
				    INPUT_MAX_LINE >> 20);
		scanner->has_quote |= memchr(line.at, '"', line.len) != NULL;
		feed(scanner, line);
		consume(scanner, line.len);
	}
	if (!scanner->record_ended && csv_fini(&scanner->parser, take_cell, end_record, scanner))
		die_at_line(in, "a quote is never closed; was the file cut short?");
}

static bool is_empty_row(const struct csv_scanner *scanner)
{
	for (size_t i = 0; i < scanner->cells.len; i++) {
		struct view cell = scanner->cells.at[i];

		if (cell.len > 0 && (cell.at[0] > ' ' || view_trim(cell).len > 0))
			return false;
	}
	return !scanner->has_quote;
}

bool csv_scanner_next(struct csv_scanner *scanner)
{
	struct input *in = scanner->input;

	scanner->after_gap = false;
	while (input_peek(in, 1).len > 0) {
		if (scanner->after_cr && in->window.at[0] == '\n') {
			consume(scanner, 1);
			continue;
		}
		in->line = scanner->lines_ended + 1;
		scanner->has_quote = false;
		if (scanner->libcsv_only || !split_plain_line(scanner))
			parse_record(scanner);
		if (!is_empty_row(scanner))
			return true;
		scanner->after_gap = true;
	}
	return false;
}
