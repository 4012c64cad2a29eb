/*
 * A breadth-first search from each kind of root in turn gives every object one path: the shortest
 * from the first kind that reaches it. Paths are of types' names, and form a tree.
 */
#include "cmd/heap-filter/roots.h"

enum { NO_PATH = 0, LONGEST_CYCLE = 64 };

struct step {
	size_t from; /* a path */
	size_t name;
};

struct path {
	struct step last;
	uint64_t objects, bytes; /* of the type that was asked for */
};

struct search {
	struct snapshot *snapshot;
	ARRAY(struct path) paths;
	MAP(size_t) step_ends; /* by step: the path that it leads to */
	size_t *path_of;       /* by object */
	ARRAY(size_t) queue;
	MAP(size_t) newest_value; /* by key: a place among the dependents */
	size_t *older_value;      /* by such a place: another, or NOT_FOUND */
};

/*
 * A linked list would give each of its objects a longer path. So a step to the same type stays in
 * place, and one that the path has taken before leads back to where it led then.
 */
static size_t find_cycle(const struct search *self, struct step step)
{
	const struct path *paths = self->paths.at;
	size_t holder = paths[step.from].last.name, path = step.from;

	for (int i = 0; i < LONGEST_CYCLE && path != NO_PATH; i++, path = paths[path].last.from)
		if (paths[path].last.name == step.name &&
		    (i == 0 || paths[paths[path].last.from].last.name == holder))
			return path;
	return NO_PATH;
}

static size_t extend(struct search *self, size_t from, size_t name)
{
	struct step step = { from, name };
	size_t *end = MAP_ADD(self->step_ends, KEY_OF(step), find_cycle(self, step));

	if (*end == NO_PATH) {
		*end = self->paths.len;
		ARRAY_PUSH(self->paths, (struct path){ .last = step });
	}
	return *end;
}

static void reach(struct search *self, size_t from, uint64_t address)
{
	size_t object = object_at(self->snapshot, address);

	if (object == NOT_FOUND || self->path_of[object] != NO_PATH)
		return;
	self->path_of[object] = extend(self, from, name_number_of(self->snapshot, object));
	ARRAY_PUSH(self->queue, object);
}

static void follow_edges(struct search *self, size_t object)
{
	const struct snapshot *snapshot = self->snapshot;
	const size_t *newest =
		MAP_FIND(self->newest_value, intern_key(&snapshot->addresses, object));
	size_t path = self->path_of[object];

	for (size_t i = first_edge_of(snapshot, object); i < snapshot->objects.at[object].edges_end;
	     i++)
		reach(self, path, snapshot->edges.at[i]);
	for (size_t i = newest ? *newest : NOT_FOUND; i != NOT_FOUND; i = self->older_value[i])
		reach(self, path, snapshot->dependents.at[i].value);
}

static void list_values_by_key(struct search *self)
{
	const struct snapshot *snapshot = self->snapshot;

	self->older_value = allocate(snapshot->dependents.len, sizeof *self->older_value);
	for (size_t i = 0; i < snapshot->dependents.len; i++) {
		size_t *newest = MAP_ADD(self->newest_value, KEY_OF(snapshot->dependents.at[i].key),
					 NOT_FOUND);

		self->older_value[i] = *newest;
		*newest = i;
	}
}

static void search_from(struct search *self, enum root_kind kind)
{
	self->queue.len = 0;
	FOR_EACH (root, self->snapshot->roots)
		if (root->kind == kind)
			reach(self, extend(self, NO_PATH, root->name), root->address);
	for (size_t i = 0; i < self->queue.len; i++)
		follow_edges(self, self->queue.at[i]);
}

static bool ends_in_part(struct view whole, char separator, struct view part)
{
	size_t start = whole.len - part.len;

	return whole.len > part.len && whole.at[start - 1] == separator &&
	       view_equal(view_after(whole, start), part);
}

/* The user may leave out the namespace, and the runtime leaves out the types around a nested one.
 */
static bool is_asked_for(struct view name, struct view asked)
{
	return view_equal(name, asked) || ends_in_part(name, '.', asked) ||
	       ends_in_part(asked, '+', name);
}

static void count_objects(struct search *self, struct view type)
{
	struct snapshot *snapshot = self->snapshot;
	size_t unrooted = extend(self, NO_PATH, intern_add(&snapshot->names, VIEW("[no root]")));

	for (size_t i = 0; i < snapshot->objects.len; i++) {
		size_t name = name_number_of(snapshot, i), path = self->path_of[i];

		if (!is_asked_for(intern_key(&snapshot->names, name), type))
			continue;
		if (path == NO_PATH)
			path = extend(self, unrooted, name);
		self->paths.at[path].objects++;
		self->paths.at[path].bytes += snapshot->objects.at[i].bytes;
	}
}

static void add_path(stack_map *stacks, const struct search *self, const struct path *path)
{
	ARRAY(size_t) names = { 0 };
	struct buf text = { 0 };

	for (struct step last = path->last; last.name != NOT_FOUND;
	     last = self->paths.at[last.from].last)
		ARRAY_PUSH(names, last.name);
	while (names.len > 0)
		add_frame(&text, intern_key(&self->snapshot->names, names.at[--names.len]));
	stacks_add(stacks, (struct stack){ buf_view(&text), path->objects, path->bytes });
	free(names.at);
	buf_free(&text);
}

stack_map find_roots(struct snapshot *snapshot, struct view type)
{
	struct search self = { .snapshot = snapshot };
	stack_map stacks = { 0 };

	self.path_of = allocate(snapshot->objects.len, sizeof *self.path_of);
	ARRAY_PUSH(self.paths, (struct path){ .last = { NO_PATH, NOT_FOUND } });
	list_values_by_key(&self);
	for (enum root_kind kind = 0; kind < ROOT_KINDS; kind++)
		search_from(&self, kind);
	count_objects(&self, type);
	FOR_EACH (path, self.paths)
		if (path->objects > 0)
			add_path(&stacks, &self, path);
	free(self.path_of);
	free(self.queue.at);
	return stacks;
}
