/* tsv-cat: join tables end to end, matching their columns by name. */
#include "common/base/text.h"
#include "common/pipe/tsv_parallel.h"

static struct header header;
static struct buf label_cells; /* escaped, and joined by tabs */

static void add_label(const struct cli_option *option, const char *text)
{
	struct view value = view_of(text), name;

	view_split(&value, '=', &name);
	name = view_trim(name);
	/* An empty value is most often a variable that was not set. */
	if (name.len == 0 || value.len == 0)
		cli_refuse(option, text, "a name and a value, such as commit=1a2b3c");
	header_add(&header, name);
	buf_separate(&label_cells, "\t");
	tsv_escape(&label_cells, value);
}

static const struct cli_option options[] = {
	{ "label", 0, "NAME=VALUE", "put a column with this value in front of every row",
	  CLI_CALL(add_label), .repeats = true },
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-cat",
	.summary = "join tables end to end, matching their columns by name",
	.operands = "[FILE...]",
	.example = "tsv-cat --label commit=1a2b3c shard-*.tsv",
	.options = options,
};

static void copy_rows(void *context, struct tsv_reader *rows, struct tsv_writer *out)
{
	const struct buf *labels = context;
	size_t width = rows->header.width;

	while (tsv_next(rows)) {
		tsv_put_raw(out, buf_view(labels), out->width - width);
		tsv_put_raw(out, tsv_line(rows), width);
		tsv_end_row(out);
	}
}

int main(int argc, char **argv)
{
	struct tsv_reader *in = tsv_open(cli_files(cli_parse(&program, argc, argv), 0));

	for (size_t i = 0; i < header.width; i++)
		if (header_find(&in->header, header_name(&header, i)) != NOT_FOUND)
			die("--label: the input already has a column %s",
			    quoted(header_name(&header, i)));
	header_add_first(&header, &in->header, in->header.width);
	TSV_MAP(in, &header, copy_rows, label_cells);
	return cli_finish(EXIT_FINE);
}
