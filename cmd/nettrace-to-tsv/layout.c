#include "cmd/nettrace-to-tsv/layout.h"

#include "cmd/nettrace-to-tsv/values.h"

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

size_t plain_size(const struct field *field)
{
	switch (field->type) {
	case FIELD_GAP:
		return field->count;
	case FIELD_U8:
	case FIELD_I8:
		return 1;
	case FIELD_U16:
	case FIELD_I16:
		return 2;
	case FIELD_U32:
	case FIELD_I32:
	case FIELD_ADDRESS32:
		return 4;
	case FIELD_U64:
	case FIELD_I64:
	case FIELD_ADDRESS64:
		return 8;
	default:
		return 0;
	}
}

struct view field_name(const struct field *member)
{
	struct view rest = view_after(member->key, strlen(",\""));

	return view_first(rest, rest.len - strlen("\":"));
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

static void link_member(struct object_builder *builder, struct field *member)
{
	if (builder->last)
		builder->last->next = member;
	else
		builder->object->members = member;
	builder->last = member;
}

void object_append(struct arena *arena, struct object_builder *builder, struct view name,
		   struct field *member)
{
	member->key = make_key(arena, builder->object->has_key ? ',' : '{', name);
	builder->object->has_key = true;
	link_member(builder, member);
}

void object_append_gap(struct arena *arena, struct object_builder *builder, size_t size)
{
	if (size == 0)
		return;
	if (!builder->last || builder->last->type != FIELD_GAP) {
		link_member(builder, field_new(arena, FIELD_GAP));
		builder->last->key.at = arena_allocate(arena, KEY_PADDING);
	}
	builder->last->count = (uint16_t)(builder->last->count + size);
}

struct field *object_trimmed(struct arena *arena, const struct field *object, const char *names)
{
	struct object_builder builder = { .object = field_new(arena, FIELD_OBJECT) };

	for (const struct field *member = object->members; member; member = member->next) {
		size_t size = plain_size(member);
		bool is_wanted = view_is_one_of(field_name(member), names);

		if (size > 0 && !member->counter && !is_wanted) {
			object_append_gap(arena, &builder, size);
			continue;
		}
		if (member->extent == EXTENT_COUNTED && !member->next && !is_wanted)
			break;

		struct field *copy = field_new(arena, member->type);

		*copy = *member;
		copy->next = NULL;
		if (member->type == FIELD_ARRAY && member->members->type == FIELD_OBJECT)
			copy->members = object_trimmed(arena, member->members, names);
		object_append(arena, &builder, field_name(member), copy);
	}
	return builder.object;
}
