/* job-randomize's placeholders. */
#include "cmd/job-randomize/template.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct view template = input_peek(in, 1 << 20);
	struct buf first = { 0 }, second = { 0 };

	if (template_expand(&first, template, template.len))
		return;
	/* A seed replays, and no pick is longer than its placeholder. */
	if (template_expand(&second, template, template.len) ||
	    !view_equal(buf_view(&first), buf_view(&second)) || first.len > template.len)
		abort();
}
