/* The lines of a log, which must come out without line ends or escape sequences. */
#include "common/io/log_lines.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct log_lines lines = { .input = in };
	struct view line;

	while (log_next_line(&lines, &line))
		if (view_find(line, "\n") || view_find(line, "\r") || view_find(line, "\033"))
			abort();
	buf_free(&lines.clean);
}
