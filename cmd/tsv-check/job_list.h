/* The jobs of --jobs: which jobs have a result row, and which were lost. */
#pragma once

#include "common/stream/result.h"

struct job_list;

/* Reads a table of jobs. */
struct job_list *job_list_read(const char *path);

/* Opens the results. A file that is missing or empty is a lost shard, not trouble. */
struct tsv_reader *job_list_open_results(struct job_list *list, struct cli_words files);

/* Counts the current result row towards the job with its labels. */
void job_list_mark(struct job_list *list, const struct tsv_reader *results);

/* Writes an error row for each job without a result. `labels` is the place of `status`. */
void job_list_write_lost(struct job_list *list, struct tsv_writer *out, size_t labels,
			 struct tally *tally);
