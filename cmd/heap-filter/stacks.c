#include "cmd/heap-filter/stacks.h"

#include "common/pipe/tsv_writer.h"
#include "common/stream/schema.h"

void add_frame(struct buf *stack, struct view name)
{
	buf_add_frame(buf_separate(stack, ";"), name);
}

void stacks_add(stack_map *stacks, struct stack stack)
{
	struct stack *sum = MAP_ADD(*stacks, stack.text, (struct stack){ 0 });

	*sum = (struct stack){ MAP_KEY(*stacks, sum), sum->objects + stack.objects,
			       sum->bytes + stack.bytes };
}

struct stack stacks_find(const stack_map *stacks, struct view text)
{
	const struct stack *found = MAP_FIND(*stacks, text);

	return found ? *found : (struct stack){ .text = text };
}

static int by_bytes(const void *a, const void *b)
{
	const struct stack *left = a, *right = b;

	if (left->bytes != right->bytes)
		return left->bytes > right->bytes ? -1 : 1;
	return view_compare(left->text, right->text);
}

void stacks_sort(stack_map *stacks)
{
	ARRAY_SORT(*stacks, by_bytes);
}

void stacks_write(stack_map stacks)
{
	struct tsv_writer out = tsv_stdout_words("stack weight object_count " TRAITS_COLUMN);

	stacks_sort(&stacks);
	FOR_EACH (stack, stacks) {
		tsv_put(&out, stack->text);
		tsv_put_uint(&out, stack->bytes);
		tsv_put_uint(&out, stack->objects);
		tsv_put_str(&out, "weight=bytes");
		tsv_end_row(&out);
	}
}
