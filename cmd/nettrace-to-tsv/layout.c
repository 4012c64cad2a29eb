#include "cmd/nettrace-to-tsv/layout.h"

#include "common/base/text.h"

struct field *field_new(struct arena *arena, enum field_type type)
{
	struct field *field = arena_allocate(arena, sizeof *field);

	field->type = type;
	field->size = plain_size(type);
	field->mask = field->size < 8 ? (1ULL << 8 * field->size) - 1 : UINT64_MAX;
	return field;
}

struct field *field_new_array(struct arena *arena, enum extent extent, struct field *element)
{
	struct field *array = field_new(arena, FIELD_ARRAY);

	array->extent = extent;
	array->members = element;
	return array;
}

size_t plain_size(enum field_type type)
{
	static const size_t sizes[FIELD_UNKNOWN + 1] = {
		[FIELD_U8] = 1,        [FIELD_U16] = 2,       [FIELD_U32] = 4, [FIELD_U64] = 8,
		[FIELD_ADDRESS32] = 4, [FIELD_I8] = 1,        [FIELD_I16] = 2, [FIELD_I32] = 4,
		[FIELD_I64] = 8,       [FIELD_ADDRESS64] = 8,
	};

	return sizes[type];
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
	json_add_string(&key, name, "");
	buf_add_char(&key, ':');

	char *copy = arena_allocate(arena, MAX(key.len, KEY_PADDING));
	struct view padded = { memcpy(copy, key.at, key.len), key.len };

	buf_free(&key);
	return padded;
}

static void link_member(struct object_builder *builder, struct field *member)
{
	*(builder->last ? &builder->last->next : &builder->object->members) = member;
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
	builder->last->size += size;
}

/* An array's element must be read to its end, for the next one starts there. */
static struct field *trim(struct arena *arena, const struct field *object, const char *names,
			  bool is_element)
{
	struct object_builder builder = { .object = field_new(arena, FIELD_OBJECT) };

	for (const struct field *member = object->members; member; member = member->next) {
		size_t size = member->size;
		bool is_wanted = view_is_one_of(field_name(member), names);

		if (size > 0 && !member->counter && !is_wanted) {
			object_append_gap(arena, &builder, size);
			continue;
		}
		if (member->extent == EXTENT_COUNTED && !member->next && !is_wanted && !is_element)
			break;

		struct field *copy = field_new(arena, member->type);

		*copy = *member;
		copy->next = NULL;
		if (member->type == FIELD_ARRAY && member->members->type == FIELD_OBJECT)
			copy->members = trim(arena, member->members, names, true);
		object_append(arena, &builder, field_name(member), copy);
	}
	return builder.object;
}

struct field *object_trimmed(struct arena *arena, const struct field *object, const char *names)
{
	return trim(arena, object, names, false);
}
