/* span-filter: turn a trace's events into one row for each request, call or other activity. */
#include "cmd/span-filter/rows.h"

static struct event_choice choice = { EVERY_EVENT };
static struct event_request request = { .subset = "spans waits" };

static const struct cli_option options[] = {
	{ "from", 0, "MS", "keep spans that start from this time on", CLI_REAL(&choice.from_ms) },
	{ "to", 0, "MS", "keep spans that start up to this time", CLI_REAL(&choice.to_ms) },
	{ "pid", 0, "PID", "keep only this process", CLI_COUNT(&choice.pid, 0, UINT32_MAX) },
	PARTIAL_OPTION(request),
	{ 0 },
};

static const struct cli_program program = {
	.name = "span-filter",
	.summary = "turn a trace's events into one row for each request, call or other activity",
	.operands = "[FILE]",
	.example = "span-filter service.nettrace | tsv-top duration_ms",
	.options = options,
};

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	choice_check(&choice);

	struct events in = events_open(files.at[0], request);

	write_spans(&in, &choice);
	return cli_finish(EXIT_FINE);
}
