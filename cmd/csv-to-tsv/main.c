/* csv-to-tsv: convert CSV as spreadsheets save it. */
#include "cmd/csv-to-tsv/encoding.h"
#include "cmd/csv-to-tsv/rows.h"
#include "common/base/text.h"
#include "common/io/cli.h"
#include "common/io/csv_reader.h"
#include "common/io/lines.h"
#include "common/io/log_lines.h"
#include "common/pipe/tsv_writer.h"

static struct csv_options csv_options;
static uint64_t header_line;
static bool decimal_comma;
static const char *encoding;

static void set_separator(const struct cli_option *option, const char *value)
{
	if (view_is_one_of(view_of(value), "tab \\t"))
		value = "\t";
	if (strlen(value) != 1 || strchr("\"\r\n", value[0]))
		cli_refuse(option, value, "one character other than a quote, or the word tab");
	csv_options.separator = value[0];
}

static const struct cli_option options[] = {
	{ "separator", 0, "CHAR", "split cells at CHAR (default: comma, semicolon, tab or bar)",
	  CLI_CALL(set_separator) },
	{ "header-line", 0, "N", "the header is on line N (default: below any title)",
	  CLI_COUNT(&header_line, 1, UINT32_MAX) },
	{ "decimal-comma", 0, NULL, "write numbers such as 1.234,5 as 1234.5",
	  CLI_FLAG(&decimal_comma) },
	{ "encoding", 0, "NAME", "convert from UTF-16, CP1252 or another encoding of iconv",
	  CLI_TEXT(&encoding) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "csv-to-tsv",
	.summary = "convert CSV as spreadsheets save it",
	.operands = "[FILE...]",
	.example = "csv-to-tsv --decimal-comma timings.csv | tsv-table",
	.options = options,
};

struct file {
	struct csv_reader *csv;
	struct header header;
};

static void skip_to_header_line(struct input *in)
{
	struct log_lines lines = { .input = in };
	struct view line;

	while (in->line < header_line)
		if (!log_next_line(&lines, &line))
			die("%s: the file ends before line %ju", in->name, (uintmax_t)header_line);
	in->line--; /* the header is still to be read */
}

static void name_columns(struct file *file)
{
	const struct input *in = file->csv->input;
	struct buf name = { 0 };

	for (size_t i = 0; i < file->csv->width; i++) {
		buf_set(&name, file->csv->names[i]);
		if (name.len == 0) {
			buf_printf(&name, "column_%zu", i + 1);
			warning("%s:%ju: calling a nameless column %s; if this line is not the "
				"header, use --header-line",
				in->name, (uintmax_t)in->line, buf_str(&name));
		}
		if (intern_find(&file->header.names, buf_view(&name)) != NOT_FOUND)
			die_at_line(in, "two columns are named %s", quoted(buf_view(&name)));
		header_add(&file->header, buf_view(&name));
	}
}

static void open_file(struct file *file, const char *path)
{
	struct input *in = input_open(path);
	struct view start = input_peek(in, 2);

	if (encoding)
		in = convert_to_utf8(in, encoding);
	else if (view_starts_with(start, "\xFF\xFE") || view_starts_with(start, "\xFE\xFF"))
		die("%s: this is UTF-16; read it with --encoding UTF-16", in->name);
	if (header_line > 0)
		skip_to_header_line(in);
	file->csv = csv_open(in, csv_options);
	name_columns(file);
}

int main(int argc, char **argv)
{
	struct cli_words paths = cli_files(cli_parse(&program, argc, argv), 0);
	struct file *files = allocate(paths.len, sizeof *files);
	struct header all = { 0 };

	csv_options.header_first = header_line > 0;
	for (size_t i = 0; i < paths.len; i++) {
		open_file(&files[i], paths.at[i]);
		header_merge(&all, &files[i].header);
	}
	tsv_stdout(&all);
	for (size_t i = 0; i < paths.len; i++) {
		struct input *in = files[i].csv->input;

		convert_rows(files[i].csv, &files[i].header, &all, decimal_comma);
		csv_close(files[i].csv);
		input_close(in);
	}
	return cli_finish(EXIT_FINE);
}
