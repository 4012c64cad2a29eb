/* log-to-tsv: make a row for each match of a pattern in a log. */
#include "common/base/text.h"
#include "common/io/cli.h"
#include "common/io/lines.h"
#include "common/io/log_lines.h"
#include "common/io/pattern.h"
#include "common/pipe/tsv_writer.h"

static struct cli_words context_sources;
static bool locate, empty_ok;

static const struct cli_option options[] = {
	{ "context", 0, "RE", "add the named groups of RE's latest match to each row (repeatable)",
	  CLI_LIST(&context_sources) },
	{ "locate", 0, NULL, "start each row with the columns file and line", CLI_FLAG(&locate) },
	{ "empty-ok", 0, NULL, "accept a log that is empty", CLI_FLAG(&empty_ok) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "log-to-tsv",
	.summary = "make a row for each match of a pattern in a log",
	.operands = "RE [FILE...]",
	.min_operands = 1,
	.details = "Each named group, (?<name>...), is a column.",
	.example = "log-to-tsv 'Loaded (?<loaded>\\d+), Saved (?<saved>\\d+)' merge.log",
	.options = options,
};

/* A pattern, and what its latest match captured. */
struct extractor {
	struct pattern *pattern;
	size_t *column_of_group; /* NOT_FOUND for a group without a name */
	struct header names;
	struct buf *cells;
};

/* The contexts, then the pattern that makes rows. */
typedef ARRAY(struct extractor) extractor_list;

static struct extractor make_extractor(const char *source, struct header *header)
{
	struct extractor new = { .pattern = pattern_compile(view_of(source), PCRE2_DUPNAMES) };

	new.column_of_group = allocate(new.pattern->group_count + 1, sizeof *new.column_of_group);
	for (uint32_t group = 1; group <= new.pattern->group_count; group++) {
		const char *name = pattern_group_name(new.pattern, group);
		size_t column = name ? intern_find(&new.names.names, view_of(name)) : NOT_FOUND;

		if (name && column == NOT_FOUND) {
			column = header_add(&new.names, view_of(name));
			header_add(header, view_of(name));
		}
		new.column_of_group[group] = column;
	}
	if (new.names.width == 0)
		cli_usage_error("%s has no named group, such as (?<name>...), to make a column of",
				quoted(view_of(source)));
	new.cells = allocate(new.names.width, sizeof *new.cells);
	return new;
}

static void forget(struct extractor *extractor)
{
	for (size_t i = 0; i < extractor->names.width; i++)
		extractor->cells[i].len = 0;
}

/* Captures the next match at or after *from, and moves *from past it. */
static bool extract(struct extractor *extractor, const struct input *in, struct view line,
		    size_t *from)
{
	int found = pattern_search(extractor->pattern, line, *from, PCRE2_NOTEMPTY);

	if (found == PCRE2_ERROR_NOMATCH)
		return false;
	if (found < 0)
		die_at_line(in, "%s", pattern_trouble(extractor->pattern, found));
	forget(extractor);
	for (uint32_t group = 1; group <= extractor->pattern->group_count; group++) {
		size_t column = extractor->column_of_group[group];

		if (column != NOT_FOUND && extractor->cells[column].len == 0)
			buf_add(&extractor->cells[column],
				pattern_group(extractor->pattern, line, group));
	}
	*from = pcre2_get_ovector_pointer(extractor->pattern->match)[1];
	return true;
}

static void write_row(struct tsv_writer *out, const struct input *in, extractor_list extractors)
{
	if (locate) {
		tsv_put_str(out, in->name);
		tsv_put_uint(out, in->line);
	}
	for (size_t i = 0; i < extractors.len; i++)
		for (size_t column = 0; column < extractors.at[i].names.width; column++)
			tsv_put(out, buf_view(&extractors.at[i].cells[column]));
	tsv_end_row(out);
}

static void convert_log(struct input *in, struct tsv_writer *out, extractor_list extractors)
{
	size_t context_count = extractors.len - 1;
	struct log_lines lines = { .input = in };
	bool has_text = false;
	struct view line;

	for (size_t i = 0; i < context_count; i++)
		forget(&extractors.at[i]);
	while (log_next_line(&lines, &line)) {
		size_t from = 0;

		has_text = has_text || view_trim(line).len > 0;
		for (size_t i = 0; i < context_count; i++)
			extract(&extractors.at[i], in, line, &(size_t){ 0 });
		while (extract(&extractors.at[context_count], in, line, &from))
			write_row(out, in, extractors);
	}
	buf_free(&lines.clean);
	if (!has_text && !empty_ok)
		die("%s: the log is empty; if a good run can leave it so, pass --empty-ok",
		    in->name);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct cli_words paths = cli_files(operands, 1);
	struct header header = { 0 };
	extractor_list extractors = { 0 };
	struct tsv_writer out;

	if (locate)
		header_add_words(&header, "file line");
	for (size_t i = 0; i < context_sources.len; i++)
		ARRAY_PUSH(extractors, make_extractor(context_sources.at[i], &header));
	ARRAY_PUSH(extractors, make_extractor(operands.at[0], &header));

	out = tsv_stdout(&header);
	for (size_t i = 0; i < paths.len; i++) {
		struct input *in = input_open(paths.at[i]);

		convert_log(in, &out, extractors);
		input_close(in);
	}
	return cli_finish(EXIT_FINE);
}
