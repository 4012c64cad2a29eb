/* perfpipe-compare: is the candidate slower than the base, why, and since which commit? */

#include "cmd/perfpipe-compare/shards.h"
#include "cmd/perfpipe-compare/sides.h"
#include "common/git/git.h"
#include "common/io/yaml_tree.h"
#include "common/proc/pipeline.h"
#include "common/proc/process.h"
#include "common/report/reports.h"

#define FILES                                                                                   \
	"jobs.tsv comparison.tsv samples.tsv causes.tsv commits.tsv " REPORT_FILES " " PROFILES \
	" " SHARD_FILE
#define PROFILES "explained"

static const char *suite, *out, *shard, *base_variant, *script;
static bool no_explain, no_quieter, wants_bisect, wants_join;
static struct cli_words for_matrix, for_checkout, for_builds, for_gate, for_all_gates, for_stages;
static struct reports reports = { .title = "Performance" };

/* As settings of the jobs, these hold in every step. */
static void set_for_jobs(const struct cli_option *option, const char *value)
{
	cli_set_list(option, "--set");
	cli_set_list(option,
		     text_printf("%s=%s",
				 strcmp(option->name, "prepare") == 0 ? "setup" : option->name,
				 value));
}

static const struct cli_option options[] = {
	{ "suite", 0, "FILE", "the suite (default: perfpipe.yaml)", CLI_TEXT(&suite) },
	{ "set", 0, "[BENCHMARK:]COLUMN=VALUE", "override a setting of the suite",
	  CLI_PASSED(&for_matrix) },
	{ "build", 0, "SCRIPT", "build each side with this", CLI_PASSED(&for_checkout) },
	{ "build-timeout", 0, "DURATION", "stop a build after this long (default 30m)",
	  CLI_PASSED(&for_builds) },
	{ "pin", 0, "PATH", "give every commit the candidate's PATH", CLI_PASSED(&for_checkout) },
	{ "bisect", 0, NULL, "find the commit behind each regression", CLI_FLAG(&wants_bisect) },
	{ "no-explain", 0, NULL, "do not look for the function behind it", CLI_FLAG(&no_explain) },
	{ "no-quieter", 0, NULL, "judge plain wall time, however noisy", CLI_FLAG(&no_quieter) },
	{ "out", 0, "DIR", "where the files go (default: .git/perfpipe/compare)", CLI_TEXT(&out) },
	{ "shard", 0, "K/N", "run only the Kth of N shares of the benchmarks", CLI_TEXT(&shard) },
	{ "join", 0, NULL, "make one report of the shares in the folders given",
	  CLI_FLAG(&wants_join) },
	DRY_RUN_OPTION,
	{ "script", 0, "SCRIPT", "job-gate's SCRIPT", CLI_TEXT(&script) },
	{ "base", 0, "VARIANT", "the base among a suite's variants", CLI_TEXT(&base_variant) },
	{ "budget", 0, "DURATION", "give up on each step after this long",
	  CLI_PASSED(&for_stages) },
	{ "metrics", 0, "COLUMNS", "what to judge", CLI_PASSED(&for_gate) },
	{ "metric", 0, "RE", "judge the metrics that match", CLI_PASSED(&for_gate) },
	{ "only", 0, "LABEL=VALUE", "judge only the benchmarks with that label",
	  CLI_PASSED(&for_gate) },
	{ "prepare", 0, "SCRIPT", "run this before each run, untimed", CLI_CALL(set_for_jobs),
	  .to.list = &for_matrix },
	{ "expect", 0, "RE", "fail a run whose output does not match", CLI_CALL(set_for_jobs),
	  .to.list = &for_matrix },
	{ "runs", 0, "N", "run each side exactly N times", CLI_PASSED(&for_gate) },
	{ "fail-fast", 0, NULL, "stop as soon as a row fails for certain", CLI_PASSED(&for_gate) },
	{ "threshold", 0, "[METRIC=]PCT", "the margin of no change (default 5%)",
	  CLI_PASSED(&for_gate) },
	{ "floor", 0, "[METRIC=]N", "the least margin, in the metric's own unit",
	  CLI_PASSED(&for_gate) },
	{ "higher", 0, "RE", "more metrics for which higher is better", CLI_PASSED(&for_gate) },
	{ "lower", 0, "RE", "metrics for which lower is better", CLI_PASSED(&for_gate) },
	{ "zero-ok", 0, "RE", "what may drop to 0", CLI_PASSED(&for_gate) },
	{ "share-core", 0, NULL, "run a case's sides together on one core",
	  CLI_PASSED(&for_all_gates) },
	{ "max-rounds", 0, "N", "give up after N rounds (default 200)",
	  CLI_PASSED(&for_all_gates) },
	{ "warmup", 0, "N", "first run N rounds that do not count", CLI_PASSED(&for_all_gates) },
	{ "seed", 0, "N", "order the runs by seed N", CLI_PASSED(&for_all_gates) },
	{ "fail-on", 0, "VERDICTS", "the verdicts that fail", CLI_PASSED(&for_gate) },
	{ "no-fail", 0, NULL, "exit 0, not 1, when a row is bad", CLI_FLAG(&reports.no_fail) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "perfpipe-compare",
	.summary = "tell whether a change is slower, why, and since which commit",
	.operands = "[BASE[..CAND]] [-- COMMAND...]",
	.details = "BASE defaults to where the branch left the default branch, and CAND to the "
		   "working\n"
		   "tree. Without COMMAND, the benchmarks are those of perfpipe.yaml.",
	.example = "perfpipe-compare main --build make -- ./app",
	.options = options,
};

/* One word is a script, and several are a program and its arguments. */
static const char *command_of(char **words)
{
	struct buf command = { 0 };

	if (!words[0])
		cli_usage_error("COMMAND is missing after --");
	if (!words[1])
		return words[0];
	for (; *words; words++)
		shell_quote(buf_separate(&command, " "), view_of(*words));
	return buf_str(&command);
}

static bool has_variants(void)
{
	static struct arena arena;

	return suite && node_members(node_find(
				yaml_tree_read(input_open(suite), &arena, REFUSE_REPEATED_KEYS),
				"variants"));
}

/* `sides` is zeroed for a suite with variants. */
static int make_jobs(const char *command, struct sides sides)
{
	struct pipeline pipeline = { .to = in_out("jobs.tsv") };

	STAGE(&pipeline, "job-matrix", "--iterations", "1");
	pipeline_option(&pipeline, "--shard", shard);
	pipeline_option(&pipeline, "--command", command);
	pipeline_pass(&pipeline, for_matrix);
	pipeline_option(&pipeline, "--", suite);
	STAGE(&pipeline, "job-checkout");
	pipeline_pass(&pipeline, for_checkout);
	pipeline_pass(&pipeline, for_builds);
	if (sides.base)
		ARGUMENTS(&pipeline, text_printf("base=%s", sides.base),
			  text_printf("cand=%s", sides.cand));
	return pipeline_run(&pipeline);
}

static struct pipeline step_on_jobs(const char *name, const char *file)
{
	struct pipeline pipeline = { .from = in_out("jobs.tsv"), .to = in_out(file) };

	STAGE(&pipeline, name, "--no-fail");
	pipeline_pass(&pipeline, for_stages);
	return pipeline;
}

/* A bad option is not to be found only after the builds. */
static void check_gate_options(void)
{
	struct pipeline pipeline = { .to = "/dev/null" };

	STAGE(&pipeline, "job-gate", "--version");
	pipeline_pass(&pipeline, for_stages);
	pipeline_pass(&pipeline, for_gate);
	pipeline_pass(&pipeline, for_all_gates);
	if (pipeline_run(&pipeline) != EXIT_FINE)
		die("nothing was judged");
}

/* The arguments of every gate, a bisect's too. */
static void add_how_to_measure(struct pipeline *pipeline)
{
	ARGUMENTS(pipeline, no_quieter ? NULL : "--quieter");
	pipeline_pass(pipeline, for_all_gates);
	pipeline_option(pipeline, "--", script);
}

static int measure(void)
{
	struct pipeline pipeline = step_on_jobs("job-gate", "comparison.tsv");

	ARGUMENTS(&pipeline, "--samples", in_out("samples.tsv"));
	pipeline_option(&pipeline, "--shards",
			shard && strchr(shard, '/') ? strchr(shard, '/') + 1 : NULL);
	pipeline_option(&pipeline, "--base", base_variant);
	pipeline_pass(&pipeline, for_gate);
	add_how_to_measure(&pipeline);
	return pipeline_run(&pipeline);
}

static int explain(void)
{
	struct pipeline pipeline = step_on_jobs("job-explain", "causes.tsv");

	pipeline_option(&pipeline, "--base", base_variant);
	ARGUMENTS(&pipeline, "--dir", in_out(PROFILES), reports.rows);
	return pipeline_run(&pipeline);
}

static int bisect(void)
{
	struct pipeline pipeline = step_on_jobs("job-bisect", "commits.tsv");

	pipeline_pass(&pipeline, for_builds);
	ARGUMENTS(&pipeline, reports.rows, "--");
	add_how_to_measure(&pipeline);
	return pipeline_run(&pipeline);
}

/* Trouble in a later step fails the command, but the verdict is still reported. */
static const char *answer_if(int status, const char *name)
{
	reports.has_trouble |= status > EXIT_FINE;
	return status == EXIT_FINE ? in_out(name) : NULL;
}

static void compare(const char *range, const char *command)
{
	struct sides sides = { 0 };

	if (!suite && !command && !(suite = enter_suite_folder()))
		die("there is no perfpipe.yaml%s; write one, name another with --suite, or give a "
		    "command after --",
		    repository_find() ? " in this repository" : " here, and no git repository");
	if (!has_variants()) {
		repository_require();
		sides = choose_sides(range ? range : "");
		reports.title = text_printf("Performance against %.7s", sides.base);
	} else if (range || wants_bisect) {
		cli_usage_error("%s has variants, so there are no commits to compare or bisect",
				suite);
	}
	if (!is_dry_run)
		check_gate_options();
	if (make_jobs(command, sides) != EXIT_FINE)
		reports_give_up(&reports, in_out("jobs.tsv"));
	if (measure() != EXIT_FINE)
		reports_give_up(&reports, reports.rows);
	if (!no_explain)
		reports.causes = answer_if(explain(), "causes.tsv");
	if (wants_bisect)
		reports.commits = answer_if(bisect(), "commits.tsv");
	if (shard && !reports.has_trouble)
		reports.has_trouble =
			mark_shard(out, shard,
				   sides.base ? text_printf("%s %s", sides.base, sides.cand)
					      : suite) != EXIT_FINE;
}

static void join(struct cli_words folders)
{
	require_every_shard(folders);
	if (join_file(out, folders, "comparison.tsv") > EXIT_BAD_RESULT)
		reports_give_up(&reports, reports.rows);
	answer_if(join_file(out, folders, "samples.tsv"), "samples.tsv");
	reports.causes = answer_if(join_file(out, folders, "causes.tsv"), "causes.tsv");
	reports.commits = answer_if(join_file(out, folders, "commits.tsv"), "commits.tsv");
}

int main(int argc, char **argv)
{
	char **command = cli_take_command(&argc, argv);
	struct cli_words operands = cli_parse(&program, argc, argv);

	if (operands.len > 1 && !wants_join)
		cli_usage_error("extra operand %s; write BASE..CAND, or put -- before a command",
				operands.at[1]);
	own_folder();
	out = report_folder(
		out,
		shard ? text_printf("compare-%.*s", (int)strspn(shard, "0123456789"), shard)
		      : "compare",
		FILES);
	reports.folder = out;
	reports.rows = in_out("comparison.tsv");
	if (wants_join)
		join(operands);
	else
		compare(operands.len > 0 ? operands.at[0] : NULL,
			command ? command_of(command) : NULL);
	return cli_finish(reports_write(&reports));
}
