#include "cmd/tsv-each/spool.h"

#include <unistd.h>

#include "common/base/intern.h"

#define SPOOL_NAME "temporary file"

/* Wide enough for any count or length, as a line is at most INPUT_MAX_LINE. */
typedef uint32_t spooled_number;

struct spool spool_open(void)
{
	struct spool spool = { .writer = { .fd = open_temporary(), .name = SPOOL_NAME } };

	/* An input tells compressed files by their first bytes, which must not be left to chance.
	 */
	spool_put_number(&spool, 0);
	return spool;
}

void spool_put_number(struct spool *spool, size_t number)
{
	spooled_number narrow = (spooled_number)number;

	buf_add(&spool->writer.buf, KEY_OF(narrow));
}

void spool_put_cell(struct spool *spool, struct view cell)
{
	spool_put_number(spool, cell.len);
	buf_add(&spool->writer.buf, cell);
	output_commit(&spool->writer);
}

void spool_rewind(struct spool *spool)
{
	output_commit(&spool->writer);
	output_flush(&spool->writer);
	buf_free(&spool->writer.buf);
	if (lseek(spool->writer.fd, 0, SEEK_SET) < 0)
		die_errno(SPOOL_NAME);
	spool->reader = input_from_fd(spool->writer.fd, SPOOL_NAME);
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

size_t spool_take_number(struct spool *spool)
{
	spooled_number number;

	memcpy(&number, take(spool, sizeof number).at, sizeof number);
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
