/* tsv-lookup: add to each row the columns of its match in another table. */
#include "common/base/text.h"
#include "common/compare/columns.h"
#include "common/io/lines.h"
#include "common/pipe/tsv_parallel.h"

static struct cli_words key_names;
static const char *prefix;

static const struct cli_option options[] = {
	{ "key", 0, "COLUMNS", "the columns that must be equal in both", CLI_NAMES(&key_names) },
	{ "prefix", 0, "TEXT", "put this before the name of each added column", CLI_TEXT(&prefix) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-lookup",
	.summary = "add to each row the columns of its match in another table",
	.operands = "--key COLUMNS TABLE [FILE...]",
	.min_operands = 1,
	.example = "tsv-lookup --key benchmark budgets.tsv results.tsv",
	.options = options,
};

/* What a row gains, escaped. */
struct match {
	struct view cells;  /* joined by tabs */
	struct view traits; /* for the row's own cell of that name */
};

struct lookup {
	column_list input_keys, table_keys;
	column_list added; /* of TABLE */
	MAP(struct match) matches;
	struct match no_match;
	size_t input_traits, table_traits; /* or NOT_FOUND */
	struct arena arena;
};

static column_list find_keys(const struct tsv_reader *in)
{
	column_list keys = { 0 };

	for (size_t i = 0; i < key_names.len; i++)
		ARRAY_PUSH(keys, tsv_require(in, key_names.at[i]));
	return keys;
}

/* A table that was typed by hand may have blanks around a key, and would then match nothing. */
static void add_key(struct buf *to, const struct view *cells, const column_list *keys)
{
	for (size_t i = 0; i < keys->len; i++) {
		struct view cell = view_trim(cells[keys->at[i]]);
		uint32_t len = (uint32_t)cell.len;

		if (i + 1 < keys->len)
			buf_add(to, KEY_OF(len));
		buf_add(to, cell);
	}
}

/* TABLE's outcome is left out: every row of it that can match has passed. */
static void choose_columns(struct lookup *lookup, const struct header *table, struct header *header)
{
	struct buf name = { 0 };

	for (size_t column = 0; column < table->width; column++) {
		if (is_listed(&lookup->table_keys, column) ||
		    schema_position(table, column) == IN_OUTCOME ||
		    (column == lookup->table_traits && lookup->input_traits != NOT_FOUND))
			continue;
		name.len = 0;
		buf_add_str(&name, column == lookup->table_traits ? "" : prefix);
		buf_add(&name, header_name(table, column));
		if (header_find(header, buf_view(&name)) != NOT_FOUND)
			die("both tables have a column %s; list it in --key, or give --prefix",
			    quoted(buf_view(&name)));
		header_add(header, buf_view(&name));
		ARRAY_PUSH(lookup->added, column);
	}
}

/* Adds the row's traits, escaped, under the names that the output's last columns have. */
static void add_traits(struct buf *to, const struct lookup *lookup, const struct tsv_reader *table,
		       const struct header *header)
{
	struct view stated = tsv_cell(table, lookup->table_traits);
	struct buf cell = { 0 };

	for (size_t i = 0; stated.len > 0 && i < lookup->added.len; i++)
		schema_state_traits(
			&cell, header_name(header, header->width - lookup->added.len + i),
			schema_traits(header_name(&table->header, lookup->added.at[i]), stated));
	tsv_escape(to, buf_view(&cell));
	buf_free(&cell);
}

static void read_matches(struct lookup *lookup, struct tsv_reader *table,
			 const struct header *header)
{
	size_t status = result_find_status(table);
	struct buf text = { 0 };

	for (size_t i = 1; i < lookup->added.len; i++)
		buf_add_char(&text, '\t');
	lookup->no_match.cells = arena_copy(&lookup->arena, buf_view(&text));
	while (tsv_next(table)) {
		if (!result_is_sample(table, status))
			continue;
		text.len = 0;
		add_key(&text, table->cells, &lookup->table_keys);

		size_t key = intern_add(&lookup->matches.keys, buf_view(&text));

		text.len = 0;
		for (size_t i = 0; i < lookup->added.len; i++) {
			if (lookup->added.at[i] == lookup->table_traits)
				add_traits(&text, lookup, table, header);
			else
				buf_add(&text, table->raw[lookup->added.at[i]]);
			buf_add_char(&text, '\t');
		}

		size_t len = text.len - 1;

		if (lookup->input_traits != NOT_FOUND)
			add_traits(&text, lookup, table, header);
		if (key == lookup->matches.len) {
			struct view kept = arena_copy(&lookup->arena, buf_view(&text));

			ARRAY_PUSH(lookup->matches, (struct match){ view_first(kept, len),
								    view_after(kept, len + 1) });
		}
		if (!view_equal(view_first(buf_view(&text), len), lookup->matches.at[key].cells))
			tsv_die_at(table, lookup->table_keys.at[0],
				   "%s has an earlier row with the same key and other values; add "
				   "to --key, or sum the rows up with tsv-stats",
				   quoted(tsv_cell(table, lookup->table_keys.at[0])));
	}
}

/* Rows that wait to be looked up together, as their cache misses in a large table then overlap. */
struct batch {
	size_t len;
	size_t line_ends[INTERN_BATCH], key_ends[INTERN_BATCH];
	struct buf text; /* each row's line, and then its key */
};

static void put_with_traits(struct tsv_writer *out, struct view line, size_t column,
			    struct view traits)
{
	struct buf joined = { 0 };
	struct view cell;

	for (size_t i = 0; view_split(&line, '\t', &cell); i++) {
		if (i == column) {
			buf_add(&joined, cell);
			buf_add(buf_separate(&joined, " "), traits);
			cell = buf_view(&joined);
		}
		tsv_put_raw(out, cell, 1);
	}
	buf_free(&joined);
}

static void write_batch(const struct lookup *lookup, struct batch *batch, struct tsv_writer *out)
{
	const char *text = buf_view(&batch->text).at;
	struct view keys[INTERN_BATCH];
	struct match matches[INTERN_BATCH];
	size_t numbers[INTERN_BATCH];

	for (size_t i = 0; i < batch->len; i++)
		keys[i] = view_between(text + batch->line_ends[i], text + batch->key_ends[i]);
	intern_find_batch(&lookup->matches.keys, keys, batch->len, numbers);
	for (size_t i = 0; i < batch->len; i++) {
		matches[i] =
			numbers[i] == NOT_FOUND ? lookup->no_match : lookup->matches.at[numbers[i]];
		__builtin_prefetch(matches[i].cells.at);
	}
	for (size_t i = 0; i < batch->len; i++) {
		struct view line =
			view_between(text + (i > 0 ? batch->key_ends[i - 1] : 0), keys[i].at);

		if (matches[i].traits.len > 0)
			put_with_traits(out, line, lookup->input_traits, matches[i].traits);
		else
			tsv_put_raw(out, line, out->width - lookup->added.len);
		tsv_put_raw(out, matches[i].cells, lookup->added.len);
		tsv_end_row(out);
	}
	batch->len = batch->text.len = 0;
}

static void extend_rows(void *context, struct tsv_reader *rows, struct tsv_writer *out)
{
	const struct lookup *lookup = context;
	struct batch batch = { 0 };

	while (tsv_next(rows)) {
		buf_add(&batch.text, tsv_line(rows));
		batch.line_ends[batch.len] = batch.text.len;
		add_key(&batch.text, rows->cells, &lookup->input_keys);
		batch.key_ends[batch.len] = batch.text.len;
		if (++batch.len == INTERN_BATCH)
			write_batch(lookup, &batch, out);
	}
	write_batch(lookup, &batch, out);
	buf_free(&batch.text);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct cli_words files = cli_files(operands, 1);

	if (key_names.len == 0)
		cli_usage_error("give --key COLUMNS");
	for (size_t i = 0; i < files.len; i++)
		if (strcmp(operands.at[0], "-") == 0 && strcmp(files.at[i], "-") == 0)
			cli_usage_error("only one of TABLE and FILE can be standard input");

	struct tsv_reader *table = tsv_open_path(operands.at[0]), *in = tsv_open(files);
	struct lookup lookup = {
		.input_keys = find_keys(in),
		.table_keys = find_keys(table),
		.input_traits = schema_find_traits(&in->header),
		.table_traits = schema_find_traits(&table->header),
	};
	struct header header = { 0 };

	header_merge(&header, &in->header);
	choose_columns(&lookup, &table->header, &header);
	if (lookup.added.len == 0)
		die_at_line(table->input, "there is no column to add, beside the keys");
	read_matches(&lookup, table, &header);
	TSV_MAP(in, &header, extend_rows, lookup);
	return cli_finish(EXIT_FINE);
}
