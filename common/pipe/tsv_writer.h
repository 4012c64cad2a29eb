/* Writing the stream of perfpipe-tsv(5): put each cell, then end the row. */
#pragma once

#include "common/base/number.h"
#include "common/io/output.h"
#include "common/pipe/header.h"

struct tsv_writer {
	struct output *output;
	size_t width;
	size_t cells; /* put so far in this row */
};

/* Each writes the header line. A writer holds nothing to free; cli_finish flushes stdout. */
struct tsv_writer tsv_start(struct output *output, const struct header *header);
struct tsv_writer tsv_stdout(const struct header *header);
struct tsv_writer tsv_stdout_words(const char *names);

void tsv_put(struct tsv_writer *out, struct view text);
void tsv_put_str(struct tsv_writer *out, const char *text);
void tsv_put_all(struct tsv_writer *out, const struct view *cells, size_t count);
void tsv_put_empty(struct tsv_writer *out, size_t count);
void tsv_put_uint(struct tsv_writer *out, uint64_t value);
void tsv_put_int(struct tsv_writer *out, int64_t value);
void tsv_put_number(struct tsv_writer *out, struct number value);

/* NAN, or any value that is not finite, gives an empty cell. */
void tsv_put_real(struct tsv_writer *out, double value);
void tsv_put_fixed(struct tsv_writer *out, double value, int decimals);

/* Puts `count` cells that are already escaped and joined by tabs, byte for byte. */
void tsv_put_raw(struct tsv_writer *out, struct view cells, size_t count);

/* Dies if the row has another width than the header. */
void tsv_end_row(struct tsv_writer *out);

/* Writes a whole escaped row, such as tsv_line gives. */
void tsv_write_line(struct tsv_writer *out, struct view line);

/* Adds a cell's escaped form, for rows and keys that are built ahead of time. */
void tsv_escape(struct buf *buf, struct view text);

/* Adds the text that an escaped cell stands for. */
void tsv_unescape(struct buf *to, struct view cell);
