/* gc-diff: compare the garbage collections of two traces, or of two folders of traces. */
#include <inttypes.h>
#include <unistd.h>

#include "cmd/gc-diff/script.h"
#include "cmd/gc-diff/traces.h"
#include "common/proc/process.h"
#include "common/stream/result.h"

/* Few, since each one more makes a change harder to prove: five traces a side can prove six. */
#define MAIN_METRICS \
	"^(gc_count|pause_total_ms|pause_p95_ms|allocated_bytes|promoted_bytes|heap_peak_bytes)$"

/* tsv-each gives its scripts no standard input, so ours reaches them by another descriptor. */
#define KEEP_STDIN "exec 9<&0\n"
#define KEPT_STDIN "/dev/fd/9"

enum { MAX_PARALLEL = 128 }; /* that of tsv-each */

static const char *metric, *fail_on;
static struct cli_words thresholds, floors;
static uint64_t parallel = 1;
static bool partial, show;
static struct tally tally;

static const struct cli_option options[] = {
	{ "metric", 0, "RE", "compare the columns of gc-summary --all that match",
	  CLI_TEXT(&metric) },
	{ "threshold", 0, "[METRIC=]PCT", "the change that counts as the same (default 5%)",
	  CLI_LIST(&thresholds) },
	{ "floor", 0, "[METRIC=]N", "the least such change, in the metric's own unit",
	  CLI_LIST(&floors) },
	{ "fail-on", 0, "VERDICTS", "what fails (default: regression,suspect,missing)",
	  CLI_TEXT(&fail_on) },
	{ "partial", 0, NULL, "accept traces that are cut or have lost events",
	  CLI_FLAG(&partial) },
	{ "parallel", 'j', "N", "read N traces at a time (default 1)",
	  CLI_COUNT(&parallel, 1, MAX_PARALLEL) },
	{ "show", 0, NULL, "print the pipeline instead of running it", CLI_FLAG(&show) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "gc-diff",
	.summary = "compare the garbage collections of two traces or folders of traces",
	.operands = "BASE CAND",
	.min_operands = 2,
	.max_operands = 2,
	.example = "gc-diff base/ cand/",
	.options = options,
};

static bool is_stdin(const char *path)
{
	return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
}

/* Adds the rows of one side, as arguments of printf. */
static void add_side(struct buf *script, const char *variant, char *path)
{
	if (is_stdin(path)) {
		buf_printf(script, " \\\n  %s " KEPT_STDIN, variant);
		return;
	}

	struct cli_words traces = find_traces(path);
	struct buf cell = { 0 };

	for (size_t i = 0; i < traces.len; i++) {
		cell.len = 0;
		if (traces.at[i][0] == '-')
			buf_add_str(&cell, "./");
		tsv_escape(&cell, view_of(traces.at[i]));
		buf_printf(script, " \\\n  %s ", variant);
		shell_quote(script, buf_view(&cell));
		free(traces.at[i]);
	}
	free(traces.at);
	buf_free(&cell);
}

static void add_summaries(struct buf *script)
{
	buf_add_str(script, " |\ntsv-each");
	if (parallel > 1)
		buf_printf(script, " -j %" PRIu64, parallel);
	buf_printf(script, " 'gc-filter%s \"$file\" | gc-summary%s'", partial ? " --partial" : "",
		   metric ? " --all" : "");
}

static void add_comparison(struct buf *script)
{
	buf_add_str(script, " |\ntsv-diff --by variant");
	for (size_t i = 0; i < thresholds.len; i++)
		script_add_option(script, "--threshold", thresholds.at[i]);
	for (size_t i = 0; i < floors.len; i++)
		script_add_option(script, "--floor", floors.at[i]);
	if (fail_on)
		script_add_option(script, "--fail-on", fail_on);
	if (tally.no_fail)
		buf_add_str(script, " --no-fail");
	buf_add_str(script, " \\\n ");
	script_add_option(script, "--metric", metric ? metric : MAIN_METRICS);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct buf script = { 0 };

	if (is_stdin(operands.at[0]) && is_stdin(operands.at[1]))
		cli_usage_error("only one of BASE and CAND can be standard input");
	script_add_path(&script);
	if (is_stdin(operands.at[0]) || is_stdin(operands.at[1]))
		buf_add_str(&script, KEEP_STDIN);
	buf_add_str(&script, "printf '%s\\t%s\\n' variant file");
	add_side(&script, "base", operands.at[0]);
	add_side(&script, "cand", operands.at[1]);
	add_summaries(&script);
	add_comparison(&script);
	if (isatty(STDOUT_FILENO))
		buf_printf(&script, " |\ntsv-table%s", tally.no_fail ? " --no-fail" : "");
	buf_add_char(&script, '\n');

	if (!show)
		script_run(buf_view(&script));
	buf_add(&standard_output.buf, buf_view(&script));
	output_commit(&standard_output);
	buf_free(&script);
	return cli_finish(EXIT_FINE);
}
