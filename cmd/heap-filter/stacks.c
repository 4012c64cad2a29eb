#include "cmd/heap-filter/stacks.h"

#include "common/pipe/tsv_writer.h"
#include "common/stream/schema.h"

void add_frame(struct buf *stack, struct view name)
{
	buf_separate(stack, ";");
	buf_add_frame(stack, name);
}

void stacks_add(struct stacks *stacks, struct stack stack)
{
	size_t number = intern_add(&stacks->texts, stack.text);

	if (number == stacks->all.len)
		ARRAY_PUSH(stacks->all,
			   (struct stack){ .text = intern_key(&stacks->texts, number) });
	stacks->all.at[number].objects += stack.objects;
	stacks->all.at[number].bytes += stack.bytes;
}

struct stack stacks_find(const struct stacks *stacks, struct view text)
{
	size_t number = intern_find(&stacks->texts, text);

	return number == NOT_FOUND ? (struct stack){ .text = text } : stacks->all.at[number];
}

static int by_bytes(const void *a, const void *b)
{
	const struct stack *left = a, *right = b;

	if (left->bytes != right->bytes)
		return left->bytes > right->bytes ? -1 : 1;
	return view_compare(left->text, right->text);
}

void stacks_sort(struct stacks *stacks)
{
	ARRAY_SORT(stacks->all, by_bytes);
}

void stacks_write(struct stacks stacks)
{
	struct tsv_writer out = tsv_stdout_words("stack weight object_count " TRAITS_COLUMN);

	stacks_sort(&stacks);
	for (size_t i = 0; i < stacks.all.len; i++) {
		tsv_put(&out, stacks.all.at[i].text);
		tsv_put_uint(&out, stacks.all.at[i].bytes);
		tsv_put_uint(&out, stacks.all.at[i].objects);
		tsv_put_str(&out, "weight=bytes");
		tsv_end_row(&out);
	}
}
