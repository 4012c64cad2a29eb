/*
 * An async method that waits lives in a box, which is its task. References are listed in the order
 * of the fields, and those of the method's state end with its own task and then what it awaits.
 */
#include "cmd/heap-filter/awaits.h"

#include "common/dotnet/spelling.h"

enum { LONGEST_CHAIN = 200 };

static bool is_box(const struct snapshot *snapshot, size_t object)
{
	struct view name = type_name_of(snapshot, object);

	return view_starts_with(name, "AsyncStateMachineBox`1[") ||
	       view_starts_with(name, "StateMachineBox`1[");
}

static bool is_awaiter(struct view type)
{
	return view_take(&type, "System.Runtime.CompilerServices.") &&
	       view_find(type, "TaskAwaiter");
}

static size_t target_of(const struct snapshot *snapshot, size_t edge)
{
	return object_at(snapshot, snapshot->edges.at[edge]);
}

/*
 * NOT_FOUND unless the holder refers to the box, and to another object after it. MVC awaits an
 * action through a boxed awaiter, which lies among delegates and refers to the action's task.
 */
static size_t last_after(const struct snapshot *snapshot, size_t holder, size_t box)
{
	size_t edge = first_edge_of(snapshot, holder), end = snapshot->objects.at[holder].edges_end;
	size_t last = NOT_FOUND;

	while (edge < end && target_of(snapshot, edge) != box)
		edge++;
	while (++edge < end && (last = target_of(snapshot, edge)) != NOT_FOUND)
		if (is_awaiter(type_name_of(snapshot, last)) &&
		    first_edge_of(snapshot, last) < snapshot->objects.at[last].edges_end)
			return target_of(snapshot, first_edge_of(snapshot, last));
	return last;
}

/* NOT_FOUND if the object is no box, or its method is running or has ended. */
static size_t awaited_by(const struct snapshot *snapshot, size_t box)
{
	size_t end = snapshot->objects.at[box].edges_end;

	if (!is_box(snapshot, box) || end == first_edge_of(snapshot, box))
		return NOT_FOUND;

	size_t last = target_of(snapshot, end - 1);

	/* In a debug build, the method's state is an object of its own, such as <Pay>d__3. */
	if (last != NOT_FOUND && view_starts_with(type_name_of(snapshot, last), "<"))
		return last_after(snapshot, last, box);
	return last_after(snapshot, box, box);
}

/* The box's last type argument is the method's state: "...Box`1[Result,Shop+<Pay>d__3]". */
static void add_method(struct buf *stack, struct view box)
{
	struct buf function = { 0 }, name = { 0 };
	size_t start = box.len - 1;

	for (int depth = 0; start > 0 && (depth > 0 || box.at[start - 1] != ','); start--)
		depth += (box.at[start - 1] == ']') - (box.at[start - 1] == '[');
	buf_printf(&function, "%.*s.MoveNext", (int)(box.len - 1 - start), box.at + start);
	add_source_name(&name, buf_view(&function));
	add_frame(stack, buf_view(&name));
	buf_free(&function);
	buf_free(&name);
}

stack_map find_awaits(const struct snapshot *snapshot)
{
	bool *is_awaited = allocate(snapshot->objects.len, sizeof *is_awaited);
	stack_map stacks = { 0 };
	struct buf text = { 0 };

	for (size_t i = 0, inner; i < snapshot->objects.len; i++)
		if ((inner = awaited_by(snapshot, i)) != NOT_FOUND)
			is_awaited[inner] = true;
	for (size_t i = 0; i < snapshot->objects.len; i++) {
		size_t object = i, inner;
		uint64_t bytes = 0;

		text.len = 0;
		for (int depth = 0; !is_awaited[i] && depth < LONGEST_CHAIN &&
				    (inner = awaited_by(snapshot, object)) != NOT_FOUND;
		     depth++, object = inner) {
			add_method(&text, type_name_of(snapshot, object));
			bytes += snapshot->objects.at[object].bytes;
		}
		if (text.len == 0 || is_box(snapshot, object))
			continue; /* its innermost method is running */
		add_frame(&text, type_name_of(snapshot, object));
		stacks_add(&stacks, (struct stack){ buf_view(&text), 1, bytes });
	}
	buf_free(&text);
	free(is_awaited);
	return stacks;
}
