/* job-bisect: find the commit that brought each regression of a comparison. */
#include "cmd/job-bisect/cases.h"
#include "cmd/job-bisect/search.h"
#include "common/base/clock.h"
#include "common/git/commits.h"
#include "common/io/folder.h"
#include "common/io/parallel.h"

#define COLUMNS "status message commit subject last_before first_after pct traits"

/* The middle commit, and the two that may follow it. */
enum { MOST_USEFUL_BUILDS = 3 };

static struct measurer settings;
static uint64_t parallel;
static double budget;
static struct tally tally;

static const struct cli_option options[] = {
	{ "budget", 0, "DURATION", "give up after this long", CLI_SECONDS(&budget) },
	{ "build-timeout", 0, "DURATION", "stop a build after this long (default 30m)",
	  CLI_TEXT(&settings.build_timeout) },
	{ "parallel", 'j', "N", "build N commits at a time (default: the cores, up to 3)",
	  CLI_COUNT(&parallel, 1, MOST_USEFUL_BUILDS) },
	{ "quiet", 'q', NULL, "show no progress", CLI_FLAG(&settings.is_quiet) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "job-bisect",
	.summary = "find the commit that brought each regression",
	.operands = "COMPARISON [-- GATE-ARGUMENT...]",
	.min_operands = 1,
	.details = "The jobs come from standard input. Each GATE-ARGUMENT is given to job-gate.",
	.example = "job-bisect comparison.tsv < jobs.tsv",
	.options = options,
};

static char *describe(struct finding finding, const char *subject)
{
	const char *bad =
		finding.bad && is_snapshot(finding.bad) ? "the working tree" : finding.bad;
	int len = bad == finding.bad ? 7 : (int)strlen(bad);

	if (finding.kind == FOUND_COMMIT)
		return subject ? text_printf("%.7s %s", bad, subject)
			       : text_printf("the uncommitted changes");
	if (finding.kind == FOUND_RANGE)
		return text_printf("the range %.7s..%.*s: %s", finding.good, len, bad, finding.why);
	return text_printf("no commit is named: %s", finding.why);
}

static void write_row(struct tsv_writer *out, const struct view *labels, size_t count,
		      struct finding finding)
{
	static const enum status statuses[] = { [FOUND_COMMIT] = STATUS_PASS,
						[FOUND_RANGE] = STATUS_FAIL,
						[FOUND_NOTHING] = STATUS_FAIL,
						[NOT_MEASURED] = STATUS_ERROR };
	char *subject = finding.kind == FOUND_COMMIT && !is_snapshot(finding.bad)
				? commit_subject(finding.bad)
				: NULL;
	char *message = describe(finding, subject);

	tsv_put_all(out, labels, count);
	result_put(out, &tally, statuses[finding.kind], view_of(message));
	tsv_put(out, view_of(subject ? finding.bad : NULL));
	tsv_put(out, view_of(subject));
	tsv_put(out, view_of(finding.good));
	tsv_put(out, view_of(finding.bad));
	tsv_put_real(out, finding.pct);
	tsv_put_str(out, "commit,subject,last_before,first_after=text");
	tsv_end_row(out);
	output_flush(out->output);
	free(subject);
	free(message);
}

static struct finding bisect(const struct jobs *jobs, const struct regressions *regressions,
			     const struct regression *regression, struct finding hint)
{
	struct measurer measurer = settings;
	struct ends ends = follow_regression(&measurer, jobs, regressions, regression);
	double margin_pct = regression->figures.margin_pct;

	if (ends.why)
		return (struct finding){ NOT_MEASURED, .pct = NAN, .why = ends.why };
	return search(&measurer, ends.good, ends.bad,
		      worse_by(regression->figures.pct, measurer.higher_is_better),
		      isnan(margin_pct) ? DEFAULT_THRESHOLD_PCT : margin_pct, hint);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct regressions regressions = regressions_read(operands.at[0]);
	struct jobs jobs = jobs_read(tsv_open_path("-"));
	size_t labels = header_find_status(&regressions.header);
	struct finding hint = { .kind = FOUND_NOTHING };
	struct header header = { 0 };

	if (regressions.all.len > 0)
		repository_require();
	for (size_t column = 0; column < labels; column++) {
		struct view name = header_name(&regressions.header, column);

		header_add(&header, view_is_one_of(name, COLUMNS) ? key_name(name) : name);
	}
	header_add_words(&header, COLUMNS);

	struct tsv_writer out = tsv_stdout(&header);

	settings.folder = scratch_folder();
	settings.gate_words = (struct cli_words){ operands.at + 1, operands.len - 1 };
	settings.parallel = parallel ? parallel : MIN(thread_count(), MOST_USEFUL_BUILDS);
	settings.deadline = budget > 0 ? now() + budget : INFINITY;
	for (size_t i = 0; i < regressions.all.len; i++) {
		struct finding finding = bisect(&jobs, &regressions, &regressions.all.at[i], hint);

		write_row(&out, regressions.all.at[i].cells, labels, finding);
		if (finding.kind == FOUND_COMMIT)
			hint = finding;
	}
	return regressions.all.len > 0 ? tally_finish(&tally) : cli_finish(EXIT_FINE);
}
