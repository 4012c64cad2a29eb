/* Measuring commits against a base that stays, for as long as it builds and has every benchmark. */

#include "cmd/perfpipe-track/steps.h"
#include "common/git/commits.h"
#include "common/stream/result.h"

struct bases {
	const char *base;     /* that of the newest results; or NULL */
	const char *previous; /* the commit of those; or NULL */
};

/* Reads what the store says, which it does under --dry-run too. */
static struct tsv_reader *ask(struct pipeline *pipeline)
{
	bool was_dry_run = is_dry_run;
	int answer = open_temporary();

	pipeline->to = text_printf("/dev/fd/%d", answer);
	pipeline->is_quiet = true; /* a failure is in the answer, and a warning will come again */
	is_dry_run = false;
	pipeline_run(pipeline);
	is_dry_run = was_dry_run;
	return tsv_open_input(input_from_fd(rewound(answer), "the store"));
}

static void remember(const char **commit, struct view cell)
{
	if (!view_equal(view_of(*commit), cell))
		*commit = view_dup(cell);
}

static struct bases find_bases(const struct track *track)
{
	struct pipeline pipeline = store_step(track, "read");
	struct bases bases = { 0 };

	ARGUMENTS(&pipeline, "--last", "20", "--commit", track->tip);
	for (struct tsv_reader *in = ask(&pipeline); tsv_next(in);) {
		if (tsv_cell_named(in, "confirms").len > 0)
			continue;
		if (tsv_cell_named(in, "base_commit").len > 0)
			remember(&bases.base, tsv_cell_named(in, "base_commit"));
		if (tsv_cell_named(in, "pct").len > 0 ||
		    view_is(tsv_cell_named(in, "status"), "pass"))
			remember(&bases.previous, tsv_cell_named(in, "commit"));
	}
	if (bases.base && !commit_find(bases.base)) {
		warning("the base %.12s no longer exists, and moves on", bases.base);
		bases.base = NULL;
	}
	if (bases.previous && (strlen(bases.previous) < 40 || !commit_find(bases.previous)))
		bases.previous = NULL;
	return bases;
}

/* job-checkout's reason, if that side does not build; or NULL. */
static const char *why_unbuilt(const char *variant)
{
	struct tsv_reader *in = is_dry_run ? NULL : tsv_open_path(in_out("jobs.tsv"));
	const char *why = NULL;

	while (in && !why && tsv_next(in))
		if (view_is(tsv_cell_named(in, "variant"), variant) &&
		    view_find(tsv_cell_named(in, "skip"), "does not build"))
			why = view_dup(tsv_cell_named(in, "skip"));
	tsv_close(in);
	return why;
}

static void check_out(struct track *track, const char *base, const char *commit)
{
	struct pipeline pipeline = jobs_step(track);

	add_checkout(track, &pipeline, base, commit);
	if (pipeline_run(&pipeline) != EXIT_FINE)
		reports_give_up(&track->reports, in_out("jobs.tsv"));
}

static void compare(struct track *track)
{
	if (run_gate(track) != EXIT_FINE)
		reports_give_up(&track->reports, in_out("comparison.tsv"));
}

static void store_unbuilt(const struct track *track, const char *base, const char *commit,
			  const char *why)
{
	struct pipeline pipeline = { .to = in_out("comparison.tsv") };
	struct buf message = { 0 };

	tsv_escape(&message, view_of(why));
	STAGE(&pipeline, "printf", "%s\\t%s\\n", "status", "message", "fail", buf_str(&message));
	pipeline_run(&pipeline);
	store_rows(track, "comparison.tsv", base, commit, false);
}

/* Whether some case went wrong in the base alone. */
static bool base_has_failed(void)
{
	struct tsv_reader *in = tsv_open_path(in_out("samples.tsv"));
	struct intern cases = { 0 }, of_cand = { 0 };

	while (tsv_next(in)) {
		if (!status_is_bad(result_status(in, result_find_status(in))))
			continue;

		const char *name =
			text_printf("%.*s\t%.*s", VIEW_ARGS(tsv_cell_named(in, "benchmark")),
				    VIEW_ARGS(tsv_cell_named(in, "config")));

		intern_add(&cases, view_of(name));
		if (!view_is(tsv_cell_named(in, "variant"), "base"))
			intern_add(&of_cand, view_of(name));
	}
	tsv_close(in);
	return cases.count > of_cand.count;
}

/* If the base lacks a benchmark, stores the rows of the others, which join the old base to the new.
 */
static bool base_is_lacking(const struct track *track, const char *base, const char *commit)
{
	struct tsv_reader *in = tsv_open_path(in_out("comparison.tsv"));
	struct output *file = output_create(in_out("joint.tsv"));
	struct tsv_writer out = tsv_start(file, &in->header);
	bool is_lacking = false, has_failure = false, has_rows = false;

	while (tsv_next(in)) {
		if (view_is_one_of(tsv_cell_named(in, "verdict"), "new unchecked")) {
			is_lacking = true;
		} else if (view_is(tsv_cell_named(in, "verdict"), "failed")) {
			has_failure = true;
		} else {
			tsv_write_line(&out, tsv_line(in));
			has_rows = true;
		}
	}
	output_close(file);
	tsv_close(in);
	is_lacking |= has_failure && base_has_failed();
	if (is_lacking && has_rows)
		store_rows(track, "joint.tsv", base, commit, false);
	return is_lacking;
}

static void measure(struct track *track, struct bases *bases, const char *commit)
{
	const char *choices[] = { bases->base, bases->previous, commit }, *base = NULL, *why;

	if (!is_dry_run)
		warning("measuring %.12s %s", commit, commit_subject(commit));
	for (size_t i = 0; i < LENGTH_OF(choices); i++) {
		if (!choices[i])
			continue;
		if (base && strcmp(base, choices[i]) != 0)
			warning("the base %.12s no longer builds, and moves on", base);
		check_out(track, base = choices[i], commit);
		if ((why = why_unbuilt("cand"))) {
			store_unbuilt(track, base, commit, why);
			return;
		}
		if (!why_unbuilt("base"))
			break;
	}
	compare(track);

	bool can_move = !is_dry_run && !view_is(view_of(base), commit);

	/* A move would hide a change in this commit, so one run that was killed is no reason. */
	if (can_move && base_has_failed()) {
		warning("the base %.12s has failed, and is measured once more", base);
		compare(track);
	}
	if (can_move && base_is_lacking(track, base, commit)) {
		warning("the base %.12s lacks a benchmark, and moves on", base);
		check_out(track, base = commit, commit);
		compare(track);
	}
	store_rows(track, "comparison.tsv", base, commit, false);
	*bases = (struct bases){ base, commit };
}

/* The commits on the first-parent line of A..B that have no results, oldest first. */
static struct view list_unmeasured(const struct track *track, const char *first, const char *last)
{
	struct pipeline pipeline = store_step(track, "list");
	struct intern measured = { 0 };
	struct buf commits = { 0 };

	for (struct tsv_reader *in = ask(&pipeline); tsv_next(in);)
		intern_add(&measured, tsv_cell_named(in, "commit"));
	common_ancestor(first, last); /* which fetches what lies between */

	struct view rest = view_of(GIT(&(struct git){ 0 }, "rev-list", "--first-parent",
				       "--reverse", last, "--not", first, "--"));

	if (rest.len == 0)
		die("the range %.12s..%.12s holds no commit", first, last);
	FOR_WORDS (commit, rest)
		if (intern_find(&measured, commit) == NOT_FOUND)
			buf_printf(&commits, "%.*s\n", VIEW_ARGS(commit));
	return buf_view(&commits);
}

/* The history of an older commit is judged up to HEAD. */
void measure_commits(struct track *track, const char *operand)
{
	const char *dots = strstr(operand, ".."), *end = dots ? dots + 2 : operand;

	if (strcmp(operand, WORKING_TREE) == 0 || (dots && (dots == operand || *end == '.')))
		cli_usage_error("%s is neither a commit nor a range A..B", operand);

	const char *last = commit_of(*end ? end : "HEAD");
	struct view commits = view_of(last);

	if (!view_is(view_of(common_ancestor(last, track->tip)), last))
		track->tip = last;
	if (dots)
		commits = list_unmeasured(track, commit_of(view_dup(view_between(operand, dots))),
					  last);

	struct bases bases = find_bases(track);

	for (struct view commit; (commit = view_word(&commits)).len > 0;) {
		measure(track, &bases, view_dup(commit));
		if (commits.len > 1)
			push(track);
	}
}
