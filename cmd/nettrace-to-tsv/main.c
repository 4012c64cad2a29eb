/*
 * nettrace-to-tsv: turn a .NET EventPipe trace into events in time order.
 *
 * convert.c joins the stages: trace.h reads, selection.h filters, sorter.h orders, rows.h writes.
 * To teach the program a new runtime event, add it to layouts.txt.
 */
#include "cmd/nettrace-to-tsv/convert.h"
#include "cmd/nettrace-to-tsv/progress.h"

static struct settings settings;
static bool quiet;

static const struct cli_option options[] = {
	{ "provider", 0, "RE", "keep the events whose provider matches",
	  CLI_PATTERN(&settings.provider) },
	{ "event", 'e', "RE", "keep the events whose name matches", CLI_PATTERN(&settings.event) },
	{ "from", 0, "MS", "keep the events at or after this time", CLI_REAL(&settings.from_ms) },
	{ "to", 0, "MS", "keep the events at or before this time", CLI_REAL(&settings.to_ms) },
	{ "only", 0, "STEP", "keep just what the next step needs, such as gc or spans",
	  CLI_CHOICE(&settings.only, PURPOSE_NAMES) },
	{ "field", 0, "NAME", "add a payload field as a column; COLUMN=NAME renames it",
	  CLI_NAMES(&settings.fields) },
	{ "stacks", 0, NULL, "add the column stack, of addresses", CLI_FLAG(&settings.stacks) },
	{ "count", 0, NULL, "count the events of each kind instead", CLI_FLAG(&settings.count) },
	{ "no-marks", 0, NULL, "leave out TraceStart, EventsLost and TraceEnd, to count rows",
	  CLI_FLAG(&settings.no_marks) },
	{ "partial", 0, NULL, "only warn if the trace is cut, damaged or has lost events",
	  CLI_FLAG(&settings.partial) },
	{ "quiet", 'q', NULL, "show no progress", CLI_FLAG(&quiet) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "nettrace-to-tsv",
	.summary = "turn a .NET EventPipe trace into events in time order",
	.operands = "[FILE]",
	.example = "nettrace-to-tsv --event ExceptionThrown --field ExceptionType app.nettrace",
	.options = options,
};

int main(int argc, char **argv)
{
	settings = default_settings();

	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	if (settings.from_ms > settings.to_ms)
		cli_usage_error("--from is later than --to");
	if (settings.count && (settings.stacks || settings.fields.len > 0))
		cli_usage_error("--count has no place for --stacks or --field");
	settings.stacks |= settings.only == FOR_CPU || settings.only == FOR_WAITS;
	settings.progress = !quiet && progress_is_useful();
	convert(input_open(files.at[0]), &settings);
	return cli_finish(EXIT_FINE);
}
