/* Every format of bench-to-tsv, through to its rows. */
#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/rows.h"
#include "tests/fuzz/harness.h"

static void convert(void *context)
{
	struct reader *reader = context;

	read_benchmarks(reader, reader->input);
	write_rows(&standard_output, &(struct tally){ 0 });
}

void fuzz_one(struct input *in)
{
	struct reader reader = { .input = in };

	results_start();
	attempt(convert, &reader); /* so that the patterns and the JSON are freed after a failure */
	forget_patterns();
	json_object_put(reader.document.value);
}
