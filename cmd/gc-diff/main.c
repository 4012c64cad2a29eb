/* gc-diff: compare the garbage collections of two traces, or of two folders of traces. */
#include <unistd.h>

#include "cmd/gc-diff/traces.h"
#include "common/pipe/tsv_writer.h"
#include "common/proc/pipeline.h"

/* Few, since each one more makes a change harder to prove: five traces a side can prove six. */
#define MAIN_METRICS \
	"^(gc_count|pause_total_ms|pause_p95_ms|allocated_bytes|promoted_bytes|heap_peak_bytes)$"

/* tsv-each gives its scripts no standard input, so ours reaches them by another descriptor. */
enum { KEPT_STDIN = 9 };

static struct cli_words for_each, for_diff, choice, for_both;
static bool partial;

static const struct cli_option options[] = {
	{ "metric", 0, "RE", "compare the columns of gc-summary --all that match",
	  CLI_PASSED(&choice) },
	{ "metrics", 0, "COLUMNS", "compare these columns of it", CLI_PASSED(&choice) },
	{ "threshold", 0, "[METRIC=]PCT", "the margin of no change (default 5%)",
	  CLI_PASSED(&for_diff) },
	{ "floor", 0, "[METRIC=]N", "the least margin, in the metric's own unit",
	  CLI_PASSED(&for_diff) },
	{ "fail-on", 0, "VERDICTS", "the verdicts that fail", CLI_PASSED(&for_diff) },
	{ "partial", 0, NULL, "accept traces that are cut or have lost events",
	  CLI_FLAG(&partial) },
	{ "parallel", 'j', "N", "read N traces at a time (default 1)", CLI_PASSED(&for_each) },
	{ "show", 0, NULL, "print the pipeline instead of running it", CLI_FLAG(&is_dry_run) },
	{ "no-fail", 0, NULL, "exit 0, not 1, when a row is bad", CLI_PASSED(&for_both) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "gc-diff",
	.summary = "compare the garbage collections of two traces or folders of traces",
	.operands = "BASE CAND",
	.min_operands = 2,
	.example = "gc-diff base/ cand/",
	.options = options,
};

static bool is_stdin(const char *path)
{
	return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
}

/* Adds the rows of one side, as arguments of printf. */
static void add_side(struct pipeline *pipeline, const char *variant, char *path)
{
	if (is_stdin(path)) {
		pipeline_show(text_printf("exec %d<&0", KEPT_STDIN), NULL);
		dup2(STDIN_FILENO, KEPT_STDIN);
		ARGUMENTS(pipeline, variant, text_printf("/dev/fd/%d", KEPT_STDIN));
		return;
	}

	struct cli_words traces = find_traces(path);

	for (size_t i = 0; i < traces.len; i++) {
		struct buf cell = { 0 };

		buf_add_str(&cell, traces.at[i][0] == '-' ? "./" : "");
		tsv_escape(&cell, view_of(traces.at[i]));
		ARGUMENTS(pipeline, variant, buf_str(&cell));
	}
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct pipeline pipeline = { 0 };

	if (is_stdin(operands.at[0]) && is_stdin(operands.at[1]))
		cli_usage_error("only one of BASE and CAND can be standard input");
	if (!is_dry_run) /* a bare container has only the shell's own printf */
		STAGE(&pipeline, "/bin/sh", "-c", "\"$0\" \"$@\"");
	ARGUMENTS(&pipeline, "printf", "%s\\t%s\\n", "variant", "file");
	add_side(&pipeline, "base", operands.at[0]);
	add_side(&pipeline, "cand", operands.at[1]);
	STAGE(&pipeline, "tsv-each");
	pipeline_pass(&pipeline, for_each);
	ARGUMENTS(&pipeline,
		  text_printf("gc-filter%s \"$file\" | gc-summary%s", partial ? " --partial" : "",
			      choice.len > 0 ? " --all" : ""));
	STAGE(&pipeline, "tsv-diff", "--by", "variant");
	pipeline_pass(&pipeline, for_diff);
	pipeline_pass(&pipeline, choice);
	pipeline_option(&pipeline, "--metric", choice.len > 0 ? NULL : MAIN_METRICS);
	pipeline_pass(&pipeline, for_both);
	if (isatty(STDOUT_FILENO)) {
		STAGE(&pipeline, "tsv-table");
		pipeline_pass(&pipeline, for_both);
	}
	return cli_finish(pipeline_run(&pipeline));
}
