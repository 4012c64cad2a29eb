#include "cmd/heap-filter/snapshot.h"

#include <inttypes.h>

#include "common/io/lines.h"

enum { WEAK_ROOT = 0x2, OLDEST_GENERATION = 2, INDUCED = 1, BLOCKING = 0 };

struct reader {
	struct snapshot *snapshot;
	struct payload *payload;
	uint64_t next_nodes, next_edges; /* the events of each kind are numbered from 0 */
	struct buf name;
	bool is_other_gc; /* than the one that the snapshot forced */
};

static struct type *type_of(struct snapshot *snapshot, uint64_t id)
{
	return MAP_ADD(snapshot->types, KEY_OF(id), (struct type){ .name = NOT_FOUND });
}

/* payload_list cannot find the end of records that hold names, so these are found by a field. */
static bool next_record(struct payload *payload, const char *field, uint64_t *value)
{
	size_t place = payload->next;

	return payload_find_uint(payload, view_of(field), value) && payload->next > place;
}

static size_t read_name(struct reader *self, const char *prefix, const char *field)
{
	size_t place = self->payload->next;

	buf_set(&self->name, view_of(prefix));
	payload_add_text(&self->name, self->payload, view_of(field));
	if (self->payload->next < place)
		die_at_line(self->payload->source, "payload: the last record has no %s", field);
	return intern_add(&self->snapshot->names, buf_view(&self->name));
}

static void read_types(struct reader *self)
{
	for (uint64_t id; next_record(self->payload, "TypeID", &id);)
		type_of(self->snapshot, id)->name = read_name(self, "", "Name");
}

static _Noreturn void refuse_loss(const struct input *input)
{
	die_at_line(input, "events were lost, so the heap would look smaller than it is; record "
			   "with a larger --buffer");
}

static struct payload numbered_list(struct reader *self, uint64_t *next)
{
	if (payload_uint(self->payload, VIEW("Index")) != (*next)++)
		refuse_loss(self->payload->source);
	return payload_list(self->payload, VIEW("Values"));
}

static void add_object(struct snapshot *snapshot, struct payload *node, struct object object)
{
	uint64_t edge_count = payload_uint(node, VIEW("EdgeCount"));
	uint64_t address = payload_uint(node, VIEW("Address"));
	size_t count = snapshot->objects.len;
	size_t first_edge = first_edge_of(snapshot, count);

	if (intern_add(&snapshot->addresses, KEY_OF(address)) != count)
		die_at_line(node->source, "a second object at 0x%" PRIx64, address);
	if (__builtin_add_overflow(first_edge, edge_count, &object.edges_end))
		die_at_line(node->source, "the object at 0x%" PRIx64 " has too many edges",
			    address);
	ARRAY_PUSH(snapshot->objects, object);
}

static void read_nodes(struct reader *self)
{
	struct payload list = numbered_list(self, &self->next_nodes), node;
	struct snapshot *snapshot = self->snapshot;

	while (payload_next_item(&list, &node)) {
		uint64_t bytes = payload_uint(&node, VIEW("Size"));
		struct type *type = type_of(snapshot, payload_uint(&node, VIEW("TypeID")));
		uint64_t objects = 1;

		/* nettrace-to-tsv --only heap has summed them. */
		if (!snapshot->has_graph)
			payload_find_uint(&node, VIEW("Objects"), &objects);
		type->objects += objects;
		type->bytes += bytes;
		if (snapshot->has_graph)
			add_object(snapshot, &node,
				   (struct object){ .bytes = bytes,
						    .type = (size_t)(type - snapshot->types.at) });
	}
}

static void read_edges(struct reader *self)
{
	struct payload list = numbered_list(self, &self->next_edges), edge;

	while (payload_next_item(&list, &edge))
		ARRAY_PUSH(self->snapshot->edges, payload_uint(&edge, VIEW("Value")));
}

static void read_roots(struct reader *self)
{
	static const struct {
		enum root_kind kind;
		const char *name;
	} kinds[] = { { ROOT_STACK, "[local variable]" },
		      { ROOT_FINALIZER, "[finalizer queue]" },
		      { ROOT_HANDLE, "[handle]" } };
	struct payload list = payload_list(self->payload, VIEW("Values")), item;

	while (payload_next_item(&list, &item)) {
		uint64_t address = payload_uint(&item, VIEW("RootedNodeAddress"));
		uint64_t code = payload_uint(&item, VIEW("GCRootKind"));
		size_t place =
			MIN(code, LENGTH_OF(kinds) - 1); /* the later kinds are handles too */
		size_t name = intern_add(&self->snapshot->names, view_of(kinds[place].name));

		if (!(payload_uint(&item, VIEW("GCRootFlag")) & WEAK_ROOT))
			ARRAY_PUSH(self->snapshot->roots,
				   (struct root){ address, kinds[place].kind, name });
	}
}

static void read_statics(struct reader *self)
{
	for (uint64_t address; next_record(self->payload, "ObjectID", &address);) {
		size_t name = read_name(self, "static ", "FieldName");

		ARRAY_PUSH(self->snapshot->roots, (struct root){ address, ROOT_STATIC, name });
	}
}

static void read_dependents(struct reader *self)
{
	struct payload list = payload_list(self->payload, VIEW("Values")), item;

	while (payload_next_item(&list, &item))
		ARRAY_PUSH(self->snapshot->dependents,
			   (struct dependent){ payload_uint(&item, VIEW("GCKeyNodeID")),
					       payload_uint(&item, VIEW("GCValueNodeID")) });
}

static void read_graph_event(struct reader *self, uint64_t id)
{
	if (id == GC_BULK_EDGE)
		read_edges(self);
	else if (id == GC_BULK_ROOT_EDGE)
		read_roots(self);
	else if (id == GC_BULK_ROOT_STATIC)
		read_statics(self);
	else if (id == GC_BULK_DEPENDENT_EDGE)
		read_dependents(self);
}

/* The runtime names a type only once, even if two snapshots are taken at a time. */
static void name_the_nameless(struct reader *self, const char *source)
{
	struct snapshot *snapshot = self->snapshot;
	size_t count = 0;

	FOR_EACH (type, snapshot->types) {
		uint64_t id;

		if (type->name != NOT_FOUND)
			continue;
		memcpy(&id, MAP_KEY(snapshot->types, type).at, sizeof id);
		type->name = intern_add(&snapshot->names,
					buf_format(&self->name, "[type 0x%" PRIx64 "]", id));
		count++;
	}
	if (count > 0)
		warning("%s: types whose names went to another trace of the process: %zu", source,
			count);
}

static bool has_other(struct payload *payload, const char *field, uint64_t expected)
{
	uint64_t value;

	return payload_find_uint(payload, view_of(field), &value) && value != expected;
}

/*
 * The runtime also walks the heap for any GC that comes just before the forced one, and a young GC
 * takes all old objects for live. Only the names of the types are kept from such a walk.
 */
static bool end_walk(struct reader *self)
{
	struct snapshot *snapshot = self->snapshot;

	if (self->next_nodes > 0 && !self->is_other_gc &&
	    !has_other(self->payload, "Depth", OLDEST_GENERATION))
		return true;
	FOR_EACH (type, snapshot->types)
		type->objects = type->bytes = 0;
	intern_free(&snapshot->addresses);
	snapshot->objects.len = snapshot->edges.len = 0;
	snapshot->roots.len = snapshot->dependents.len = 0;
	self->next_nodes = self->next_edges = 0;
	return false;
}

void snapshot_read(struct snapshot *snapshot, struct events *in)
{
	struct reader self = { .snapshot = snapshot, .payload = &in->payload };
	const char *source = events_source(in);
	bool is_whole = false;

	while (events_next(in)) {
		if (event_is_mark(in, MARK_LOSS))
			refuse_loss(in->table->input);
		if (in->provider != PROVIDER_RUNTIME || is_whole)
			continue;
		if (in->id == BULK_TYPE)
			read_types(&self);
		else if (in->id == GC_BULK_NODE)
			read_nodes(&self);
		else if (in->id == GC_START)
			self.is_other_gc = has_other(self.payload, "Reason", INDUCED) ||
					   has_other(self.payload, "Type", BLOCKING);
		else if (in->id == GC_END)
			is_whole = end_walk(&self);
		else if (snapshot->has_graph)
			read_graph_event(&self, in->id);
	}
	if (self.next_nodes == 0)
		die("%s: no heap snapshot; take one with nettrace-record --trace heap", source);
	if (!is_whole)
		die("%s: the heap snapshot is cut short: its GC does not end", source);
	if (snapshot->objects.len > 0 &&
	    snapshot->objects.at[snapshot->objects.len - 1].edges_end != snapshot->edges.len)
		die("%s: the heap snapshot's references do not match its objects", source);
	name_the_nameless(&self, source);
}

stack_map find_types(const struct snapshot *snapshot)
{
	stack_map stacks = { 0 };

	FOR_EACH (type, snapshot->types)
		if (type->objects > 0)
			stacks_add(&stacks,
				   (struct stack){ intern_key(&snapshot->names, type->name),
						   type->objects, type->bytes });
	return stacks;
}
