#include "cmd/bench-to-tsv/reader.h"

#include <json.h>

#include "common/base/local_number.h"
#include "common/base/text.h"
#include "common/io/pattern.h"

/* No tool's own lines come near this length, and a longer one could make a search slow. */
enum { LONGEST_SUBJECT = 16 << 10 };

/* As in "[20:29:32] ", "[2024/01/31 20:29:32][INFO] " and "2024-01-31T20:29:32.1234567Z ". */
static const char TIME_STAMPS[] = "^(?<stamps>(?:\\[\\d[-\\d:./ TZ]*\\](?:\\[\\w+\\])? ?"
				  "|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z ?)++)";

void reader_start_file(struct reader *reader, struct input *in)
{
	reader->results->input = reader->input = in;
	reader->foreign = NULL;
	reader->lines = (struct log_lines){ .input = in, .clean = reader->lines.clean };
}

void reader_free(struct reader *reader)
{
	for (size_t i = 0; i < reader->compiled.len; i++)
		pattern_free(reader->compiled.at[i].pattern);
	free(reader->compiled.at);
	buf_free(&reader->lines.clean);
	intern_free(&reader->reported_names);
	json_object_put(reader->document);
}

bool next_line(struct reader *reader)
{
	if (!log_next_line(&reader->lines, &reader->line))
		return false;
	if (line_matches(reader, TIME_STAMPS))
		reader->line = view_after(reader->line, captured(reader, "stamps").len);
	if (reader->foreign && line_matches(reader, reader->foreign))
		die_at_line(reader->input, "%s starts a second format; give each its own file",
			    quoted(view_trim(reader->line)));
	return true;
}

bool line_is_ended(const struct reader *reader)
{
	struct view raw = view_first(reader->input->window, reader->lines.taken);

	return view_ends_with(raw, "\n") || view_ends_with(raw, "\r");
}

struct csv_reader *open_csv_here(struct reader *reader)
{
	reader->input->line--; /* the current line is read again */
	return csv_open(reader->input, (struct csv_options){ .header_first = true });
}

static struct pattern *compile_once(struct reader *reader, const char *regex)
{
	struct pattern *pattern;

	for (size_t i = 0; i < reader->compiled.len; i++)
		if (reader->compiled.at[i].regex == regex)
			return reader->compiled.at[i].pattern;
	pattern = pattern_compile(view_of(regex), 0);
	ARRAY_PUSH(reader->compiled, (struct compiled){ regex, pattern });
	return pattern;
}

bool text_matches(struct reader *reader, struct view text, const char *regex)
{
	struct pattern *pattern = compile_once(reader, regex);

	text = utf8_first(text, LONGEST_SUBJECT);
	if (!pattern_matches(pattern, text))
		return false;
	reader->matched = pattern;
	reader->subject = text;
	return true;
}

bool line_matches(struct reader *reader, const char *regex)
{
	return text_matches(reader, reader->line, regex);
}

struct view captured(const struct reader *reader, const char *name)
{
	int group = pcre2_substring_number_from_name(reader->matched->code, (PCRE2_SPTR)name);

	return group < 0 ? VIEW("")
			 : pattern_group(reader->matched, reader->subject, (size_t)group);
}

double captured_real(const struct reader *reader, const char *name)
{
	struct view text = captured(reader, name);
	struct number value;

	if (!parse_local_number(text, view_find(text, ",") ? ',' : '.', &value))
		die_at_line(reader->input, "%s is not a number", quoted(text));
	return value.real;
}

bool parse_any_locale(struct view text, double *real)
{
	bool point_groups = text.len > 4 && text.at[text.len - 4] == '.';
	struct number value;

	if (!parse_local_number(text, point_groups ? ',' : '.', &value) &&
	    !parse_local_number(text, ',', &value))
		return false;
	*real = value.real;
	return true;
}
