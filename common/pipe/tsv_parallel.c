#include "common/pipe/tsv_parallel.h"

#include "common/io/lines.h"
#include "common/io/parallel.h"

struct reading {
	struct tsv_reader *in;
	struct row_work work;
};

struct piece_reader {
	const struct reading *reading;
	struct tsv_reader *rows;
	void *worker;
};

static void *start(void *context)
{
	const struct reading *reading = context;
	struct piece_reader *reader = allocate(1, sizeof *reader);

	reader->reading = reading;
	reader->rows = tsv_open_piece(reading->in);
	reader->worker = reading->work.start(reading->work.context);
	return reader;
}

static bool take(void *worker)
{
	struct piece_reader *reader = worker;
	struct input *in = reader->reading->in->input;

	return take_lines(in, whole_lines(in), reader->rows->input);
}

static void read_rows(void *worker)
{
	struct piece_reader *reader = worker;

	reader->reading->work.work(reader->worker, reader->rows);
}

static void finish(void *worker)
{
	struct piece_reader *reader = worker;

	tsv_finish_piece(reader->reading->in, reader->rows);
	reader->reading->work.finish(reader->worker);
}

static void stop(void *worker)
{
	struct piece_reader *reader = worker;

	if (reader->reading->work.stop)
		reader->reading->work.stop(reader->worker);
	tsv_close(reader->rows);
	free(reader);
}

void tsv_read_in_pieces(struct tsv_reader *in, struct row_work work)
{
	struct reading reading = { in, work };

	do
		work_in_order(
			(struct ordered_work){ &reading, start, take, read_rows, finish, stop },
			threads_for(in->input));
	while (tsv_next_file(in));
}
