/* github-action-benchmark's data.js, through to its rows. */
#include "cmd/tsv-store/tables.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct buf table = { 0 };

	convert_data_js(in, &table);
	buf_free(&table);
}
