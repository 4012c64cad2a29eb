#include "cmd/nettrace-to-tsv/kinds.h"

#include "cmd/nettrace-to-tsv/field_lists.h"
#include "cmd/nettrace-to-tsv/manifest.h"
#include "cmd/nettrace-to-tsv/values.h"

/* The optional parts of a metadata row in NetTrace 6. */
enum {
	OPTION_OPCODE = 1,
	OPTION_KEYWORDS = 3,
	OPTION_MESSAGE,
	OPTION_DESCRIPTION,
	OPTION_PROPERTY,
	OPTION_PROVIDER_GUID,
	OPTION_LEVEL,
	OPTION_VERSION,
};

/* A trace may describe a kind again and again, so each is kept once, under its description. */
static const struct event_kind *find_described(const struct trace *trace, struct view description)
{
	const struct event_kind **known = MAP_FIND(trace->kinds, description);

	return known ? *known : NULL;
}

static const struct event_kind *add_kind(struct trace *trace, struct view description,
					 struct event_kind parsed, const char *at)
{
	if (trace->kinds.len == MAX_KINDS) {
		damaged_at(trace, at, "the kinds of event are over the limit, %d", MAX_KINDS);
		return NULL;
	}

	struct event_kind *kind = arena_allocate(&trace->kind_memory, sizeof *kind);

	*kind = parsed;
	kind->number = trace->kinds.len;
	manifest_describe(kind, trace->info.pointer_size, &trace->kind_memory);
	MAP_ADD(trace->kinds, description, kind);
	trace->handlers.define(trace->handlers.context, kind);
	return kind;
}

const struct event_kind *labelled_kind(struct trace *trace, const struct event_kind *kind,
				       const struct labels *labels, const char *at)
{
	struct event_kind variant = *kind;

	if (labels->version != ABSENT)
		variant.version = (uint32_t)labels->version;
	if (labels->opcode != ABSENT)
		variant.opcode = (uint8_t)labels->opcode;
	if (variant.version == kind->version && variant.opcode == kind->opcode)
		return kind;

	/* No metadata can equal this key, as no provider's name has such a length. */
	uint32_t key[] = { UINT32_MAX,      UINT32_MAX,    UINT32_MAX, (uint32_t)kind->number,
			   variant.version, variant.opcode };
	const struct event_kind *known = find_described(trace, KEY_OF(key));

	return known ? known : add_kind(trace, KEY_OF(key), variant, at);
}

static struct view take_utf16_name(struct trace *trace, struct cursor *from)
{
	trace->name.len = 0;
	add_utf16_as_utf8(&trace->name, take_utf16_string(from));
	return arena_copy(&trace->kind_memory, buf_view(&trace->name));
}

static struct event_kind take_kind_before_v6(struct trace *trace, struct cursor *from)
{
	struct event_kind kind = { 0 };

	kind.provider = take_utf16_name(trace, from);
	kind.id = take_u32(from);
	kind.name = take_utf16_name(trace, from);
	take_bytes(from, 8); /* keywords */
	kind.version = take_u32(from);
	take_bytes(from, 4); /* level */
	read_fields_before_v6(trace, *from, &kind);
	return kind;
}

/* An option of an unknown kind has no known size, so it hides those after it. */
static void read_options(struct event_kind *kind, struct cursor options)
{
	while (cursor_left(&options) > 0) {
		switch (take_uint(&options, 1)) {
		case OPTION_VERSION:
			kind->version = (uint32_t)take_uint(&options, 1);
			break;
		case OPTION_OPCODE:
			kind->opcode = (uint8_t)take_uint(&options, 1);
			break;
		case OPTION_LEVEL:
			take_bytes(&options, 1);
			break;
		case OPTION_KEYWORDS:
			take_bytes(&options, 8);
			break;
		case OPTION_PROVIDER_GUID:
			take_bytes(&options, GUID_SIZE);
			break;
		case OPTION_MESSAGE:
		case OPTION_DESCRIPTION:
			take_string(&options);
			break;
		case OPTION_PROPERTY:
			take_string(&options);
			take_string(&options);
			break;
		default:
			return;
		}
	}
}

static struct event_kind take_kind_v6(struct trace *trace, struct cursor *from)
{
	struct event_kind kind = { 0 };

	kind.provider = arena_copy(&trace->kind_memory, take_string(from));
	kind.id = (uint32_t)take_varuint(from);
	kind.name = arena_copy(&trace->kind_memory, take_string(from));
	kind.layout = take_fields_v6(trace, from, kind.provider);
	read_options(&kind, cursor_over(take_bytes(from, take_uint(from, 2))));
	return kind;
}

static const struct event_kind *describe_kind(struct trace *trace, struct cursor from,
					      const char *at)
{
	struct view description = view_between(from.at, from.end);
	const struct event_kind *known = find_described(trace, description);

	if (known)
		return known;
	if (description.len > MAX_DESCRIPTION) {
		damaged_at(trace, at, "an event's metadata is over the limit, %d KiB",
			   MAX_DESCRIPTION >> 10);
		return NULL;
	}

	struct event_kind parsed = trace->info.version >= 6 ? take_kind_v6(trace, &from)
							    : take_kind_before_v6(trace, &from);

	check_record(trace, &from, at, "an event's metadata");
	return is_damaged(trace) ? NULL : add_kind(trace, description, parsed, at);
}

bool read_metadata(struct trace *trace, struct view row)
{
	struct cursor from = cursor_over(row);
	uint64_t id = trace->info.version >= 6 ? take_varuint(&from) : take_u32(&from);
	const struct event_kind *kind = describe_kind(trace, from, row.at);

	if (!kind)
		return false;

	const struct event_kind **slot = id_table_add(&trace->metadata, id, sizeof *slot);

	*slot = kind;
	return true;
}

void read_metadata_rows(struct trace *trace, struct cursor from)
{
	const char *start = from.at;

	take_bytes(&from, take_uint(&from, 2));
	check_record(trace, &from, start, "a block's header");
	while (cursor_left(&from) > 0) {
		start = from.at;

		struct view row = take_bytes(&from, take_uint(&from, 2));

		if (!check_record(trace, &from, start, "an event's metadata") ||
		    !read_metadata(trace, row))
			return;
	}
}
