/* The cells of a jobs stream, as the launcher reads them. Nothing is run. */
#include "cmd/launch-with-timeout/job.h"
#include "common/proc/script.h"
#include "tests/fuzz/harness.h"

static void interpret(void *context)
{
	job_interpret(context);
}

void fuzz_one(struct input *in)
{
	struct tsv_reader *reader = tsv_open_input(in);

	jobs_require(reader);
	while (tsv_next(reader)) {
		struct job job = { 0 };

		job_read(&job, &reader->header, tsv_line(reader));
		/* The harness would not free what PCRE2 has allocated. */
		if (!attempt(interpret, &job) && job.settings[JOB_COMMAND])
			free(script_argv(job.settings[JOB_COMMAND], job.rules));
		job_free(&job);
	}
	tsv_close(reader);
}
