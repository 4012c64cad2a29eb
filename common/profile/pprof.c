/* pprof's protocol buffer, as Go's runtime and many other profilers write it. */
#include "common/profile/import.h"
#include "common/profile/pprof.pb-c.h"

enum { TELLING_BYTES = 64 };

struct pprof {
	struct import *import;
	Pprof__Profile *file;
	struct intern mappings, functions, locations; /* from an id to its place in the file */
	frame_list frames;                            /* of each location in turn, leaf first */
	ARRAY(size_t) starts;                         /* of each location there, and the end */
};

/* There is no magic number. But the first byte is a field's tag, and text has no NUL or backspace.
 */
static bool starts_as_pprof(struct view start)
{
	static const char tags[] = "\x0A\x12\x1A\x22\x2A\x32\x38\x40\x48\x50\x5A\x60\x68\x6A\x70";

	start = view_first(start, TELLING_BYTES);
	return start.len > 1 && memchr(tags, start.at[0], sizeof tags - 1) &&
	       (memchr(start.at, '\b', start.len) || view_equal(view_first(start, 2), VIEW("2\0")));
}

static _Noreturn void refuse(const struct pprof *pprof, const char *cause)
{
	die("%s: the pprof profile is cut or damaged: %s", pprof->import->in->name, cause);
}

static struct view string_at(const struct pprof *pprof, uint64_t place)
{
	if (place >= pprof->file->n_strings)
		refuse(pprof, "a name is missing from its table of strings");

	ProtobufCBinaryData bytes = pprof->file->strings[place];

	return bytes.len > 0 ? (struct view){ (const char *)bytes.data, bytes.len } : VIEW("");
}

static void add_id(const struct pprof *pprof, struct intern *ids, uint64_t id)
{
	size_t place = ids->count;

	if (intern_add(ids, KEY_OF(id)) != place)
		refuse(pprof, "an id is used twice");
}

static size_t place_of(const struct pprof *pprof, const struct intern *ids, uint64_t id)
{
	size_t place = intern_find(ids, KEY_OF(id));

	if (place == NOT_FOUND)
		refuse(pprof, "it refers to a location or function that it does not have");
	return place;
}

static void add_location(struct pprof *pprof, const Pprof__Location *location)
{
	size_t mapping = intern_find(&pprof->mappings, KEY_OF(location->mapping));
	struct frame frame = { 0 };
	char address[2 + NUMBER_ROOM] = "0x";

	add_id(pprof, &pprof->locations, location->id);
	if (mapping != NOT_FOUND)
		frame.module = string_at(pprof, pprof->file->mappings[mapping]->file);
	for (size_t i = 0; i < location->n_lines; i++) {
		const Pprof__Line *line = location->lines[i];
		const Pprof__Function *function =
			pprof->file->functions[place_of(pprof, &pprof->functions, line->function)];

		frame.name =
			string_at(pprof, function->name ? function->name : function->system_name);
		frame.file = string_at(pprof, function->file);
		frame.line = line->line <= INT64_MAX ? line->line : 0;
		ARRAY_PUSH(pprof->frames, import_frame(pprof->import, frame));
	}
	if (location->n_lines == 0) {
		frame.name = view_between(address, format_hex(address + 2, location->address));
		ARRAY_PUSH(pprof->frames, import_frame(pprof->import, frame));
	}
	ARRAY_PUSH(pprof->starts, pprof->frames.len);
}

static void push_stack(const struct pprof *pprof, const Pprof__Sample *sample)
{
	pprof->import->stack.len = 0;
	for (size_t i = sample->n_locations; i-- > 0;) {
		uint64_t id = sample->locations[i];
		/* Most writers number them from 1, which saves a look-up for each frame. */
		bool is_in_order = id - 1 < pprof->file->n_locations &&
				   pprof->file->locations[id - 1]->id == id;
		size_t place = is_in_order ? id - 1 : place_of(pprof, &pprof->locations, id);

		for (size_t at = pprof->starts.at[place + 1]; at > pprof->starts.at[place];)
			import_push(pprof->import, pprof->frames.at[--at]);
	}
}

static struct view type_name(const struct pprof *pprof, size_t type)
{
	return string_at(pprof, pprof->file->types[type]->name);
}

static void deliver_type(const struct pprof *pprof, size_t type, size_t count_type)
{
	struct imported_sample row = { .event = type_name(pprof, type) };

	import_weigh(&row, number_of_integer(1), string_at(pprof, pprof->file->types[type]->unit));
	row.is_waiting = view_is_one_of(row.event, "delay contentions");

	int128 factor = row.period.integer;

	for (size_t i = 0; i < pprof->file->n_samples; i++) {
		const Pprof__Sample *sample = pprof->file->samples[i];

		if (sample->n_values != pprof->file->n_types)
			refuse(pprof, "a sample does not have one value for each type");
		if (sample->values[type] == 0)
			continue;
		row.period = number_of_integer(sample->values[type] * factor);
		row.count =
			count_type == NOT_FOUND ? 0 : (uint64_t)MAX(sample->values[count_type], 0);
		push_stack(pprof, sample);
		import_deliver(pprof->import, &row);
	}
}

/* A type in another unit follows the one that counts its samples, as cpu follows samples. */
static size_t count_type_of(const struct pprof *pprof, size_t type)
{
	Pprof__Type **types = pprof->file->types;

	if (view_is(string_at(pprof, types[type]->unit), "count"))
		return type;
	return type > 0 && view_is(string_at(pprof, types[type - 1]->unit), "count") ? type - 1
										     : NOT_FOUND;
}

/* The type that pprof shows comes first: the one named, or else the last. */
static void deliver_types(const struct pprof *pprof)
{
	size_t count = pprof->file->n_types, first = count - 1;

	for (size_t i = 0; i < count && pprof->file->default_type; i++)
		if (view_equal(type_name(pprof, i), string_at(pprof, pprof->file->default_type)))
			first = i;
	for (size_t i = 0; i < count; i++) {
		size_t type = (first + i) % count;

		if (count == 1 || !view_is(type_name(pprof, type), "samples"))
			deliver_type(pprof, type, count_type_of(pprof, type));
	}
}

static void *allocate_part(void *arena, size_t size)
{
	return arena_allocate(arena, size);
}

static void keep_part(void *arena, void *part)
{
	(void)arena;
	(void)part;
}

static void read_pprof(struct import *import)
{
	struct view bytes = input_peek(import->in, IMPORT_MAX_BYTES + 1);
	struct arena arena = { 0 };
	struct pprof pprof = { .import = import };

	if (bytes.len > IMPORT_MAX_BYTES)
		die("%s: the pprof profile is larger than %d MiB", import->in->name,
		    IMPORT_MAX_BYTES >> 20);
	pprof.file =
		pprof__profile__unpack(&(ProtobufCAllocator){ allocate_part, keep_part, &arena },
				       bytes.len, (const uint8_t *)bytes.at);
	if (!pprof.file || pprof.file->n_types == 0)
		refuse(&pprof, "it is no whole message with types of samples");
	for (size_t i = 0; i < pprof.file->n_mappings; i++)
		add_id(&pprof, &pprof.mappings, pprof.file->mappings[i]->id);
	for (size_t i = 0; i < pprof.file->n_functions; i++)
		add_id(&pprof, &pprof.functions, pprof.file->functions[i]->id);
	ARRAY_PUSH(pprof.starts, 0);
	for (size_t i = 0; i < pprof.file->n_locations; i++)
		add_location(&pprof, pprof.file->locations[i]);
	deliver_types(&pprof);
	intern_free(&pprof.mappings);
	intern_free(&pprof.functions);
	intern_free(&pprof.locations);
	free(pprof.frames.at);
	free(pprof.starts.at);
	arena_free(&arena);
}

const struct profile_format pprof_format = { starts_as_pprof, read_pprof };
