#include "cmd/perfpipe-track/steps.h"

struct pipeline store_step(const struct track *track, const char *action)
{
	struct pipeline pipeline = { 0 };

	STAGE(&pipeline, "tsv-store", action);
	pipeline_pass(&pipeline, track->for_store);
	return pipeline;
}

struct pipeline jobs_step(const struct track *track)
{
	struct pipeline pipeline = { 0 };

	STAGE(&pipeline, "job-matrix", "--iterations", "1");
	pipeline_pass(&pipeline, track->for_matrix);
	ARGUMENTS(&pipeline, "--", track->suite);
	return pipeline;
}

void add_checkout(const struct track *track, struct pipeline *pipeline, const char *base,
		  const char *cand)
{
	STAGE(pipeline, "job-checkout", "--skip-unbuilt", "--pin-from", track->tip);
	pipeline_pass(pipeline, track->for_builds);
	ARGUMENTS(pipeline, text_printf("base=%s", base), text_printf("cand=%s", cand));
	pipeline->to = in_out("jobs.tsv");
}

int run_gate(const struct track *track)
{
	struct pipeline pipeline = { .from = in_out("jobs.tsv"), .to = in_out("comparison.tsv") };

	STAGE(&pipeline, "job-gate", "--no-fail", "--samples", in_out("samples.tsv"));
	pipeline_pass(&pipeline, track->for_budget);
	pipeline_pass(&pipeline, track->for_terms);
	pipeline_pass(&pipeline, track->for_gate);
	return pipeline_run(&pipeline);
}

void store_rows(const struct track *track, const char *file, const char *base, const char *commit,
		bool confirms)
{
	struct pipeline pipeline = store_step(track, "add");

	ARGUMENTS(&pipeline, "--base", base, "--commit", commit, in_out(file),
		  confirms ? "--confirms" : NULL);
	if (pipeline_run(&pipeline) != EXIT_FINE)
		die("the results are not stored; they are in %s", in_out(file));
}

void push(struct track *track)
{
	if (!track->pushes)
		return;

	struct pipeline pipeline = store_step(track, "push");

	pipeline.to = "/dev/null";
	track->pushes = pipeline_run(&pipeline) == EXIT_FINE;
	track->reports.has_trouble |= !track->pushes;
}
