#include "cmd/job-bisect/cases.h"

#include "common/base/text.h"
#include "common/git/commits.h"
#include "common/stream/jobs.h"

struct jobs jobs_read(struct tsv_reader *in)
{
	struct jobs jobs = { .labels = jobs_require(in),
			     .variant = tsv_find(in, "variant"),
			     .commit = tsv_find(in, job_column_name(JOB_COMMIT)) };

	header_merge(&jobs.header, &in->header);
	while (tsv_next(in))
		ARRAY_PUSH(jobs.rows, tsv_keep_cells(in, in->header.width, &jobs.arena));
	tsv_close(in);
	return jobs;
}

static void write_job(const struct measurer *measurer, const struct jobs *jobs,
		      const struct view *job)
{
	char *path = text_printf("%s/job.tsv", measurer->folder);
	struct tsv_writer out = tsv_start(output_create(path), &jobs->header);

	tsv_put_all(&out, job, jobs->header.width);
	tsv_end_row(&out);
	output_close(out.output);
	free(path);
}

/* A key that the jobs lack names one of a harness's benchmarks. */
static struct cli_words gate_words_for(struct cli_words given, const struct jobs *jobs,
				       const struct regressions *regressions,
				       const struct regression *regression)
{
	bool *is_label = allocate(regressions->keys + 1, sizeof *is_label);
	ARRAY(char *) words = { 0 };

	for (size_t label = 0; label < jobs->labels; label++)
		is_label[MIN(regressions_find_key(regressions, header_name(&jobs->header, label)),
			     regressions->keys)] = true;
	for (size_t key = 0; key < regressions->keys; key++) {
		struct view name = header_name(&regressions->header, key);

		if (!is_label[key] && !view_is(name, "variant") && regression->cells[key].len > 0)
			ARRAY_PUSH(words, text_printf("--only=%s=%.*s", name.at,
						      VIEW_ARGS(regression->cells[key])));
	}
	ARRAY_APPEND(words, given);
	free(is_label);
	return (struct cli_words){ words.at, words.len };
}

static struct ends ends_of(struct view good, struct view bad)
{
	struct view refs[] = { good, bad };
	const char *commits[LENGTH_OF(refs)];

	for (size_t i = 0; i < LENGTH_OF(refs); i++) {
		if (refs[i].len == 0)
			return (struct ends){ .why = "the sides are no commits; the jobs must come "
						     "from job-checkout" };
		commits[i] = commit_find(refs[i].at);
		if (!commits[i])
			return (struct ends){ .why = text_printf(
						      "%s is no commit of this repository",
						      quoted(refs[i])) };
	}
	return (struct ends){ commits[0], commits[1], NULL };
}

struct ends follow_regression(struct measurer *measurer, const struct jobs *jobs,
			      const struct regressions *regressions,
			      const struct regression *regression)
{
	struct view variant = regression_variant(regressions, regression);
	size_t last_before = header_find(&regressions->header, VIEW("last_before"));
	const struct view *base = NULL, *cand = NULL;

	for (size_t i = 0; i < jobs->rows.len; i++) {
		struct view *job = jobs->rows.at[i], own = cell_at(job, jobs->variant);

		if (!regression_is_of(regressions, regression, &jobs->header, job))
			continue;
		if (last_before != NOT_FOUND || view_equal(own, variant))
			cand = job;
		else if (!base || is_usual_base(own))
			base = job;
	}
	if (!cand || (!base && last_before == NOT_FOUND))
		return (struct ends){ .why = "the jobs lack this case, or one of its sides" };
	write_job(measurer, jobs, cand);
	measurer->metric = regression->metric.at;
	measurer->higher_is_better = regression->traits.higher_is_better;
	measurer->gate_words = gate_words_for(measurer->gate_words, jobs, regressions, regression);
	measurer->pin_source = cell_at(cand, jobs->commit).len > 0 ? cand[jobs->commit].at
								   : commit_of(WORKING_TREE);
	if (!base)
		return ends_of(regression->cells[last_before],
			       cell_at(regression->cells,
				       header_find(&regressions->header, VIEW("first_after"))));
	return ends_of(cell_at(base, jobs->commit), cell_at(cand, jobs->commit));
}
