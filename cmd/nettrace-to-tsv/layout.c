#include "cmd/nettrace-to-tsv/layout.h"

#include "cmd/nettrace-to-tsv/text.h"

struct field *field_new(struct arena *arena, enum field_type type)
{
	struct field *field = arena_allocate(arena, sizeof *field);

	field->type = type;
	return field;
}

struct field *field_new_array(struct arena *arena, enum extent extent, struct field *element)
{
	struct field *array = field_new(arena, FIELD_ARRAY);

	array->extent = extent;
	array->members = element;
	return array;
}

static struct view make_key(struct arena *arena, char opener, struct view name)
{
	struct buf key = { 0 };

	buf_add_char(&key, opener);
	buf_written(&key, json_from_utf8(buf_room(&key, json_string_room(name.len)), name));
	buf_add_char(&key, ':');

	char *copy = arena_allocate(arena, MAX(key.len, KEY_PADDING));
	struct view padded = { memcpy(copy, key.at, key.len), key.len };

	buf_free(&key);
	return padded;
}

void object_append(struct arena *arena, struct object_builder *builder, struct view name,
		   struct field *member)
{
	member->key = make_key(arena, builder->last ? ',' : '{', name);
	if (builder->last)
		builder->last->next = member;
	else
		builder->object->members = member;
	builder->last = member;
}
