#include "cmd/bench-to-tsv/reader.h"

#include <math.h>

// clang-format off
static const char TIME_STAMPS[] =
	"^(?<stamps>(?:[^\\t]*+\\t[^\\t]*+\\t\\x{FEFF}?(?=\\d{4}-\\d\\d-\\d\\dT))?" /* gh run view --log */
	"(?:\\[\\d[-\\d:./ TZ]*\\](?:\\[\\w+\\]|\\w?:)? ?"  /* [20:29:32], [2024/01/31 20:29:32][INFO] */
	"|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z"                   /* GitHub and Azure */
	"(?: [[:xdigit:]]{2}[OE](?:[ +]|$)| ?)"             /* GitLab adds the stream */
	"|\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?: {1,2}|$))++)"; /* Jenkins */
// clang-format on

void reader_start_file(struct reader *reader, struct input *in)
{
	reader->input = in;
	results_start_file(in);
	reader->own_opening = NULL;
	reader->preface.len = 0;
	reader->lines = (struct log_lines){ .input = in, .clean = reader->lines.clean };
}

bool next_line(struct reader *reader)
{
	if (!log_next_line(&reader->lines, &reader->line))
		return false;
	reader->is_stamped = line_matches(reader, TIME_STAMPS);
	if (reader->is_stamped)
		reader->line = view_after(reader->line, captured("stamps").len);
	while (view_ends_with(reader->line, " "))
		reader->line.len--;
	if (reader->own_opening && line_matches(reader, buf_str(&reader->openings)) &&
	    !line_matches(reader, reader->own_opening))
		die_at_line(reader->input, "%s starts a second format; give each its own file",
			    quoted(view_trim(reader->line)));
	return true;
}

void follow_rules(struct reader *reader, const struct rule *rules, struct log *log,
		  struct benchmark *const *current)
{
	do {
		for (const struct rule *rule = rules; rule->regex; rule++) {
			if ((rule->within_benchmark && !*current) ||
			    !line_matches(reader, rule->regex))
				continue;
			if (rule->is_not)
				refuse_line(reader, rule->is_not);
			if (rule->handle)
				rule->handle(log);
			break;
		}
	} while (next_line(reader));
}

void refuse_line(const struct reader *reader, const char *expected)
{
	die_at_line(reader->input, "%s is not %s%s", quoted(view_trim(reader->line)), expected,
		    line_is_ended(reader) ? "" : "; was the run cut short?");
}

bool line_is_ended(const struct reader *reader)
{
	struct view raw = view_first(reader->input->window, reader->lines.taken);

	return view_ends_with(raw, "\n") || view_ends_with(raw, "\r");
}

struct view peek_ahead(struct reader *reader)
{
	reader->line = results_keep(reader->line); /* the window may move */
	return input_peek(reader->input, LONGEST_SUBJECT);
}

struct csv_reader *open_csv_here(struct reader *reader)
{
	reader->input->line--; /* the current line is read again */
	return csv_open(reader->input, (struct csv_options){ .header_first = true });
}

static struct view read_unstamped(struct reader *reader)
{
	uint64_t lines_before = reader->input->line;

	reader->json_copy.len = 0;
	do {
		buf_printf(&reader->json_copy, "%.*s\n", VIEW_ARGS(reader->line));
		if (reader->json_copy.len > JSON_MAX_BYTES)
			die_at_line(reader->input, "the JSON is longer than %d MiB",
				    JSON_MAX_BYTES >> 20);
	} while (next_line(reader));
	reader->input->line = lines_before;
	return buf_view(&reader->json_copy);
}

struct view read_json_text(struct reader *reader)
{
	struct view text = reader->is_stamped ? read_unstamped(reader)
					      : read_text(reader->input, JSON_MAX_BYTES);

	json_check_size(reader->input, text);
	return text;
}

struct json parse_json(struct reader *reader, struct view *text)
{
	const char *start = text->at;
	struct json parsed = json_parse(reader->input, text);

	json_object_put(reader->document.value);
	reader->json_text = view_between(start, text->at);
	return reader->document = parsed;
}

struct json parse_json_line(struct reader *reader)
{
	struct view line = reader->line;

	if (line.len > LONGEST_JSON_LINE)
		die_at_line(reader->input, "a line is longer than %d MiB", LONGEST_JSON_LINE >> 20);
	return parse_json(reader, &line);
}

struct view with_parameters(struct view name, struct json object, const char *between)
{
	struct buf text = { 0 };

	buf_add(&text, name);
	FOR_MEMBERS (member, object)
		buf_printf(&text, "%s%s%s%s", text.len > name.len ? ", " : " (", member.key,
			   between, json_shown(member));
	buf_add_str(&text, text.len > name.len ? ")" : "");
	return results_take(&text);
}

struct view required_text(const struct csv_reader *csv, size_t column, const char *expected)
{
	if (csv_text(csv, column).len == 0)
		csv_refuse(csv, column, expected);
	return csv_text(csv, column);
}

void add_timings(struct benchmark *benchmark, struct json times, struct json median,
		 struct json mean, double scale)
{
	FOR_ITEMS (time, times)
		add_timing(benchmark, json_real(time) * scale);
	if (!benchmark->first)
		add_timing(benchmark, json_real(isnan(json_real(median)) ? mean : median) * scale);
}

bool line_matches(const struct reader *reader, const char *regex)
{
	return text_matches(reader->line, regex);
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
