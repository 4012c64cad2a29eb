#include "cmd/stack-fold/report.h"

#include "common/pipe/tsv_writer.h"

enum { PCT_DECIMALS = 3 };

struct row {
	struct view key;
	int128 self, total;
	size_t last_stack; /* the latest in `total`, from 1, so that recursion counts once */
};

struct rows {
	struct intern keys;
	ARRAY(struct row) all;
};

static int compare_keys(const void *left, const void *right)
{
	return view_compare(((const struct row *)left)->key, ((const struct row *)right)->key);
}

static int compare_weights(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;

	if (a->self != b->self)
		return a->self > b->self ? -1 : 1;
	if (a->total != b->total)
		return a->total > b->total ? -1 : 1;
	return compare_keys(a, b);
}

static void sort_rows(struct rows *rows, int (*compare)(const void *, const void *))
{
	if (rows->all.len > 0)
		qsort(rows->all.at, rows->all.len, sizeof *rows->all.at, compare);
}

static void free_rows(struct rows *rows)
{
	intern_free(&rows->keys);
	free(rows->all.at);
}

/* The owner is the root frame, if there is one. */
static struct view stack_of_key(struct view key)
{
	view_take(&key, ";");
	if (view_ends_with(key, ";"))
		key.len--;
	return key.len > 0 ? key : VIEW(NO_STACK);
}

static struct rows stack_rows(const struct profile *profile)
{
	struct rows rows = { 0 };

	for (size_t i = 0; i < profile->keys.count; i++)
		ARRAY_PUSH(rows.all,
			   (struct row){ .key = stack_of_key(intern_key(&profile->keys, i)),
					 .self = profile->weights.at[i] });
	return rows;
}

void write_stacks(const struct profile *profile)
{
	struct tsv_writer out = tsv_stdout_words("stack weight");
	struct rows rows = stack_rows(profile);

	sort_rows(&rows, compare_weights);
	for (size_t i = 0; i < rows.all.len; i++) {
		tsv_put(&out, rows.all.at[i].key);
		tsv_put_number(&out, number_of_integer(rows.all.at[i].self));
		tsv_end_row(&out);
	}
	free_rows(&rows);
}

/* The format has no escapes, so a line end in a name becomes a blank. */
static void add_on_one_line(struct buf *line, struct view stack)
{
	for (struct view piece; view_split(&stack, '\n', &piece);) {
		buf_add(line, piece);
		buf_add_char(line, ' ');
	}
}

void write_folded(const struct profile *profile)
{
	struct buf *line = &standard_output.buf;
	struct rows rows = stack_rows(profile);

	sort_rows(&rows, compare_keys);
	for (size_t i = 0; i < rows.all.len; i++) {
		struct number weight = number_of_integer(rows.all.at[i].self);

		add_on_one_line(line, rows.all.at[i].key);
		buf_written(line, format_number(buf_room(line, NUMBER_ROOM), weight));
		buf_add_char(line, '\n');
		output_commit(&standard_output);
	}
	free_rows(&rows);
}

/* Good until the next call. */
static struct row *find_row(struct rows *rows, struct view key)
{
	size_t number = intern_add(&rows->keys, key);

	if (number == rows->all.len)
		ARRAY_PUSH(rows->all, (struct row){ .key = intern_key(&rows->keys, number) });
	return &rows->all.at[number];
}

/* A row's key is "OWNER;PART". */
static struct rows part_rows(const struct profile *profile, enum part by)
{
	struct rows rows = { 0 };
	struct buf key = { 0 };

	for (size_t i = 0; i < profile->keys.count; i++) {
		struct view list = intern_key(&profile->keys, i);
		struct view owner;

		view_split(&list, ';', &owner);
		if (list.len == 0)
			list = by == BY_DETAIL ? VIEW("[no detail]") : VIEW(NO_STACK);
		while (list.at) {
			struct view part = list;

			if (by == BY_DETAIL)
				list = (struct view){ 0 };
			else
				view_split(&list, ';', &part);
			key.len = 0;
			buf_add(&key, owner);
			buf_add_char(&key, ';');
			buf_add(&key, part);

			struct row *row = find_row(&rows, buf_view(&key));

			if (row->last_stack != i + 1)
				row->total += profile->weights.at[i];
			if (!list.at)
				row->self += profile->weights.at[i];
			row->last_stack = i + 1;
		}
	}
	buf_free(&key);
	return rows;
}

static struct tsv_writer start_parts(enum part by, enum owner per)
{
	static const char *const owners[] = { "", "comm", "process", "thread" };
	static const char *const parts[] = { "function", "module", "detail" };
	struct buf names = { 0 };

	buf_printf(&names, "%s %s self total self_pct total_pct", owners[per], parts[by]);

	struct tsv_writer out = tsv_stdout_words(buf_str(&names));

	buf_free(&names);
	return out;
}

void write_parts(const struct profile *profile, enum part by, enum owner per)
{
	struct tsv_writer out = start_parts(by, per);
	struct rows rows = part_rows(profile, by);
	int128 whole = 0;

	for (size_t i = 0; i < profile->weights.len; i++)
		whole += profile->weights.at[i];
	sort_rows(&rows, compare_weights);
	for (size_t i = 0; i < rows.all.len; i++) {
		const struct row *row = &rows.all.at[i];
		struct view part = row->key;
		struct view owner;

		view_split(&part, ';', &owner);
		if (per != PER_NONE)
			tsv_put(&out, owner);
		tsv_put(&out, part);
		tsv_put_number(&out, number_of_integer(row->self));
		tsv_put_number(&out, number_of_integer(row->total));
		tsv_put_fixed(&out, 100 * (double)row->self / (double)whole, PCT_DECIMALS);
		tsv_put_fixed(&out, 100 * (double)row->total / (double)whole, PCT_DECIMALS);
		tsv_end_row(&out);
	}
	free_rows(&rows);
}
