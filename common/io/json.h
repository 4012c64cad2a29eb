/*
 * Reading JSON, through json-c. A value that is absent or null reads as empty or NAN. One of
 * another type than is asked for dies, with its file and key.
 */
#pragma once

#include <json.h>

#include "common/io/input.h"

enum { JSON_MAX_BYTES = 128 << 20 };

/* It belongs to its document, as do the views that come from it. */
struct json {
	json_object *value;     /* NULL if absent or null */
	const char *key, *file; /* an item has its array's key */
	size_t number;          /* of an item, from 1 */
	struct lh_entry *entry; /* private */
};

/* Dies if a text has too many values to hold. */
void json_check_size(const struct input *in, struct view text);

/*
 * Parses the document at the front of *text, removes it from there, and adds its lines to those of
 * `in`. Release it with json_object_put(document.value).
 */
struct json json_parse(struct input *in, struct view *text);

bool json_has(struct json object, const char *key);
struct json json_member(struct json object, const char *key);
size_t json_count(struct json array);
struct json json_item(struct json array, size_t place);

bool json_is_number(struct json json);
struct view json_text(struct json json); /* terminated */

/* A number in quotes is one too, as are "", "NaN", "+INF" and "-INF", which give NAN. */
double json_real(struct json json);

/* A whole number, or 0. */
int64_t json_integer(struct json json);

/* Any value as text, without quotes. */
const char *json_shown(struct json json);

static inline struct view member_text(struct json object, const char *key)
{
	return json_text(json_member(object, key));
}

static inline double member_real(struct json object, const char *key)
{
	return json_real(json_member(object, key));
}

/* These evaluate their second argument at each step. */
#define FOR_ITEMS(item, array) for (struct json item = { 0 }; json_next_item(array, &(item));)
#define FOR_MEMBERS(member, object) \
	for (struct json member = { 0 }; json_next_member(object, &(member));)
bool json_next_item(struct json array, struct json *item);
bool json_next_member(struct json object, struct json *member);
