/* Samples wait in a temporary file, since their frames' names come at the end of a trace. */
#pragma once

#include "common/pipe/tsv_reader.h"
#include "common/pipe/tsv_writer.h"

/* The views are good until the next event or sample is read. */
struct sample {
	uint64_t moment; /* the event's line number */
	double time_ms;
	uint64_t period;
	struct view pid, tid, cpu, event, detail;
	struct view addresses; /* a ';' list, root first */
};

/* Used in this order: open, add..., rewind, next..., close. */
struct spool {
	struct output file;
	struct tsv_writer writer;
	struct input *input;
	struct tsv_reader *reader;
};

void spool_open(struct spool *spool);
void spool_add(struct spool *spool, const struct sample *sample);
void spool_rewind(struct spool *spool);
bool spool_next(struct spool *spool, struct sample *sample);
void spool_close(struct spool *spool);
