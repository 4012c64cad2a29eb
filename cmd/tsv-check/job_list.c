#include "cmd/tsv-check/job_list.h"

#include <sys/stat.h>

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/stream/jobs.h"

enum { MAX_JOBS = 10000000 };

struct job_list {
	struct header labels;
	size_t *result_columns; /* of each label */
	struct intern keys;     /* a job's escaped labels, each followed by a tab */
	ARRAY(size_t) awaited;  /* by key: jobs with those labels, less their results */
	struct buf key;
};

/* `columns` NULL means the first ones. */
static struct view key_of(struct job_list *list, const struct tsv_reader *in, const size_t *columns)
{
	list->key.len = 0;
	for (size_t i = 0; i < list->labels.width; i++) {
		tsv_escape(&list->key, tsv_cell(in, columns ? columns[i] : i));
		buf_add_char(&list->key, '\t');
	}
	return buf_view(&list->key);
}

struct job_list *job_list_read(const char *path)
{
	struct job_list *list = allocate(1, sizeof *list);
	struct tsv_reader *jobs = tsv_open_path(path);
	size_t labels = jobs_require(jobs);

	for (size_t i = 0; i < labels; i++)
		header_add(&list->labels, header_name(&jobs->header, i));
	for (size_t count = 0; tsv_next(jobs); count++) {
		size_t key = intern_add(&list->keys, key_of(list, jobs, NULL));

		if (count == MAX_JOBS)
			die_at_line(jobs->input, "more jobs than the limit of %d", MAX_JOBS);
		if (key == list->awaited.len)
			ARRAY_PUSH(list->awaited, 0);
		list->awaited.at[key]++;
	}
	if (list->keys.count == 0)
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

	list->result_columns = allocate(list->labels.width, sizeof(size_t));
	for (size_t i = 0; i < list->labels.width; i++) {
		list->result_columns[i] = tsv_require(in, header_name(&list->labels, i).at);
		if (list->result_columns[i] >= status)
			die_at_line(in->input, "%s is a label of the jobs, but not of these rows",
				    quoted(header_name(&list->labels, i)));
	}
	return in;
}

void job_list_mark(struct job_list *list, const struct tsv_reader *results)
{
	size_t key = intern_find(&list->keys, key_of(list, results, list->result_columns));

	if (key != NOT_FOUND && list->awaited.at[key] > 0)
		list->awaited.at[key]--;
}

void job_list_write_lost(struct job_list *list, struct tsv_writer *out, size_t labels,
			 struct tally *tally)
{
	struct view *cells = allocate(labels, sizeof *cells);

	for (size_t key = 0; key < list->keys.count; key++) {
		struct view rest = intern_key(&list->keys, key);

		for (size_t i = 0; i < list->labels.width; i++)
			view_split(&rest, '\t', &cells[list->result_columns[i]]);
		for (size_t lost = list->awaited.at[key]; lost > 0; lost--) {
			for (size_t i = 0; i < labels; i++)
				tsv_put_raw(out, cells[i], 1);
			result_put(out, tally, STATUS_ERROR, VIEW("the job has no result"));
			tsv_put_empty(out, out->width - out->cells);
			tsv_end_row(out);
		}
	}
}
