#include "cmd/job-gate/samples.h"

struct kept_row {
	struct view *cells;
	size_t len;
};

void samples_put(struct samples *samples, struct view name, bool is_label, struct view cell)
{
	size_t column = header_find(&samples->names, name);

	if (column == NOT_FOUND) {
		column_list *list = is_label ? &samples->labels : &samples->others;

		column = header_add(&samples->names, name);
		ARRAY_PUSH(*list, column);
		ARRAY_PUSH(samples->row, VIEW(""));
	}
	if (samples->path && cell.len > 0)
		samples->row.at[column] = arena_copy(&samples->arena, cell);
}

struct samples samples_open(const char *path, const struct header *jobs, size_t labels)
{
	struct samples samples = { .path = path, .out.output = path ? output_create(path) : NULL };

	for (size_t i = 0; i < labels; i++)
		samples_put(&samples, header_name(jobs, i), true, VIEW(""));
	samples_put(&samples, VIEW("status"), false, VIEW(""));
	samples_put(&samples, VIEW("message"), false, VIEW(""));
	return samples;
}

void samples_end_row(struct samples *samples)
{
	if (!samples->path)
		return;

	size_t size = samples->row.len * sizeof *samples->row.at;
	struct kept_row row = { arena_allocate(&samples->arena, size), samples->row.len };

	memcpy(row.cells, samples->row.at, size);
	memset(samples->row.at, 0, size);
	ARRAY_PUSH(samples->rows, row);
}

static size_t column_at(const struct samples *samples, size_t place)
{
	size_t labels = samples->labels.len;

	return place < labels ? samples->labels.at[place] : samples->others.at[place - labels];
}

static void start_file(struct samples *samples)
{
	struct output *file = output_create(samples->path);
	struct header header = { 0 };

	output_close(samples->out.output);
	for (size_t place = 0; place < samples->names.width; place++)
		header_add(&header, header_name(&samples->names, column_at(samples, place)));
	samples->out = tsv_start(file, &header);
	samples->written = 0;
	header_free(&header);
}

void samples_flush(struct samples *samples)
{
	if (samples->written == samples->rows.len)
		return;
	if (samples->out.width < samples->names.width)
		start_file(samples);
	for (; samples->written < samples->rows.len; samples->written++) {
		struct kept_row row = samples->rows.at[samples->written];

		for (size_t place = 0; place < samples->out.width; place++) {
			size_t column = column_at(samples, place);

			tsv_put(&samples->out, column < row.len ? row.cells[column] : VIEW(""));
		}
		tsv_end_row(&samples->out);
	}
	output_flush(samples->out.output);
}

void samples_close(struct samples *samples)
{
	if (!samples->path)
		return;
	if (samples->out.width == 0)
		start_file(samples);
	output_close(samples->out.output);
}
