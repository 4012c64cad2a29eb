/* SuperPMI's CSV layouts. */
#include "cmd/superpmi-to-tsv/files.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct totals totals;

	totals_start(&totals);
	add_file(&totals, in);
}
