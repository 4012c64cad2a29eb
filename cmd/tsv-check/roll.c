#include "cmd/tsv-check/roll.h"

#include <sys/stat.h>

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/stream/jobs.h"

enum { MAX_JOBS = 10000000 };

struct roll {
	struct header labels;
	size_t *result_columns; /* of each label */
	struct intern keys;     /* a job's escaped labels, each followed by a tab */
	ARRAY(size_t) awaited;  /* by key: jobs with those labels, less their results */
	struct buf key;
};

/* `columns` NULL means the first ones. */
static struct view key_of(struct roll *roll, const struct tsv_reader *in, const size_t *columns)
{
	roll->key.len = 0;
	for (size_t i = 0; i < roll->labels.width; i++) {
		tsv_escape(&roll->key, tsv_cell(in, columns ? columns[i] : i));
		buf_add_char(&roll->key, '\t');
	}
	return buf_view(&roll->key);
}

struct roll *roll_read(const char *path)
{
	struct roll *roll = allocate(1, sizeof *roll);
	struct tsv_reader *jobs = tsv_open_path(path);
	size_t labels = jobs_require(jobs);

	for (size_t i = 0; i < labels; i++)
		header_add(&roll->labels, header_name(&jobs->header, i));
	for (size_t count = 0; tsv_next(jobs); count++) {
		size_t key = intern_add(&roll->keys, key_of(roll, jobs, NULL));

		if (count == MAX_JOBS)
			die_at_line(jobs->input, "more jobs than the limit of %d", MAX_JOBS);
		if (key == roll->awaited.len)
			ARRAY_PUSH(roll->awaited, 0);
		roll->awaited.at[key]++;
	}
	if (roll->keys.count == 0)
		die("%s: there are no jobs", jobs->input->name);
	tsv_close(jobs);
	return roll;
}

static bool is_lost(const char *path)
{
	struct stat file;

	if (strcmp(path, "-") == 0)
		return false;
	return stat(path, &file) != 0 || (S_ISREG(file.st_mode) && file.st_size == 0);
}

/* With every shard lost, the results are a header and no rows. */
static struct tsv_reader *open_no_results(struct roll *roll)
{
	static struct buf head;

	for (size_t i = 0; i < roll->labels.width; i++) {
		tsv_escape(&head, header_name(&roll->labels, i));
		buf_add_char(&head, '\t');
	}
	buf_add_str(&head, "status\tmessage\n");
	return tsv_open_input(input_from_memory(buf_view(&head), "no results"));
}

struct tsv_reader *roll_open_results(struct roll *roll, struct cli_words files)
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
		in = open_no_results(roll);

	size_t status = result_require(in);

	roll->result_columns = allocate(roll->labels.width, sizeof(size_t));
	for (size_t i = 0; i < roll->labels.width; i++) {
		roll->result_columns[i] = tsv_require(in, header_name(&roll->labels, i).at);
		if (roll->result_columns[i] >= status)
			die_at_line(in->input, "%s is a label of the jobs, but not of these rows",
				    quoted(header_name(&roll->labels, i)));
	}
	return in;
}

void roll_mark(struct roll *roll, const struct tsv_reader *results)
{
	size_t key = intern_find(&roll->keys, key_of(roll, results, roll->result_columns));

	if (key != NOT_FOUND && roll->awaited.at[key] > 0)
		roll->awaited.at[key]--;
}

void roll_write_lost(struct roll *roll, struct tsv_writer *out, size_t labels, struct tally *tally)
{
	struct view *cells = allocate(labels, sizeof *cells);

	for (size_t key = 0; key < roll->keys.count; key++) {
		struct view rest = intern_key(&roll->keys, key);

		for (size_t i = 0; i < roll->labels.width; i++)
			view_split(&rest, '\t', &cells[roll->result_columns[i]]);
		for (size_t lost = roll->awaited.at[key]; lost > 0; lost--) {
			for (size_t i = 0; i < labels; i++)
				tsv_put_raw(out, cells[i], 1);
			result_put(out, tally, STATUS_ERROR, VIEW("the job has no result"));
			tsv_put_empty(out, out->width - out->cells);
			tsv_end_row(out);
		}
	}
	free(cells);
}
