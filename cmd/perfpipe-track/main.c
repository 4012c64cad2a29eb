/* perfpipe-track: measure a commit, keep its results, and tell what has changed over time. */
#include "cmd/perfpipe-track/steps.h"
#include "common/git/commits.h"
#include "common/proc/process.h"

#define FILES                                                                                    \
	"jobs.tsv comparison.tsv samples.tsv joint.tsv history.tsv changes.tsv regressions.tsv " \
	"commits.tsv causes.tsv explained " REPORT_FILES

static struct track track = { .reports = { .title = "Performance history", .has_page = true } };
static struct cli_words imports;
static const char *out;
static bool wants_bisect, no_measure;

static const struct cli_option options[] = {
	{ "push", 0, NULL, "push the results to the remote", CLI_FLAG(&track.pushes) },
	{ "bisect", 0, NULL, "find the commit and the function behind each regression",
	  CLI_FLAG(&wants_bisect) },
	{ "import", 0, "FILE", "take in a data.js or a table; repeatable", CLI_LIST(&imports) },
	{ "no-measure", 0, NULL, "only judge what is stored", CLI_FLAG(&no_measure) },
	{ "branch", 0, "NAME", "the branch of the results (default perf-data)",
	  CLI_PASSED(&track.for_store) },
	{ "remote", 0, "REMOTE", "where that is kept (default origin)",
	  CLI_PASSED(&track.for_store) },
	{ "machine", 0, "TEXT", "what to call this machine", CLI_PASSED(&track.for_store) },
	{ "suite", 0, "FILE", "the suite (default: perfpipe.yaml)", CLI_TEXT(&track.suite) },
	{ "out", 0, "DIR", "where the files go (default: .git/perfpipe/track)", CLI_TEXT(&out) },
	DRY_RUN_OPTION,
	{ "set", 0, "[BENCHMARK:]COLUMN=VALUE", "override a setting of the suite",
	  CLI_PASSED(&track.for_matrix) },
	{ "build-timeout", 0, "DURATION", "stop a build after this long (default 30m)",
	  CLI_PASSED(&track.for_builds) },
	{ "budget", 0, "DURATION", "give up on each step after this long",
	  CLI_PASSED(&track.for_budget) },
	{ "max-rounds", 0, "N", "give up after N rounds (default 200)",
	  CLI_PASSED(&track.for_gate) },
	{ "warmup", 0, "N", "first run N rounds that do not count", CLI_PASSED(&track.for_gate) },
	{ "share-core", 0, NULL, "run a case's sides together on one core",
	  CLI_PASSED(&track.for_gate) },
	{ "threshold", 0, "[METRIC=]PCT", "the margin of no change (default 5%)",
	  CLI_PASSED(&track.for_terms) },
	{ "higher", 0, "RE", "more metrics for which higher is better",
	  CLI_PASSED(&track.for_terms) },
	{ "lower", 0, "RE", "metrics for which lower is better", CLI_PASSED(&track.for_terms) },
	{ "zero-ok", 0, "RE", "what may drop to 0", CLI_PASSED(&track.for_terms) },
	{ "recent", 0, "N", "for how many commits a change fails (default 10)",
	  CLI_PASSED(&track.for_changes) },
	{ "fail-on", 0, "VERDICTS", "the verdicts that fail", CLI_PASSED(&track.for_changes) },
	{ "no-fail", 0, NULL, "exit 0, not 1, when a row is bad",
	  CLI_FLAG(&track.reports.no_fail) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "perfpipe-track",
	.summary = "measure a commit, keep its results, and tell what has changed over time",
	.operands = "[REF|A..B]",
	.details = "REF is HEAD by default. Of a range, the commits without results are measured.",
	.example = "perfpipe-track --push --bisect",
	.options = options,
};

/* The history goes on with what is here. A push will try the remote again. */
static void pull(void)
{
	struct pipeline pipeline = store_step(&track, "pull");

	pipeline.to = "/dev/null";
	track.reports.has_trouble |= pipeline_run(&pipeline) != EXIT_FINE;
}

static void import(void)
{
	struct pipeline pipeline = store_step(&track, "import");

	ARGUMENTS(&pipeline, "--");
	pipeline_pass(&pipeline, imports);
	pipeline.to = track.reports.rows;
	if (pipeline_run(&pipeline) != EXIT_FINE)
		reports_give_up(&track.reports, track.reports.rows);
}

static void add_judging(struct pipeline *pipeline, const char *name, const char *file)
{
	STAGE(pipeline, name, "--no-fail", "--along", "commit");
	pipeline_option(pipeline, "--suite", track.suite);
	pipeline_pass(pipeline, track.for_terms);
	pipeline_pass(pipeline, track.for_changes);
	pipeline->to = in_out(file);
}

static void judge(bool is_again)
{
	struct pipeline pipeline = store_step(&track, "read");

	ARGUMENTS(&pipeline, "--commit", track.tip);
	STAGE(&pipeline, "tee", in_out("history.tsv"));
	add_judging(&pipeline, "tsv-changes", "changes.tsv");
	pipeline.is_quiet = is_again;
	if (pipeline_run(&pipeline) != EXIT_FINE)
		reports_give_up(&track.reports, track.reports.rows);
}

static void draw(void)
{
	struct pipeline page = { .from = in_out("history.tsv") };

	add_judging(&page, "html-emit", "report.html");
	ARGUMENTS(&page, "--title", track.reports.title);
	pipeline_option(&page, "--causes", track.reports.causes);
	pipeline_option(&page, "--commits", track.reports.commits);
	page.is_quiet = true; /* it would repeat the warnings of tsv-changes */
	if (pipeline_run(&page) != EXIT_FINE) {
		warning("cannot draw the page; see %s", in_out("report.html"));
		track.reports.has_trouble = true;
	}
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	bool measures = operands.len > 0 || (imports.len == 0 && !no_measure);

	if (no_measure && operands.len > 0)
		cli_usage_error("--no-measure takes no commit");
	own_folder();
	repository_require();
	track.reports.folder = report_folder(out, "track", FILES);
	track.reports.rows = in_out("changes.tsv");
	track.tip = commit_of("HEAD");
	pull();
	if (imports.len > 0)
		import();
	if (!track.suite && !(track.suite = enter_suite_folder()) && (measures || wants_bisect))
		die("there is no perfpipe.yaml in this repository; write one, or name another with "
		    "--suite");
	if (measures)
		measure_commits(&track, operands.len > 0 ? operands.at[0] : "HEAD");
	push(&track);
	judge(false);
	if (measures && !is_dry_run && confirm_changes(&track)) {
		push(&track);
		judge(true);
	}
	if (wants_bisect && !is_dry_run)
		bisect_changes(&track);
	draw();
	return cli_finish(reports_write(&track.reports));
}
