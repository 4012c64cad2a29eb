#include "common/compare/feed.h"

#include "common/base/text.h"

enum { PREVIEW_ROWS = 10000, PREVIEW_BYTES = 16 << 20 };

/*
 * Result rows may have lost their `message` to cut(1), or had it moved. Their status must still
 * count: as a key, it would let a crash pass for a new case.
 */
static size_t find_stray_status(const struct tsv_reader *in)
{
	size_t column = result_find_status(in);
	enum status status;

	return status_parse(tsv_cell(in, column), &status) ? column : NOT_FOUND;
}

static bool read_row(struct feed *feed, struct feed_row *row)
{
	struct tsv_reader *in = feed->in;

	feed->ended = feed->ended || !tsv_next(in);
	if (feed->ended)
		return false;
	if (feed->preview.len == 0 && !feed->has_labels)
		feed->status_column = find_stray_status(in);
	*row = (struct feed_row){
		.header = &in->header,
		.cells = in->cells,
		.status = result_require_status(in, feed->status_column),
		.file = in->input->name,
		.file_number = (uint32_t)in->file_number,
		.line = in->input->line,
		.is_open = in->input->window.at[-1] != '\n',
	};
	return true;
}

/* Adds a copy of the row to the preview, and returns its size. */
static size_t keep_row(struct feed *feed, struct feed_row row)
{
	size_t width = feed->in->header.width;
	size_t size = width * sizeof *row.cells;

	row.cells = tsv_keep_cells(feed->in, width, &feed->arena);
	for (size_t column = 0; column < width; column++)
		size += row.cells[column].len;
	row.file = arena_copy(&feed->arena, view_of(row.file)).at;
	ARRAY_PUSH(feed->preview, row);
	return size;
}

struct feed feed_open(struct tsv_reader *in)
{
	struct feed feed = { .in = in, .status_column = header_find_status(&in->header) };
	struct feed_row row;
	size_t size = 0;

	feed.has_labels = feed.status_column != NOT_FOUND;
	while (feed.preview.len < PREVIEW_ROWS && size < PREVIEW_BYTES && read_row(&feed, &row))
		size += keep_row(&feed, row);
	return feed;
}

bool feed_next(struct feed *feed, struct feed_row *row)
{
	if (feed->replayed == feed->preview.len)
		return read_row(feed, row);
	*row = feed->preview.at[feed->replayed++];
	return true;
}

/* Two files are two sets of processes, even if both count their iterations from 1. */
uint32_t feed_number_run(const struct feed_row *row, const column_list *labels, struct intern *runs,
			 struct buf *scratch)
{
	buf_set(scratch, KEY_OF(row->file_number));
	key_add(scratch, row->cells, labels);
	return (uint32_t)intern_add(runs, buf_view(scratch));
}

void feed_refuse(const struct feed_row *row, size_t column, const char *why)
{
	die("%s:%ju: %s: %s %s", row->file, (uintmax_t)row->line,
	    header_name(row->header, column).at, quoted(row->cells[column]), why);
}

void feed_close(struct feed *feed)
{
	tsv_close(feed->in);
	free(feed->preview.at);
	arena_free(&feed->arena);
}
