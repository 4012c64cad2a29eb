/* Numbers and cells set aside in a temporary file, to be read back once in the same order. */
#pragma once

#include "common/io/input.h"
#include "common/io/output.h"

struct spool {
	struct output writer;
	struct input *reader;
};

struct spool spool_open(void);
void spool_put_number(struct spool *spool, uint64_t number);
void spool_put_cell(struct spool *spool, struct view cell);

/* Turns from writing to reading. */
void spool_rewind(struct spool *spool);
bool spool_has_more(struct spool *spool);
uint64_t spool_take_number(struct spool *spool);

/* Good until the next take. */
struct view spool_take_cell(struct spool *spool);

/* After spool_rewind. */
void spool_close(struct spool *spool);
