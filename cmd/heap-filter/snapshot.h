/* The live objects of a process, as the runtime lists them during a forced GC. */
#pragma once

#include "cmd/heap-filter/stacks.h"
#include "common/dotnet/events.h"

/* In the order in which they are blamed: those that hold an object for longest come first. */
enum root_kind { ROOT_STATIC, ROOT_HANDLE, ROOT_STACK, ROOT_FINALIZER, ROOT_KINDS };

struct type {
	size_t name; /* its number in `names`; several types may have one name */
	uint64_t objects, bytes;
};

struct object {
	uint64_t bytes;
	size_t type;
	size_t edges_end; /* its edges follow those of the object before it */
};

struct root {
	uint64_t address;
	enum root_kind kind;
	size_t name;
};

/* A ConditionalWeakTable keeps the value alive for as long as the key lives. */
struct dependent {
	uint64_t key, value;
};

/* It starts zeroed, but for has_graph. Without that, its size depends only on the types. */
struct snapshot {
	bool has_graph;
	struct intern names;    /* of types and roots */
	MAP(struct type) types; /* by id */

	struct intern addresses;
	ARRAY(struct object) objects; /* by the address's number */
	ARRAY(uint64_t) edges;        /* the addresses that objects refer to */
	ARRAY(struct root) roots;
	ARRAY(struct dependent) dependents;
};

/* Reads the first snapshot among the events. Dies unless there is one, and it is whole. */
void snapshot_read(struct snapshot *snapshot, struct events *in);

/* Each name of a type, as a stack of one frame. */
stack_map find_types(const struct snapshot *snapshot);

/* These need the graph. */

/* NOT_FOUND if there is none. */
static inline size_t object_at(const struct snapshot *snapshot, uint64_t address)
{
	return intern_find(&snapshot->addresses, KEY_OF(address));
}

static inline size_t first_edge_of(const struct snapshot *snapshot, size_t object)
{
	return object > 0 ? snapshot->objects.at[object - 1].edges_end : 0;
}

static inline size_t name_number_of(const struct snapshot *snapshot, size_t object)
{
	return snapshot->types.at[snapshot->objects.at[object].type].name;
}

static inline struct view type_name_of(const struct snapshot *snapshot, size_t object)
{
	return intern_key(&snapshot->names, name_number_of(snapshot, object));
}
