/* timeline-emit: write GCs, spans, methods, counters and samples as one timeline for Perfetto. */
#include "cmd/timeline-emit/streams.h"

/* Part of a timeline would pass for the whole, so the message is all that this one holds. */
static void emit_failure(const char *report)
{
	struct timeline timeline = { 0 };
	struct track track = timeline_track(&timeline, VIEW("error"), view_of(report));

	event_begin(&timeline, INSTANT, track, view_of(report), 0);
	timeline_write(&timeline);
}

static const struct cli_program program = {
	.name = "timeline-emit",
	.summary = "write GCs, spans, methods, counters and samples as a timeline",
	.operands = "[FILE...]",
	.example = "timeline-emit gcs.tsv spans.tsv samples.tsv > timeline.json",
	.emit_failure = emit_failure,
};

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct timeline timeline = { 0 };

	for (size_t i = 0; i < files.len; i++) {
		struct tsv_reader *in = tsv_open_path(files.at[i]);

		add_table(&timeline, in);
		tsv_close(in);
	}
	timeline_write(&timeline);
	return cli_finish(EXIT_FINE);
}
