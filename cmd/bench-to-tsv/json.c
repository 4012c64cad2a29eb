#include "cmd/bench-to-tsv/json.h"

#include <math.h>

/* json-c takes about 800 bytes for an object and 80 for a number, however short their text. */
enum { MOST_BYTES = 128 << 20, MOST_CONTAINERS = 1000000, MOST_VALUES = 8000000, MOST_DEPTH = 32 };

static struct view read_unstamped(struct reader *reader)
{
	uint64_t lines_before = reader->input->line;

	reader->json_copy.len = 0;
	do {
		buf_add(&reader->json_copy, reader->line);
		buf_add_char(&reader->json_copy, '\n');
		if (reader->json_copy.len > MOST_BYTES)
			die_at_line(reader->input, "the JSON is longer than %d MiB",
				    MOST_BYTES >> 20);
	} while (next_line(reader));
	reader->input->line = lines_before;
	return buf_view(&reader->json_copy);
}

struct view read_json_text(struct reader *reader)
{
	struct view text =
		reader->is_stamped ? read_unstamped(reader) : read_text(reader->input, MOST_BYTES);
	size_t containers = 0, values = 0;

	for (size_t i = 0; i < text.len; i++) {
		containers += text.at[i] == '{' || text.at[i] == '[';
		values += text.at[i] == ',';
	}
	if (containers > MOST_CONTAINERS || values > MOST_VALUES)
		die("%s: the JSON has more than %d objects and arrays, or %d values",
		    reader->input->name, MOST_CONTAINERS, MOST_VALUES);
	return text;
}

/* json-c is left lenient, since Google Benchmark writes a bare NaN. */
json_object *parse_json(struct reader *reader, struct view *text)
{
	json_tokener *tokener = json_tokener_new_ex(MOST_DEPTH);
	enum json_tokener_error error;
	size_t used;

	if (!tokener)
		die("out of memory");
	json_object_put(reader->document);
	reader->document = json_tokener_parse_ex(tokener, text->at, (int)text->len);
	error = json_tokener_get_error(tokener);
	used = json_tokener_get_parse_end(tokener);
	json_tokener_free(tokener);

	for (size_t i = 0; i < used; i++)
		reader->input->line += text->at[i] == '\n';
	reader->json_text = view_first(*text, used);
	*text = view_after(*text, used);
	if (error == json_tokener_continue)
		die_at_line(reader->input, "the JSON ends early; was the run cut short?");
	if (error != json_tokener_success)
		die_at_line(reader->input, "bad JSON: %s, at %s", json_tokener_error_desc(error),
			    quoted(view_first(*text, 30)));
	return reader->document;
}

json_object *parse_json_line(struct reader *reader)
{
	struct view line = reader->line;

	if (line.len > LONGEST_JSON_LINE)
		die_at_line(reader->input, "a line is longer than %d MiB", LONGEST_JSON_LINE >> 20);
	return parse_json(reader, &line);
}

static _Noreturn void refuse(const struct reader *reader, const char *key, json_object *value,
			     const char *expected)
{
	die("%s: %s: %s is not %s", reader->input->name, key,
	    quoted(view_of(json_object_get_string(value))), expected);
}

static json_object *member_of_type(const struct reader *reader, json_object *object,
				   const char *key, json_type type, const char *expected)
{
	json_object *member = json_object_object_get(object, key);

	if (member && !json_object_is_type(member, type))
		refuse(reader, key, member, expected);
	return member;
}

json_object *member_array(const struct reader *reader, json_object *object, const char *key)
{
	return member_of_type(reader, object, key, json_type_array, "an array");
}

json_object *member_object(const struct reader *reader, json_object *object, const char *key)
{
	return member_of_type(reader, object, key, json_type_object, "an object");
}

struct view member_text(const struct reader *reader, json_object *object, const char *key)
{
	json_object *member = member_of_type(reader, object, key, json_type_string, "text");

	return member ? (struct view){ json_object_get_string(member),
				       (size_t)json_object_get_string_len(member) }
		      : VIEW("");
}

bool has_member(json_object *object, const char *key)
{
	return json_object_object_get_ex(object, key, NULL);
}

bool is_json_number(json_object *value)
{
	return json_object_is_type(value, json_type_double) ||
	       json_object_is_type(value, json_type_int);
}

/* BenchmarkDotNet writes NaN as "", and JMH as "NaN". */
static double real_of(const struct reader *reader, json_object *value, const char *key)
{
	double real = NAN;
	struct view text;

	if (is_json_number(value))
		return json_object_get_double(value);
	text = view_of(json_object_get_string(value));
	if (text.len > 0 && !parse_real(text, &real) && !view_is_one_of(text, "NaN +INF -INF"))
		refuse(reader, key, value, "a number");
	return real;
}

double member_real(const struct reader *reader, json_object *object, const char *key)
{
	return real_of(reader, json_object_object_get(object, key), key);
}

size_t item_count(json_object *array)
{
	return array ? json_object_array_length(array) : 0;
}

json_object *item_at(json_object *array, size_t place)
{
	return place < item_count(array) ? json_object_array_get_idx(array, place) : NULL;
}

json_object *item_array(const struct reader *reader, json_object *array, size_t place,
			const char *key)
{
	json_object *item = item_at(array, place);

	if (item && !json_object_is_type(item, json_type_array))
		refuse(reader, key, item, "an array");
	return item;
}

double item_real(const struct reader *reader, json_object *array, size_t place, const char *key)
{
	return real_of(reader, item_at(array, place), key);
}

void add_members(struct buf *to, json_object *object, const char *between)
{
	struct json_object_iter member;
	const char *before = " (";

	if (!object || json_object_object_length(object) == 0)
		return;
	json_object_object_foreachC(object, member)
	{
		buf_printf(to, "%s%s%s%s", before, member.key, between,
			   view_of(json_object_get_string(member.val)).at);
		before = ", ";
	}
	buf_add_char(to, ')');
}

void add_timings(struct reader *reader, struct benchmark *benchmark, json_object *times,
		 const char *key, double scale)
{
	for (size_t i = 0; i < item_count(times); i++)
		add_timing(reader->results, benchmark, item_real(reader, times, i, key) * scale);
}

void add_stand_in(struct reader *reader, struct benchmark *benchmark, json_object *statistics,
		  const char *median, const char *mean, double scale)
{
	double time = member_real(reader, statistics, median);

	if (!benchmark->first)
		add_timing(reader->results, benchmark,
			   scale * (isnan(time) ? member_real(reader, statistics, mean) : time));
}
