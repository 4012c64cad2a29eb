/* The roll call of --jobs: which jobs have a result row, and which were lost. */
#pragma once

#include "common/stream/result.h"

struct roll;

/* Reads a table of jobs. */
struct roll *roll_read(const char *path);

/* Opens the results. A file that is missing or empty is a lost shard, not trouble. */
struct tsv_reader *roll_open_results(struct roll *roll, struct cli_words files);

/* Counts the current result row towards the job with its labels. */
void roll_mark(struct roll *roll, const struct tsv_reader *results);

/* Writes an error row for each job without a result. `labels` is the place of `status`. */
void roll_write_lost(struct roll *roll, struct tsv_writer *out, size_t labels, struct tally *tally);
