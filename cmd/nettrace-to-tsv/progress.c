#include "cmd/nettrace-to-tsv/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/clock.h"

#define ERASE_LINE_END "\033[K"

static const double FIRST_DELAY_S = 0.5, INTERVAL_S = 0.1;

bool progress_is_useful(void)
{
	return tcgetpgrp(STDERR_FILENO) == getpgrp() && !isatty(STDOUT_FILENO) &&
	       !view_is(view_of(getenv("TERM")), "dumb");
}

void progress_update(struct progress *progress, const struct input *in, uint64_t events)
{
	double now_s = now();

	if (progress->due_s == 0)
		progress->due_s = now_s + FIRST_DELAY_S;
	if (now_s < progress->due_s)
		return;

	double share = input_progress(in);
	char percent[16] = "";

	if (share >= 0)
		snprintf(percent, sizeof percent, "%.0f%%, ", 100 * share);
	/* The cursor goes back, so that whatever the pipeline prints next covers the line. */
	fprintf(stderr, "%s: %s%.1f MB, %" PRIu64 " events" ERASE_LINE_END "\r", program_name,
		percent, (double)input_offset(in) / 1e6, events);
	progress->due_s = now_s + INTERVAL_S;
	progress->is_shown = true;
}

void progress_erase(struct progress *progress)
{
	if (progress->is_shown)
		fputs(ERASE_LINE_END, stderr);
	progress->is_shown = false;
}
