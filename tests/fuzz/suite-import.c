/* The three formats of suite-import. */
#include "cmd/suite-import/import.h"
#include "tests/fuzz/harness.h"

struct work {
	struct import import;
	struct input *in;
};

static void import_whole(void *context)
{
	struct work *work = context;

	import_file(&work->import, work->in);
	writer_finish(&work->import.out);
}

void fuzz_one(struct input *in)
{
	struct work work = { .in = in };

	/* The harness frees only our own memory. */
	if (attempt(import_whole, &work))
		yaml_emitter_delete(&work.import.out.emitter);
}
