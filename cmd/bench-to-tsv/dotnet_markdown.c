/* BenchmarkDotNet's summary in Markdown, in any of its dialects. It is read as its CSV is. */
#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

/* The first row of each group is bold, with one star or two. */
static void add_cell(struct buf *csv, struct view cell)
{
	static const struct {
		const char *written, *meant;
	} escapes[] = {
		{ "\"", "\"\"" }, { "&quot;", "\"\"" }, { "&lt;", "<" }, { "&gt;", ">" },
		{ "&amp;", "&" }, { "&#39;", "'" },     { "\\|", "|" },  { "&#124;", "|" }
	};

	cell = view_trim(cell);
	for (int i = 0; i < 2 && cell.len > 1 && view_ends_with(cell, "*") && view_take(&cell, "*");
	     i++)
		cell.len--;
	buf_add_char(csv, '"');
	while (cell.len > 0) {
		size_t i = 0;

		while (i < LENGTH_OF(escapes) && !view_take(&cell, escapes[i].written))
			i++;
		buf_add(csv,
			i < LENGTH_OF(escapes) ? view_of(escapes[i].meant) : view_first(cell, 1));
		cell = view_after(cell, i == LENGTH_OF(escapes));
	}
	buf_add_str(csv, "\";");
}

/* A bar in a parameter is not escaped. One that ends a cell stands between blanks, or is double. */
static void add_row(struct buf *csv, struct reader *reader)
{
	struct view rest = view_trim(reader->line);

	if (!view_ends_with(rest, "|"))
		refuse_line(reader, "a whole row of BenchmarkDotNet's table");
	while (view_take(&rest, "|"))
		;
	if (line_matches(reader, "^[-:| ]*$"))
		rest.len = 0;
	while (text_matches(rest, "^(?<cell>.*?) \\|(?:\\||(?= |$))(?<rest>.*)")) {
		add_cell(csv, captured("cell"));
		rest = captured("rest");
	}
	buf_add_char(csv, '\n');
}

static void read_table(struct reader *reader, struct buf *csv, uint64_t first_line)
{
	struct input *in = input_from_memory(buf_view(csv), reader->input->name);

	in->line = first_line - 1;
	read_dotnet_summary(reader,
			    csv_open(in, (struct csv_options){ ';', .header_first = true }));
	input_close(in);
	csv->len = 0;
}

void read_dotnet_markdown(struct reader *reader)
{
	struct buf csv = { 0 };
	uint64_t first_line = 0;

	do {
		bool is_header = line_matches(reader, DOTNET_TABLE);

		if (csv.len > 0 && (is_header || !view_find(reader->line, "|")))
			read_table(reader, &csv, first_line);
		if (is_header)
			first_line = reader->input->line;
		if (is_header || csv.len > 0)
			add_row(&csv, reader);
	} while (next_line(reader));
	if (csv.len > 0)
		read_table(reader, &csv, first_line);
	buf_free(&csv);
}
