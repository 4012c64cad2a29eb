#include "cmd/tsv-store/tables.h"

#include <inttypes.h>
#include <sys/random.h>
#include <time.h>
#include <zlib.h>

#include "common/compare/columns.h"

/* The columns of a stored file: `commit`, the labels, `status`, `message` and the measures. */
struct layout {
	struct header header;
	column_list labels, measures; /* in the input */
	size_t message;
};

/* `unit` says what was measured. As a label it would start another case when it changes. */
static bool is_label(const struct columns *columns, size_t status, size_t column)
{
	if (view_is_one_of(header_name(&columns->header, column), "unit"))
		return false;
	if (status != NOT_FOUND)
		return column < status;
	return is_listed(&columns->keys, column) || is_listed(&columns->runs, column) ||
	       column == columns->sample;
}

/* A plain table becomes result rows, which keep their labels among tables of any other shape. */
static struct layout lay_out(const struct feed *feed, const char *by, const char *left_out)
{
	const struct header *input = &feed->in->header;
	struct columns columns = { .header = *input };
	struct layout layout = { .message = result_find_message(feed->in, feed->status_column) };
	size_t status = header_find_status(input);

	if (status == NOT_FOUND)
		columns = columns_choose(&(struct column_options){ .by = by }, feed, 1);
	header_add(&layout.header, VIEW("commit"));
	for (size_t i = 0; i < input->width; i++) {
		if (view_is_one_of(header_name(input, i), left_out))
			continue;
		if (is_label(&columns, status, i)) {
			ARRAY_PUSH(layout.labels, i);
			header_add(&layout.header, header_name(input, i));
		} else {
			ARRAY_PUSH(layout.measures, i);
		}
	}
	header_add_words(&layout.header, "status message");
	for (size_t i = 0; i < layout.measures.len; i++)
		header_add(&layout.header, header_name(input, layout.measures.at[i]));
	return layout;
}

static void put_row(struct tsv_writer *out, const struct layout *layout, const struct feed_row *row,
		    const char *commit)
{
	tsv_put_str(out, commit);
	for (size_t i = 0; i < layout->labels.len; i++)
		tsv_put(out, row->cells[layout->labels.at[i]]);
	result_put(out, &(struct tally){ 0 }, row->status, cell_at(row->cells, layout->message));
	for (size_t i = 0; i < layout->measures.len; i++)
		tsv_put(out, row->cells[layout->measures.at[i]]);
}

static unsigned long header_sum(struct view text)
{
	struct view line;

	view_split(&text, '\n', &line);
	return crc32_z(0, (const Bytef *)line.at, line.len);
}

static uint64_t time_of(struct branch *branch, const char *commit)
{
	return strtoull(GIT(&branch->git, "log", "-1", "--format=%ct", commit, "--"), NULL, 10);
}

/* What a job printed may hold secrets, and a branch is for ever. */
#define NOT_STORED "commit status message stdout stderr"

/* Of a comparison: what its other columns tell as well, at a cost in every row. */
#define DERIVED "variant n_base n_cand delta zero ci_lo_pct ci_hi_pct p note"

/* The suffix puts a commit's runs in the order in which they were made. */
void add_run(struct branch *branch, struct tsv_reader *in, struct run run)
{
	struct feed feed = feed_open(in);
	struct layout layout = lay_out(&feed, NULL, run.base ? NOT_STORED " " DERIVED : NOT_STORED);
	const char *cells[] = { run.machine, run.base, run.confirms };
	const char *names[] = { "machine", "base_commit", "confirms" };
	size_t message = layout.message; /* which beside a `pct` only says that in words */
	size_t pct = run.base ? tsv_find(in, "pct") : NOT_FOUND;
	struct output file = output_held();
	struct timespec now;
	uint32_t salt;

	if (feed.preview.len == 0)
		die("nothing to store: %s has no rows", in->input->name);
	for (size_t i = 0; i < LENGTH_OF(cells); i++)
		if (cells[i])
			header_add(&layout.header, view_of(names[i]));

	struct tsv_writer out = tsv_start(&file, &layout.header);

	for (struct feed_row row; feed_next(&feed, &row); tsv_end_row(&out)) {
		layout.message = cell_at(row.cells, pct).len > 0 ? NOT_FOUND : message;
		put_row(&out, &layout, &row, run.commit);
		for (size_t i = 0; i < LENGTH_OF(cells); i++)
			if (cells[i])
				tsv_put_str(&out, cells[i]);
	}
	feed_close(&feed);
	if (clock_gettime(CLOCK_REALTIME, &now) != 0 || getrandom(&salt, sizeof salt, 0) < 0)
		die_errno("cannot name the file");
	branch_add(branch,
		   text_printf("%010" PRIu64 "-%s-%jd%03ld_%" PRIu32 HEADER_MARK "%lu.tsv",
			       time_of(branch, run.commit), run.commit, (intmax_t)now.tv_sec,
			       now.tv_nsec / 1000000, salt, header_sum(buf_view(&file.buf))),
		   buf_view(&file.buf));
	branch_commit(branch, text_printf("Add results of %.12s", run.commit));
}

struct imported {
	const char *commit; /* its full hash, or else what the table calls it */
	uint64_t time;      /* 0 if git does not know it */
	struct output file;
};

/* A short number is a build's, even if a hash starts with it. */
static struct imported look_up(struct branch *branch, struct view cell)
{
	struct imported found = { .file = output_held() };
	char *name = view_dup(cell);
	bool is_short = cell.len < 7 && !name[strspn(name, "0123456789abcdef")];

	if (!is_short && GIT_TRY(&branch->git, "log", "-1", "--format=%H %ct", "--end-of-options",
				 text_printf("%s^{commit}", name), "--")) {
		struct view answer = buf_view(&branch->git.out);

		found.commit = view_dup(view_word(&answer));
		parse_uint(view_word(&answer), &found.time);
		return found;
	}
	for (char *at = name; *at; at++)
		if ((unsigned char)*at < ' ' || strchr("/\\\"", *at))
			*at = '_';
	found.commit = name;
	return found;
}

/* A commit that git does not know gets the time after that of the one before it. */
static void add_imported(struct branch *branch, const struct imported *commits, size_t count)
{
	enum { BEFORE_GIT = 100000000 };
	file_list files = branch_files(branch);
	struct intern stored = { 0 };
	uint64_t time = 0;
	size_t added = 0;

	for (size_t i = 0; i < files.len; i++) {
		intern_add(&stored, view_of(strchr(files.at[i].name, '-')));
		if (files.at[i].time < BEFORE_GIT)
			time = MAX(time, files.at[i].time);
	}
	for (const struct imported *commit = commits; commit < commits + count; commit++) {
		struct view text = buf_view(&commit->file.buf);
		const char *ending =
			text_printf("-%s-0_%lu" HEADER_MARK "%lu.tsv", commit->commit,
				    crc32_z(0, (const Bytef *)text.at, text.len), header_sum(text));

		time = commit->time ? commit->time : time + 1;
		if (intern_find(&stored, view_of(ending)) != NOT_FOUND)
			continue;
		branch_add(branch, text_printf("%010" PRIu64 "%s", time, ending), text);
		added++;
	}
	if (added > 0)
		branch_commit(branch, "Import results");
	warning("imported %zu of %zu commits%s", added, count,
		added < count ? "; the others were there" : "");
}

void import_table(struct branch *branch, struct tsv_reader *in)
{
	size_t by = tsv_require(in, "commit");
	struct feed feed = feed_open(in);
	struct layout layout = lay_out(&feed, "commit", NOT_STORED);
	ARRAY(struct imported) commits = { 0 };
	struct intern names = { 0 };

	if (feed.preview.len == 0)
		die("nothing to import: %s has no rows", in->input->name);
	for (struct feed_row row; feed_next(&feed, &row);) {
		struct view name = view_trim(row.cells[by]);
		size_t number = intern_add(&names, name);

		if (name.len == 0)
			die("%s:%" PRIu64 ": the row names no commit", row.file, row.line);
		if (number >= commits.len) {
			ARRAY_PUSH(commits, look_up(branch, name));
			tsv_start(&commits.at[number].file, &layout.header);
		}

		struct tsv_writer out = { &commits.at[number].file, layout.header.width, 0 };

		put_row(&out, &layout, &row, commits.at[number].commit);
		tsv_end_row(&out);
	}
	feed_close(&feed);
	add_imported(branch, commits.at, commits.len);
}
