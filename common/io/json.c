#include "common/io/json.h"

#include <math.h>

#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/lines.h"

/* json-c takes about 800 bytes for an object and 80 for a number, however short their text. */
enum { MOST_CONTAINERS = 1000000, MOST_VALUES = 8000000, MOST_DEPTH = 32 };

void json_check_size(const struct input *in, struct view text)
{
	if (view_count(text, '{') + view_count(text, '[') > MOST_CONTAINERS ||
	    view_count(text, ',') > MOST_VALUES)
		die("%s: the JSON has more than %d objects and arrays, or %d values", in->name,
		    MOST_CONTAINERS, MOST_VALUES);
}

/* json-c is left lenient, since Google Benchmark writes a bare NaN. */
struct json json_parse(struct input *in, struct view *text)
{
	json_tokener *tokener = checked(json_tokener_new_ex(MOST_DEPTH));
	json_object *value = json_tokener_parse_ex(tokener, text->at, (int)text->len);
	enum json_tokener_error error = json_tokener_get_error(tokener);
	size_t used = json_tokener_get_parse_end(tokener);

	json_tokener_free(tokener);
	in->line += view_count(view_first(*text, used), '\n');
	*text = view_after(*text, used);
	if (error == json_tokener_continue)
		die_at_line(in, "the JSON ends early; was the run cut short?");
	if (error != json_tokener_success)
		die_at_line(in, "bad JSON: %s, at %s", json_tokener_error_desc(error),
			    quoted(view_first(*text, 30)));
	return (struct json){ value, "the JSON", .file = in->name };
}

const char *json_shown(struct json json)
{
	return json.value ? json_object_get_string(json.value) : "";
}

static _Noreturn void refuse(struct json json, const char *expected)
{
	die("%s: %s: %s is not %s", json.file, json.key, quoted(view_of(json_shown(json))),
	    expected);
}

static bool is_present(struct json json, json_type type, const char *expected)
{
	if (json.value && !json_object_is_type(json.value, type))
		refuse(json, expected);
	return json.value != NULL;
}

bool json_has(struct json object, const char *key)
{
	return json_object_object_get_ex(object.value, key, NULL);
}

struct json json_member(struct json object, const char *key)
{
	is_present(object, json_type_object, "an object");
	return (struct json){ json_object_object_get(object.value, key), key, .file = object.file };
}

size_t json_count(struct json array)
{
	return is_present(array, json_type_array, "an array")
		       ? json_object_array_length(array.value)
		       : 0;
}

struct json json_item(struct json array, size_t place)
{
	array.value =
		place < json_count(array) ? json_object_array_get_idx(array.value, place) : NULL;
	array.number = place + 1;
	return array;
}

bool json_next_item(struct json array, struct json *item)
{
	*item = json_item(array, item->number);
	return item->number <= json_count(array);
}

bool json_next_member(struct json object, struct json *member)
{
	if (!is_present(object, json_type_object, "an object"))
		return false;

	struct lh_entry *entry =
		member->entry ? member->entry->next : json_object_get_object(object.value)->head;

	if (entry)
		*member = (struct json){ lh_entry_v(entry), lh_entry_k(entry), object.file, 0,
					 entry };
	return entry != NULL;
}

bool json_is_number(struct json json)
{
	return json_object_is_type(json.value, json_type_double) ||
	       json_object_is_type(json.value, json_type_int);
}

struct view json_text(struct json json)
{
	is_present(json, json_type_string, "text");
	return (struct view){ json_shown(json), (size_t)json_object_get_string_len(json.value) };
}

int64_t json_integer(struct json json)
{
	return json_is_number(json) ? json_object_get_int64(json.value) : 0;
}

double json_real(struct json json)
{
	double real = NAN;

	if (json_is_number(json))
		return json_object_get_double(json.value);

	struct view text = view_of(json_shown(json));

	if (text.len > 0 && !parse_real(text, &real) && !view_is_one_of(text, "NaN +INF -INF"))
		refuse(json, "a number");
	return real;
}
