#include "common/pipe/tsv_writer.h"

#include "common/io/lines.h"

/* The letter that follows the backslash, for the bytes that need one. */
static const char escape_letters[256] = { ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\' };
static const char escaped_bytes[256] = { ['t'] = '\t', ['n'] = '\n', ['r'] = '\r', ['\\'] = '\\' };

/* The compiler turns the lanes into SSE2 or NEON. They take any low control byte for a line end. */
static bool may_need_escapes(struct view text)
{
	typedef uint8_t lanes __attribute__((vector_size(16)));
	lanes bytes, found = { 0 };
	uint64_t any[2] = { 0 };

	if (text.len < sizeof bytes) {
		for (size_t i = 0; i < text.len; i++)
			any[0] |= (unsigned char)escape_letters[(unsigned char)text.at[i]];
		return any[0];
	}
	for (size_t i = 0; i < text.len; i += sizeof bytes) {
		memcpy(&bytes, text.at + MIN(i, text.len - sizeof bytes), sizeof bytes);
		found |= (lanes)((bytes <= '\r') | (bytes == '\\'));
	}
	memcpy(any, &found, sizeof any);
	return any[0] | any[1];
}

void tsv_escape(struct buf *buf, struct view text)
{
	if (!may_need_escapes(text)) {
		buf_add(buf, text);
		return;
	}

	char *to = buf_room(buf, 2 * text.len);

	for (size_t i = 0; i < text.len; i++) {
		char letter = escape_letters[(unsigned char)text.at[i]];

		if (letter) {
			*to++ = '\\';
			*to++ = letter;
		} else {
			*to++ = text.at[i];
		}
	}
	buf_written(buf, to);
}

void tsv_unescape(struct buf *to, struct view cell)
{
	struct view plain;

	while (view_split(&cell, '\\', &plain)) {
		buf_add(to, plain);
		if (cell.len > 0 && escaped_bytes[(unsigned char)cell.at[0]]) {
			buf_add_char(to, escaped_bytes[(unsigned char)cell.at[0]]);
			cell = view_after(cell, 1);
		} else if (cell.at) {
			buf_add_char(to, '\\');
		}
	}
}

struct tsv_writer tsv_start(struct output *output, const struct header *header)
{
	struct tsv_writer out = { output, header->width, 0 };

	for (size_t i = 0; i < header->width; i++)
		tsv_put(&out, header_name(header, i));
	tsv_end_row(&out);
	return out;
}

struct tsv_writer tsv_stdout(const struct header *header)
{
	return tsv_start(&standard_output, header);
}

struct tsv_writer tsv_stdout_words(const char *names)
{
	struct header header = { 0 };
	struct tsv_writer out;

	header_add_words(&header, names);
	out = tsv_stdout(&header);
	header_free(&header);
	return out;
}

/* Every cell is followed by a tab; tsv_end_row turns the last into a line feed. */
static void end_cell(struct tsv_writer *out, char *end)
{
	*end = '\t';
	buf_written(&out->output->buf, end + 1);
	out->cells++;
}

static char *number_room(struct tsv_writer *out)
{
	return buf_room(&out->output->buf, NUMBER_ROOM + 1);
}

void tsv_put(struct tsv_writer *out, struct view text)
{
	tsv_escape(&out->output->buf, text);
	end_cell(out, buf_room(&out->output->buf, 1));
}

void tsv_put_str(struct tsv_writer *out, const char *text)
{
	tsv_put(out, view_of(text));
}

void tsv_put_all(struct tsv_writer *out, const struct view *cells, size_t count)
{
	for (size_t i = 0; i < count; i++)
		tsv_put(out, cells[i]);
}

void tsv_put_empty(struct tsv_writer *out, size_t count)
{
	while (count-- > 0)
		end_cell(out, buf_room(&out->output->buf, 1));
}

void tsv_put_uint(struct tsv_writer *out, uint64_t value)
{
	end_cell(out, format_uint(number_room(out), value));
}

void tsv_put_int(struct tsv_writer *out, int64_t value)
{
	end_cell(out, format_int(number_room(out), value));
}

void tsv_put_number(struct tsv_writer *out, struct number value)
{
	end_cell(out, format_number(number_room(out), value));
}

void tsv_put_real(struct tsv_writer *out, double value)
{
	end_cell(out, format_real(number_room(out), value, REAL_DIGITS));
}

void tsv_put_fixed(struct tsv_writer *out, double value, int decimals)
{
	end_cell(out, format_fixed(number_room(out), value, decimals));
}

void tsv_put_raw(struct tsv_writer *out, struct view cells, size_t count)
{
	struct buf *buf = &out->output->buf;

	if (count == 0)
		return;
	/* A cell that has moved to the first column must not read as a failure line. */
	if (out->cells == 0 && view_starts_with(cells, FAILURE_MARK))
		buf_add_char(buf, '\\');
	buf_add(buf, cells);
	end_cell(out, buf_room(buf, 1));
	out->cells += count - 1;
}

void tsv_end_row(struct tsv_writer *out)
{
	struct buf *buf = &out->output->buf;

	if (out->cells != out->width || out->cells == 0)
		die("internal error: a row of %zu cells under %zu columns", out->cells, out->width);
	buf->at[buf->len - 1] = '\n';
	out->cells = 0;
	output_commit(out->output);
}

void tsv_write_line(struct tsv_writer *out, struct view line)
{
	tsv_put_raw(out, line, out->width);
	tsv_end_row(out);
}
