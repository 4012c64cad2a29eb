#include "common/pipe/tsv_head.h"

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/pipe/tsv_writer.h"

#define TITLE_HINT "; if it is a title above the header, remove it"

const char *tsv_title_hint(const struct header *header)
{
	return header->width == 1 ? " (the first line has one cell" TITLE_HINT ")" : "";
}

void tsv_warn_of_parted_status(const struct input *in, const struct header *header)
{
	if (header_find_status(header) == NOT_FOUND &&
	    header_find(header, VIEW("status")) != NOT_FOUND &&
	    header_find(header, VIEW("message")) != NOT_FOUND)
		warning("%s: message does not follow status, so these are not result rows",
			in->name);
}

size_t tsv_trailing_tabs(struct view line)
{
	size_t count = 0;

	while (count < line.len && line.at[line.len - 1 - count] == '\t')
		count++;
	return count;
}

static void refuse_other_formats(const struct input *in, struct view line)
{
	static const char *const separators[] = { ",", ";", "|" };

	if (view_starts_with(line, "Nettrace") || view_find(line, "!FastSerialization"))
		die_at_line(in, "this is a .NET trace, not TSV; read it with nettrace-to-tsv");
	if (view_starts_with(line, "PERFILE2"))
		die_at_line(in, "this is perf data, not TSV; read it with perf-script-normalize");
	if (memchr(line.at, '\0', line.len))
		die_at_line(in, "a NUL byte in the header: this is binary or UTF-16, not TSV");
	if (view_find(line, "\r"))
		die_at_line(in, "lines end in a lone CR; convert them with tr '\\r' '\\n'");
	if (view_starts_with(line, "sep="))
		die_at_line(in, "this is a spreadsheet's CSV, not TSV; convert it with csv-to-tsv");
	if (view_find(line, "\t"))
		return;
	if (line.at[0] == '{' || line.at[0] == '[')
		die_at_line(in,
			    "this looks like JSON, not TSV; bench-to-tsv reads benchmark results");
	for (size_t i = 0; i < LENGTH_OF(separators); i++)
		if (view_find(line, separators[i]))
			die_at_line(in,
				    "%s has \"%s\" but no tab: if this is CSV, convert it with "
				    "csv-to-tsv" TITLE_HINT,
				    quoted(line), separators[i]);
}

static void check_name(const struct input *in, const struct header *header, struct view name)
{
	if (header->width == MAX_COLUMNS)
		die_at_line(in, "more columns than the limit of %d", MAX_COLUMNS);
	if (name.len == 0)
		die_at_line(in, "column %zu of this line has no name" TITLE_HINT,
			    header->width + 1);
	if (name.len > 1 && view_starts_with(name, "\"") && view_ends_with(name, "\""))
		die_at_line(in,
			    "the name %.*s is quoted, as in CSV; convert the file with csv-to-tsv",
			    VIEW_ARGS(name));
	if (intern_find(&header->names, name) != NOT_FOUND)
		die_at_line(in, "the column %s is repeated", quoted(name));
}

struct view tsv_read_head(struct input *in, struct header *header)
{
	struct view line;
	struct buf name = { 0 };

	do {
		if (!read_line(in, &line))
			die("%s: no header line: the input is empty", in->name);
	} while (view_trim(line).len == 0);
	refuse_other_formats(in, line);

	FOR_FIELDS (cell, view_first(line, line.len - tsv_trailing_tabs(line)), '\t') {
		name.len = 0;
		tsv_unescape(&name, cell);
		check_name(in, header, view_trim(buf_view(&name)));
		header_add(header, view_trim(buf_view(&name)));
	}
	buf_free(&name);
	return line;
}
