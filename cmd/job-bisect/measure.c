#include "cmd/job-bisect/measure.h"

#include "common/base/clock.h"
#include "common/compare/comparison.h"
#include "common/proc/pipeline.h"
#include "common/stream/jobs.h"

/* Its operands follow. */
static struct pipeline checkout_stage(const struct measurer *measurer)
{
	struct pipeline pipeline = { .from = text_printf("%s/job.tsv", measurer->folder),
				     .to = text_printf("%s/rows.tsv", measurer->folder) };

	STAGE(&pipeline, "job-checkout", "--quiet", "--pin-from", measurer->pin_source);
	pipeline_option(&pipeline, "--build-timeout", measurer->build_timeout);
	return pipeline;
}

/* If a stage is in trouble, its failure line in the rows gives the cause. */
static struct tsv_reader *run(struct pipeline *pipeline)
{
	const char *rows = pipeline->to;

	pipeline->is_quiet = true;
	pipeline_run(pipeline);
	return tsv_open_path(rows);
}

const char *failure_of(const struct measurer *measurer, const char *commit)
{
	size_t number = intern_find(&measurer->tried, view_of(commit));

	return number == NOT_FOUND ? NULL : measurer->failures.at[number];
}

void prepare(struct measurer *measurer, const char *const commits[], size_t count)
{
	size_t first = measurer->tried.count;

	for (size_t i = 0; i < count && measurer->tried.count - first < measurer->parallel; i++) {
		if (intern_add(&measurer->tried, view_of(commits[i])) == measurer->failures.len)
			ARRAY_PUSH(measurer->failures, NULL);
		else if (i == 0)
			return;
	}

	struct pipeline pipeline = checkout_stage(measurer);

	ARGUMENTS(&pipeline, "--skip-unbuilt", "--parallel",
		  text_printf("%zu", measurer->parallel));
	for (size_t number = first; number < measurer->tried.count; number++) {
		const char *commit = intern_key(&measurer->tried, number).at;

		ARGUMENTS(&pipeline, text_printf("commit%zu=%s", number + 1, commit));
	}

	struct tsv_reader *in = run(&pipeline);
	size_t skip = tsv_require(in, job_column_name(JOB_SKIP));

	for (size_t number = first; tsv_next(in); number++)
		if (in->cells[skip].len > 0)
			measurer->failures.at[number] = view_dup(in->cells[skip]);
	tsv_close(in);
}

double worse_by(double pct, bool higher_is_better)
{
	return (higher_is_better ? -1 : 1) * log1p(pct / 100);
}

static struct measured read_verdict(const struct measurer *measurer, struct tsv_reader *in)
{
	struct measured measured = { VERDICT_UNCHECKED, NAN, NAN, "job-gate gave no verdict" };
	struct comparison_columns at = comparison_find(&in->header);

	for (size_t rows = 0; tsv_next(in); rows++) {
		struct comparison row = comparison_read(in, &at);

		if (rows == 0)
			measured = (struct measured){ row.figures.verdict, row.figures.pct,
						      worse_by(row.figures.pct,
							       measurer->higher_is_better),
						      view_dup(row.note) };
	}
	tsv_close(in);
	return measured;
}

struct measured measure(struct measurer *measurer, const char *base, const char *cand,
			double threshold_pct)
{
	const char *sides[] = { base, cand };

	for (size_t i = 0; i < LENGTH_OF(sides); i++) {
		if (now() >= measurer->deadline)
			return (struct measured){ VERDICT_INCONCLUSIVE, NAN, NAN,
						  "--budget ran out" };
		prepare(measurer, sides + i, LENGTH_OF(sides) - i);
		if (failure_of(measurer, sides[i]))
			return (struct measured){ VERDICT_FAILED, NAN, NAN,
						  failure_of(measurer, sides[i]) };
	}

	struct pipeline pipeline = checkout_stage(measurer);

	ARGUMENTS(&pipeline, text_printf("base=%s", base), text_printf("cand=%s", cand));
	STAGE(&pipeline, "job-gate", "--metrics", measurer->metric);
	if (!isnan(threshold_pct))
		ARGUMENTS(&pipeline, "--threshold", text_printf("%.4f%%", threshold_pct));
	ARGUMENTS(&pipeline, measurer->higher_is_better ? "--higher" : "--lower", ".");
	if (isfinite(measurer->deadline))
		ARGUMENTS(&pipeline, "--budget",
			  text_printf("%.3f", fmax(measurer->deadline - now(), 0.001)));
	pipeline_pass(&pipeline, measurer->gate_words);

	struct measured measured = read_verdict(measurer, run(&pipeline));

	if (!measurer->is_quiet)
		warning("%.7s against %.7s: %s%s", cand, base, verdict_name(measured.verdict),
			isnan(measured.pct) ? "" : text_printf(" (%+.1f%%)", measured.pct));
	return measured;
}
