#include "cmd/tsv-store/rows.h"

#include "common/compare/comparison.h"

enum { FILES_AT_ONCE = 128 };

struct table {
	struct header header;
	struct output held; /* the rows of a file, until all of it is known to be sound */
	struct tsv_writer out;

	const struct stored_file *file; /* the rest is about this file */
	size_t reruns;                  /* earlier files of its commit */
	struct view text;
	struct input *input;
	struct tsv_reader *in;
};

static void open_file(struct table *table)
{
	if (!table->file->commit)
		die("%s: the name is not TIME-COMMIT-SUFFIX.tsv", table->input->name);
	table->in = tsv_open_input(table->input);
	result_require(table->in);
}

static void merge_header(void *context)
{
	struct table *table = context;

	open_file(table);
	header_merge(&table->header, &table->in->header);
}

static column_list find_figures(const struct header *header)
{
	column_list figures = { 0 };

	for (size_t i = header_find_status(header); i < header->width; i++)
		if (unit_of(header_name(header, i)) != UNIT_NONE ||
		    view_is_one_of(header_name(header, i), "base cand value"))
			ARRAY_PUSH(figures, i);
	return figures;
}

/* Whatever would stop the reader of the whole history must be found here. */
static void check_row(const struct tsv_reader *in, size_t status, size_t verdict_column,
		      const column_list *figures)
{
	enum verdict verdict;
	double value;

	result_status(in, status);
	if (verdict_column != NOT_FOUND && !verdict_parse(in->cells[verdict_column], &verdict))
		tsv_die_at(in, verdict_column, "this is not a verdict");
	for (size_t i = 0; i < figures->len; i++)
		tsv_real(in, figures->at[i], &value);
}

static void copy_rows(void *context)
{
	struct table *table = context;

	open_file(table);

	struct tsv_reader *in = table->in;
	size_t status = result_require(in), *from = allocate(table->header.width, sizeof *from);
	size_t verdict = is_comparison(&in->header) ? tsv_find(in, "verdict") : NOT_FOUND;
	size_t iteration =
		table->reruns ? header_find(&table->header, VIEW("iteration")) : NOT_FOUND;
	column_list figures = find_figures(&in->header);
	struct buf renamed = { 0 };

	for (size_t i = 0; i < table->header.width; i++)
		from[i] = header_match(&in->header, &table->header, i);
	for (size_t i = 0; i < in->header.width; i++)
		if (header_match(&table->header, &in->header, i) == NOT_FOUND)
			tsv_die_at(in, i,
				   "the header is not the one that the file's name tells of");
	while (tsv_next(in)) {
		check_row(in, status, verdict, &figures);
		tsv_put_str(&table->out, table->file->commit);
		for (size_t i = 1; i < table->header.width; i++) {
			struct view cell = cell_at(in->raw, from[i]);

			if (i == iteration && cell.len > 0) /* a rerun's processes are new ones */
				cell = buf_format(&renamed, "%.*s+%zu", VIEW_ARGS(cell),
						  table->reruns);
			tsv_put_raw(&table->out, cell, 1);
		}
		tsv_end_row(&table->out);
	}
	buf_free(&renamed);
	free(from);
	free(figures.at);
}

static void write_damage(struct table *table, const char *why)
{
	size_t status = header_find_status(&table->header);

	warning("%s; the file is left out", why);
	table->held.buf.len = table->held.committed = table->out.cells = 0;
	if (!table->file->commit)
		return;
	tsv_put_str(&table->out, table->file->commit);
	tsv_put_empty(&table->out, status - 1);
	result_put(&table->out, &(struct tally){ 0 }, STATUS_ERROR, view_of(why));
	tsv_put_empty(&table->out, table->header.width - status - 2);
	tsv_end_row(&table->out);
}

/* Returns the message of a step that died. */
static const char *try_file(struct table *table, const char *branch, void (*step)(void *))
{
	char *name = text_printf("%s:%s", branch, table->file->name);

	table->input = input_from_memory(table->text, name);
	table->in = NULL;

	const char *why = attempt(step, table);

	tsv_close(table->in);
	input_close(table->input);
	free(name);
	return why;
}

/* Returns "SIZE\nBYTES\n" for each of the next files. */
static struct view read_files(struct git *git, const struct stored_file *files, size_t count)
{
	struct buf blobs = { 0 };

	for (size_t i = 0; i < MIN(count, FILES_AT_ONCE); i++)
		buf_printf(&blobs, "%s\n", files[i].blob);
	git->input = buf_view(&blobs);
	if (!GIT_TRY(git, "cat-file", "--batch=%(objectsize)"))
		die("git cat-file: %s", buf_str(&git->said));
	buf_free(&blobs);
	return buf_view(&git->out);
}

static void each_file(struct table *table, struct branch *branch, file_list files,
		      void (*step)(void *))
{
	struct view rest = { 0 }, line;

	for (size_t i = 0; i < files.len; i++) {
		bool is_rerun = i > 0 && view_equal(view_of(files.at[i].commit),
						    view_of(files.at[i - 1].commit));
		uint64_t size;

		if (i % FILES_AT_ONCE == 0)
			rest = read_files(&branch->git, files.at + i, files.len - i);
		if (!view_split(&rest, '\n', &line) || !parse_uint(line, &size))
			die("%s:%s: git has lost this file", branch->name, files.at[i].name);
		table->file = &files.at[i];
		table->reruns = is_rerun ? table->reruns + 1 : 0;
		table->text = view_first(rest, size);
		rest = view_after(rest, size + 1);

		const char *why = try_file(table, branch->name, step);

		if (why && step == copy_rows)
			write_damage(table, why);
		output_pass_on(&table->held, &standard_output);
	}
}

/* Of a run of files with one checksum it reads the first and the last, as one may be damaged. */
static void merge_headers(struct table *table, struct branch *branch, file_list files)
{
	file_list chosen = { 0 };

	for (size_t i = 0; i < files.len; i++) {
		const char *sum = strstr(files.at[i].name, HEADER_MARK);

		if (!sum || i == 0 || i + 1 == files.len ||
		    !view_ends_with(view_of(files.at[i - 1].name), sum) ||
		    !view_ends_with(view_of(files.at[i + 1].name), sum))
			ARRAY_PUSH(chosen, files.at[i]);
	}
	each_file(table, branch, chosen, merge_header);
}

void write_rows(struct branch *branch, file_list files)
{
	struct table table = { .held = output_held() };

	header_add_words(&table.header, "commit status message");
	merge_headers(&table, branch, files);
	table.out = tsv_start(&table.held, &table.header);
	output_pass_on(&table.held, &standard_output);
	each_file(&table, branch, files, copy_rows);
}
