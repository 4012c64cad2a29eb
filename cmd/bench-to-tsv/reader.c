#include "cmd/bench-to-tsv/reader.h"

#include <math.h>

#include "common/io/pattern.h"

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
	reader->results->input = reader->input = in;
	reader->own_opening = NULL;
	reader->preface.len = 0;
	reader->lines = (struct log_lines){ .input = in, .clean = reader->lines.clean };
}

void reader_free(struct reader *reader)
{
	for (size_t i = 0; i < reader->compiled.len; i++)
		pattern_free(reader->compiled.at[i].pattern);
	json_object_put(reader->document.value);
}

bool next_line(struct reader *reader)
{
	if (!log_next_line(&reader->lines, &reader->line))
		return false;
	reader->is_stamped = line_matches(reader, TIME_STAMPS);
	if (reader->is_stamped)
		reader->line = view_after(reader->line, captured(reader, "stamps").len);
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
			if ((*current || !rule->within_benchmark) &&
			    line_matches(reader, rule->regex)) {
				rule->handle(log);
				break;
			}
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
	reader->line = results_keep(reader->results, reader->line); /* the window may move */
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

void add_parameters(struct buf *to, struct json object, const char *between)
{
	size_t count = 0;

	FOR_MEMBERS (member, object)
		buf_printf(to, "%s%s%s%s", count++ ? ", " : " (", member.key, between,
			   json_shown(member));
	buf_add_str(to, count > 0 ? ")" : "");
}

void add_timings(struct results *results, struct benchmark *benchmark, struct json times,
		 struct json median, struct json mean, double scale)
{
	FOR_ITEMS (time, times)
		add_timing(results, benchmark, json_real(time) * scale);
	if (!benchmark->first)
		add_timing(results, benchmark,
			   json_real(isnan(json_real(median)) ? mean : median) * scale);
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

double captured_time(const struct reader *reader, const char *number, const char *unit)
{
	return captured_real(reader, number) * nanoseconds_in(captured(reader, unit));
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
