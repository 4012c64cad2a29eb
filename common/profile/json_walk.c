#include "common/profile/json_walk.h"

#include <math.h>

#include "common/base/text.h"
#include "common/io/lines.h"

/* A frame of a heap profile is two levels. */
enum { MAX_NESTING = 2048, MAX_VALUE_BYTES = 32 << 20 };

bool starts_as_json_with(struct view start, const char *key)
{
	start = view_trim(start);
	return view_take(&start, "{") && view_starts_with(view_trim(start), "\"") &&
	       view_find(start, key);
}

/* The next byte that is not blank, which stays in the window; NUL at the end. */
static char peek(struct json_walk *walk)
{
	for (; input_peek(walk->in, 1).len > 0; input_skip(walk->in, 1)) {
		char byte = walk->in->window.at[0];

		if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')
			return byte;
	}
	return '\0';
}

static _Noreturn void refuse(const struct json_walk *walk, const char *cause)
{
	if (walk->in->window.len == 0)
		die("%s: the JSON ends early; was the run cut short?", walk->in->name);
	die("%s: bad JSON after %llu bytes: %s, at %s", walk->in->name,
	    (unsigned long long)input_offset(walk->in), cause,
	    quoted(view_first(walk->in->window, 30)));
}

static void expect(struct json_walk *walk, char sign)
{
	char cause[] = "? expected";

	cause[0] = sign;
	if (peek(walk) != sign)
		refuse(walk, cause);
	input_skip(walk->in, 1);
}

void walk_into(struct json_walk *walk, char bracket)
{
	expect(walk, bracket);
	walk->is_at_start = true;
}

static bool step(struct json_walk *walk, char end)
{
	bool has_ended = peek(walk) == end;

	if (has_ended || !walk->is_at_start)
		expect(walk, (char)(has_ended ? end : ','));
	walk->is_at_start = false;
	return !has_ended;
}

bool walk_item(struct json_walk *walk)
{
	return step(walk, ']');
}

bool walk_member(struct json_walk *walk)
{
	if (!step(walk, '}'))
		return false;
	buf_set(&walk->key, json_text(walk_take(walk)));
	expect(walk, ':');
	return true;
}

struct json walk_take(struct json_walk *walk)
{
	enum json_tokener_error error = json_tokener_continue;

	json_object_put(walk->value);
	walk->value = NULL;
	json_tokener_reset(walk->tokener);
	for (size_t used = 0; error == json_tokener_continue;) {
		struct view text = view_first(input_peek(walk->in, 1), MAX_VALUE_BYTES - used);

		if (text.len == 0)
			refuse(walk, "one value is longer than 32 MiB");
		walk->value = json_tokener_parse_ex(walk->tokener, text.at, (int)text.len);
		error = json_tokener_get_error(walk->tokener);
		used += json_tokener_get_parse_end(walk->tokener);
		input_skip(walk->in, json_tokener_get_parse_end(walk->tokener));
	}
	if (error != json_tokener_success)
		refuse(walk, json_tokener_error_desc(error));
	return (struct json){ walk->value, "a value", .file = walk->in->name };
}

struct document {
	struct json_walk walk;
	void (*read)(struct json_walk *walk, void *context);
	void *context;
};

static void read_document(void *context)
{
	struct document *document = context;

	start_text(document->walk.in);
	walk_into(&document->walk, '{');
	document->read(&document->walk, document->context);
	if (peek(&document->walk) != '\0' || document->walk.in->window.len > 0)
		refuse(&document->walk, "text follows its end");
}

void walk_json(struct input *in, void (*read)(struct json_walk *walk, void *context), void *context)
{
	struct document document = { { .in = in, .tokener = json_tokener_new_ex(MAX_NESTING) },
				     read,
				     context };

	if (!document.walk.tokener)
		die("out of memory");

	bool has_failed = attempt(read_document, &document);

	json_object_put(document.walk.value);
	json_tokener_free(document.walk.tokener);
	buf_free(&document.walk.key);
	if (has_failed)
		die_again();
}

double walk_number(const struct json_walk *walk, struct json number)
{
	if (!json_is_number(number) || !isfinite(json_real(number)))
		refuse(walk, "a number is missing");
	return json_real(number);
}
