#include "common/pipe/tsv_parallel.h"

#include "common/io/lines.h"
#include "common/io/parallel.h"

struct piece_reader {
	struct tsv_reader *in;
	struct row_work work;
	struct tsv_reader *rows;
	struct tsv_writer out;
	void *worker;
};

static void start(void *worker, struct output *out)
{
	struct piece_reader *reader = worker;

	reader->rows = tsv_open_piece(reader->in);
	reader->out = (struct tsv_writer){ out, reader->work.width, 0 };
	reader->worker = duplicate(reader->work.model, reader->work.size);
	if (reader->work.start)
		reader->work.start(reader->worker);
}

static bool take(void *worker)
{
	struct piece_reader *reader = worker;
	struct input *in = reader->in->input;

	return take_lines(in, whole_lines(in), reader->rows->input);
}

static void read_rows(void *worker)
{
	struct piece_reader *reader = worker;

	reader->work.work(reader->worker, reader->rows, &reader->out);
}

static void finish(void *worker)
{
	struct piece_reader *reader = worker;

	tsv_finish_piece(reader->in, reader->rows);
	if (reader->work.finish)
		reader->work.finish(reader->worker);
}

static void stop(void *worker)
{
	struct piece_reader *reader = worker;

	if (reader->work.stop)
		reader->work.stop(reader->worker);
	tsv_close(reader->rows);
	free(reader->worker);
}

void tsv_read_in_pieces(struct tsv_reader *in, struct row_work work)
{
	struct piece_reader model = { in, .work = work };

	do
		work_in_order((struct ordered_work){ &model, sizeof model, start, take, read_rows,
						     finish, stop },
			      threads_for(in->input));
	while (tsv_next_file(in));
}
