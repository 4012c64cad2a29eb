#include "cmd/stack-symbolize/spool.h"

#include <unistd.h>

#define SPOOL_NAME "a temporary file"

enum { MOMENT, TIME_MS, PERIOD, PID, TID, CPU, EVENT, DETAIL, ADDRESSES };

void spool_open(struct spool *spool)
{
	struct header header = { 0 };

	*spool = (struct spool){ .file = { .fd = open_temporary(), .name = SPOOL_NAME } };
	header_add_words(&header, "moment time_ms period pid tid cpu event detail addresses");
	spool->writer = tsv_start(&spool->file, &header);
	header_free(&header);
}

void spool_add(struct spool *spool, const struct sample *sample)
{
	struct tsv_writer *out = &spool->writer;

	tsv_put_uint(out, sample->moment);
	tsv_put_fixed(out, sample->time_ms, 6);
	tsv_put_uint(out, sample->period);
	tsv_put(out, sample->pid);
	tsv_put(out, sample->tid);
	tsv_put(out, sample->cpu);
	tsv_put(out, sample->event);
	tsv_put(out, sample->detail);
	tsv_put(out, sample->addresses);
	tsv_end_row(out);
}

void spool_rewind(struct spool *spool)
{
	output_flush(&spool->file);
	buf_free(&spool->file.buf);
	if (lseek(spool->file.fd, 0, SEEK_SET) != 0)
		die_errno(SPOOL_NAME);
	spool->input = input_from_fd(spool->file.fd, SPOOL_NAME);
	spool->reader = tsv_open_input(spool->input);
}

bool spool_next(struct spool *spool, struct sample *sample)
{
	struct tsv_reader *in = spool->reader;

	if (!tsv_next(in))
		return false;
	tsv_uint(in, MOMENT, &sample->moment);
	tsv_real(in, TIME_MS, &sample->time_ms);
	tsv_uint(in, PERIOD, &sample->period);
	sample->pid = tsv_cell(in, PID);
	sample->tid = tsv_cell(in, TID);
	sample->cpu = tsv_cell(in, CPU);
	sample->event = tsv_cell(in, EVENT);
	sample->detail = tsv_cell(in, DETAIL);
	sample->addresses = tsv_cell(in, ADDRESSES);
	return true;
}

void spool_close(struct spool *spool)
{
	tsv_close(spool->reader);
	input_close(spool->input);
}
