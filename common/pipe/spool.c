#include "common/pipe/spool.h"

#define SPOOL_NAME "temporary file"

/* A number is written seven bits at a time, lowest first. */
enum { MORE = 0x80, LONGEST_NUMBER = 10 };

struct spool spool_open(void)
{
	struct spool spool = { .writer = { .fd = open_temporary(), .name = SPOOL_NAME } };

	/* An input knows compressed files by their first bytes, so those are not left to chance. */
	spool_put_number(&spool, 0);
	return spool;
}

void spool_put_number(struct spool *spool, uint64_t number)
{
	char *to = buf_room(&spool->writer.buf, LONGEST_NUMBER);

	for (; number >= MORE; number >>= 7)
		*to++ = (char)(number | MORE);
	*to++ = (char)number;
	buf_written(&spool->writer.buf, to);
	output_commit(&spool->writer);
}

void spool_put_cell(struct spool *spool, struct view cell)
{
	spool_put_number(spool, cell.len);
	buf_add(&spool->writer.buf, cell);
	output_commit(&spool->writer);
}

void spool_rewind(struct spool *spool)
{
	output_flush(&spool->writer);
	buf_free(&spool->writer.buf);
	spool->reader = input_from_fd(rewound(spool->writer.fd), SPOOL_NAME);
	spool_take_number(spool);
}

static struct view take(struct spool *spool, size_t size)
{
	struct view bytes = view_first(input_peek(spool->reader, size), size);

	if (bytes.len < size)
		die(SPOOL_NAME ": it ends early");
	input_skip(spool->reader, size);
	return bytes;
}

bool spool_has_more(struct spool *spool)
{
	return input_peek(spool->reader, 1).len > 0;
}

uint64_t spool_take_number(struct spool *spool)
{
	uint64_t number = 0, byte = MORE;

	for (unsigned shift = 0; byte & MORE; shift += 7) {
		byte = (unsigned char)take(spool, 1).at[0];
		number |= (byte & ~(uint64_t)MORE) << shift;
	}
	return number;
}

struct view spool_take_cell(struct spool *spool)
{
	return take(spool, spool_take_number(spool));
}

void spool_close(struct spool *spool)
{
	input_close(spool->reader);
}
