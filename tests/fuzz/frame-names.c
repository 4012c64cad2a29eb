/* The tidying of names in stack-fold. Each line is a symbol, and the next its module. */
#include "common/io/lines.h"
#include "common/profile/names.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct name_style style = { true, true, true, true, true };
	struct view text = read_text(in, 1 << 20);
	struct buf stack = { 0 };

	for (struct view symbol, module;
	     view_split(&text, '\n', &symbol) && view_split(&text, '\n', &module);) {
		stack.len = 0;
		add_frame_name(&stack, symbol, module, &style);
		if (stack.len > 0 && !view_ends_with(buf_view(&stack), ";"))
			abort();
	}
	buf_free(&stack);
}
