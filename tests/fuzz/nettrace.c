#include "cmd/nettrace-to-tsv/convert.h"
#include "tests/fuzz/harness.h"

static char *fields[] = { "Count", "TypeName", "inner=point.name" };

/* The input's size picks the options, so that a seed needs no byte for them. */
void fuzz_one(struct input *in)
{
	size_t choice = input_peek(in, SIZE_MAX).len % 4;
	struct settings settings = default_settings();

	settings.partial = true;
	settings.count = choice == 0;
	settings.only = choice == 1 ? FOR_GC : FOR_ANYTHING;
	settings.stacks = choice >= 2;
	if (choice == 3)
		settings.fields = (struct cli_words){ fields, LENGTH_OF(fields) };
	convert(in, &settings);
}
