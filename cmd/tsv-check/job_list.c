#include "cmd/tsv-check/job_list.h"

#include <sys/stat.h>

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/stream/jobs.h"
#include "common/stream/key.h"

enum { MAX_JOBS = 10000000 };

struct job_list {
	struct header labels;
	column_list result_columns; /* of each label */
	MAP(size_t) awaited;        /* jobs with those labels, less their results */
	struct buf key;
};

/* Good until the next call. */
static struct view key_of(struct job_list *list, const struct tsv_reader *in,
			  const column_list *labels)
{
	list->key.len = 0;
	key_add(&list->key, in->cells, labels);
	return buf_view(&list->key);
}

struct job_list *job_list_read(const char *path)
{
	struct job_list *list = allocate(1, sizeof *list);
	struct tsv_reader *jobs = tsv_open_path(path);
	column_list labels = { 0 };

	header_add_first(&list->labels, &jobs->header, jobs_require(jobs));
	for (size_t i = 0; i < list->labels.width; i++)
		ARRAY_PUSH(labels, i);
	for (size_t count = 0; tsv_next(jobs); count++) {
		if (count == MAX_JOBS)
			die_at_line(jobs->input, "more jobs than the limit of %d", MAX_JOBS);
		++*MAP_ADD(list->awaited, key_of(list, jobs, &labels), 0);
	}
	if (list->awaited.len == 0)
		die("%s: there are no jobs", jobs->input->name);
	tsv_close(jobs);
	return list;
}

static bool is_lost(const char *path)
{
	struct stat file;

	if (strcmp(path, "-") == 0)
		return false;
	return stat(path, &file) != 0 || (S_ISREG(file.st_mode) && file.st_size == 0);
}

/* With every shard lost, the results are a header and no rows. */
static struct tsv_reader *open_no_results(struct job_list *list)
{
	static struct buf head;

	for (size_t i = 0; i < list->labels.width; i++) {
		tsv_escape(&head, header_name(&list->labels, i));
		buf_add_char(&head, '\t');
	}
	buf_add_str(&head, "status\tmessage\n");
	return tsv_open_input(input_from_memory(buf_view(&head), "no results"));
}

struct tsv_reader *job_list_open_results(struct job_list *list, struct cli_words files)
{
	struct cli_words present = { files.at, 0 };
	struct input *only = NULL;
	struct tsv_reader *in;

	for (size_t i = 0; i < files.len; i++) {
		if (is_lost(files.at[i]))
			warning("%s: the file is missing or empty", files.at[i]);
		else
			present.at[present.len++] = files.at[i];
	}
	if (present.len == 1)
		only = input_open(present.at[0]);
	if (present.len > 1)
		in = tsv_open(present);
	else if (only && input_peek(only, 1).len > 0)
		in = tsv_open_input(only);
	else
		in = open_no_results(list);

	size_t status = result_require(in);

	for (size_t i = 0; i < list->labels.width; i++) {
		ARRAY_PUSH(list->result_columns, tsv_require(in, header_name(&list->labels, i).at));
		if (list->result_columns.at[i] >= status)
			die_at_line(in->input, "%s is a label of the jobs, but not of these rows",
				    quoted(header_name(&list->labels, i)));
	}
	return in;
}

void job_list_mark(struct job_list *list, const struct tsv_reader *results)
{
	size_t *awaited = MAP_FIND(list->awaited, key_of(list, results, &list->result_columns));

	if (awaited && *awaited > 0)
		--*awaited;
}

void job_list_write_lost(struct job_list *list, struct tsv_writer *out, size_t labels,
			 struct tally *tally)
{
	struct view *cells = allocate(labels, sizeof *cells);

	FOR_EACH (awaited, list->awaited) {
		struct view key = MAP_KEY(list->awaited, awaited);

		for (size_t i = 0; i < list->labels.width; i++)
			cells[list->result_columns.at[i]] =
				key_take(&key, i + 1 == list->labels.width);
		for (size_t lost = *awaited; lost > 0; lost--) {
			tsv_put_all(out, cells, labels);
			result_put(out, tally, STATUS_ERROR, VIEW("the job has no result"));
			tsv_put_empty(out, out->width - out->cells);
			tsv_end_row(out);
		}
	}
}
