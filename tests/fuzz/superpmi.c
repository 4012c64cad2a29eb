/* SuperPMI's CSV layouts. */
#include "cmd/superpmi-to-tsv/totals.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct totals totals;

	totals_start(&totals);
	totals_read(&totals, in, VIEW("fuzz"), DIFF);
	totals_free(&totals);
}
