#include "cmd/nettrace-to-tsv/manifest.h"

#include <ctype.h>
#include <stdio.h>

#include "common/base/number.h"

static const char table[] = {
#include "cmd/nettrace-to-tsv/layouts.txt.inc"
};

static const struct {
	const char *name, *in_table;
} providers[] = {
	{ RUNTIME_PROVIDER, "runtime" },
	{ RUNDOWN_PROVIDER, "rundown" },
	{ SAMPLER_PROVIDER, "sampler" },
};

static const struct {
	const char *name;
	enum field_type with_short_pointers, with_long_pointers;
} types[] = {
	{ "u8", FIELD_U8, FIELD_U8 },
	{ "u16", FIELD_U16, FIELD_U16 },
	{ "u32", FIELD_U32, FIELD_U32 },
	{ "u64", FIELD_U64, FIELD_U64 },
	{ "i32", FIELD_I32, FIELD_I32 },
	{ "i64", FIELD_I64, FIELD_I64 },
	{ "f64", FIELD_DOUBLE, FIELD_DOUBLE },
	{ "guid", FIELD_GUID, FIELD_GUID },
	{ "bool", FIELD_BOOL32, FIELD_BOOL32 },
	{ "ptr", FIELD_ADDRESS32, FIELD_ADDRESS64 },
	{ "size", FIELD_U32, FIELD_U64 },
	{ "string", FIELD_UTF16_STRING, FIELD_UTF16_STRING },
	{ "ansi", FIELD_UTF8_STRING, FIELD_UTF8_STRING },
	{ "bytes", FIELD_HEX_BYTE, FIELD_HEX_BYTE },
	{ "struct", FIELD_OBJECT, FIELD_OBJECT },
};

struct parser {
	struct view rest;
	struct arena *arena;
	unsigned pointer_size;
	uint8_t counters; /* in use */
};

static _Noreturn void refuse_word(struct view word)
{
	die("the table of layouts has a mistake at \"%.*s\"", VIEW_ARGS(word));
}

/* Commas are only for the eye. */
static struct view take_word(struct parser *parser)
{
	struct view word = view_word(&parser->rest);

	return view_ends_with(word, ",") ? view_first(word, word.len - 1) : word;
}

static bool is_version(struct view word, uint64_t *version)
{
	return view_take(&word, "v") && parse_uint(word, version);
}

static enum field_type type_named(const struct parser *parser, struct view word)
{
	for (size_t i = 0; i < LENGTH_OF(types); i++)
		if (view_is(word, types[i].name))
			return parser->pointer_size == 4 ? types[i].with_short_pointers
							 : types[i].with_long_pointers;
	refuse_word(word);
}

/* Has the member of that name keep its value for an array, and returns where. */
static uint8_t counter_in(struct parser *parser, struct field *object, struct view name)
{
	for (struct field *member = object->members; member; member = member->next) {
		if (!view_equal(field_name(member), name))
			continue;
		if (!member->counter)
			member->counter = ++parser->counters;
		if (member->counter < MAX_COUNTERS)
			return member->counter;
	}
	refuse_word(name);
}

static void take_members(struct parser *parser, struct object_builder *builder);

/* `word` is Name or Name[Count]. */
static void take_member(struct parser *parser, struct object_builder *builder, enum field_type type,
			struct view word)
{
	struct field *member = field_new(parser->arena, type);
	struct view name;

	if (type == FIELD_UNKNOWN || (type == FIELD_OBJECT && !view_is(take_word(parser), "{")))
		refuse_word(word);
	if (type == FIELD_OBJECT)
		take_members(parser, &(struct object_builder){ .object = member });
	view_split(&word, '[', &name);
	if (word.len > 0) {
		member = field_new_array(parser->arena, EXTENT_COUNTED, member);
		member->counter =
			counter_in(parser, builder->object, view_first(word, word.len - 1));
	}
	object_append(parser->arena, builder, name, member);
}

/* Pads an object of integers as a C compiler would before the type that comes next. */
static void align_next(struct parser *parser, struct object_builder *builder)
{
	struct view ahead = parser->rest;
	struct view word = view_word(&ahead);
	size_t alignment = plain_size(type_named(parser, word));
	size_t offset = 0;

	if (alignment == 0)
		refuse_word(word);
	for (const struct field *member = builder->object->members; member; member = member->next)
		offset += member->size;
	object_append_gap(parser->arena, builder, -offset % alignment);
}

/* Takes fields up to and including a closing brace, or up to the next version. */
static void take_members(struct parser *parser, struct object_builder *builder)
{
	enum field_type type = FIELD_UNKNOWN;

	for (;;) {
		struct view before = parser->rest;
		struct view word = take_word(parser);
		uint64_t version;

		if (word.len == 0 || view_is(word, "}"))
			return;
		if (is_version(word, &version)) {
			parser->rest = before;
			return;
		}
		if (view_is(word, "align"))
			align_next(parser, builder);
		else if (islower((unsigned char)word.at[0]))
			type = type_named(parser, word);
		else
			take_member(parser, builder, type, word);
	}
}

/* The newest version that is not above the wanted one. It has no object if there is none. */
static struct layout take_versions(struct parser *parser, uint32_t wanted)
{
	struct object_builder builder = { 0 };
	uint64_t version;

	while (is_version(take_word(parser), &version)) {
		bool adds = view_take(&parser->rest, " +") && builder.object;

		/* If the next version has other fields, a longer payload may be a mislabelled one.
		 */
		if (version > wanted)
			return (struct layout){ builder.object, .is_whole = !adds };
		if (!adds)
			builder = (struct object_builder){ field_new(parser->arena, FIELD_OBJECT),
							   NULL };
		take_members(parser, &builder);
	}
	return (struct layout){ .object = builder.object };
}

/* What follows the event's id in the table, or NULL. */
static const char *find_entry(const struct event_kind *kind)
{
	for (size_t i = 0; i < LENGTH_OF(providers); i++) {
		char heading[32];

		if (!view_is(kind->provider, providers[i].name))
			continue;

		int length = snprintf(heading, sizeof heading, "\n%s %u ", providers[i].in_table,
				      kind->id);
		const char *entry = strstr(table, heading);

		return entry ? entry + length : NULL;
	}
	return NULL;
}

void manifest_describe(struct event_kind *kind, unsigned pointer_size, struct arena *arena)
{
	const char *entry = find_entry(kind);

	if (!entry)
		return;

	const char *versions = strstr(entry, "\n\t");
	const char *end = strstr(versions, "\n\n");
	struct parser parser = {
		.rest = end ? view_between(versions, end) : view_of(versions),
		.arena = arena,
		.pointer_size = pointer_size,
	};

	kind->name = view_between(entry, strchr(entry, '\n'));
	/* Version 0 is also what a trace gives that does not know. Its own fields are then safer.
	 */
	if (kind->version > 0 || !kind->layout.object)
		kind->layout = take_versions(&parser, kind->version);
}
