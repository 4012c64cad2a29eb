/* The cells of a jobs stream, as the launcher reads them. Nothing is run. */
#include "cmd/launch-with-timeout/job.h"
#include "common/proc/command.h"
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
		struct command command = { 0 };
		struct job job = { 0 };

		job_read(&job, &reader->header, tsv_line(reader));
		/* The harness would not free what PCRE2 has allocated. */
		if (!attempt(interpret, &job) && job.settings[JOB_COMMAND])
			command_prepare(&command, job.settings[JOB_COMMAND], job.pipefail);
		command_free(&command);
		job_free(&job);
	}
	tsv_close(reader);
}
