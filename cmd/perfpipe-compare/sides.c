#include "cmd/perfpipe-compare/sides.h"

#include "common/git/commits.h"
#include "common/proc/pipeline.h"

/* Where GitLab names the commit. The first is set if the pipeline tests the result of the merge. */
static const char *const commit_variables[] = { "CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
						"CI_MERGE_REQUEST_DIFF_BASE_SHA" };

/* Where GitHub, Jenkins, Buildkite, Bitbucket and Azure name the branch. */
static const char *const branch_variables[] = { "GITHUB_BASE_REF", "CHANGE_TARGET",
						"BUILDKITE_PULL_REQUEST_BASE_BRANCH",
						"BITBUCKET_PR_DESTINATION_BRANCH",
						"SYSTEM_PULLREQUEST_TARGETBRANCH" };

static struct git git;

static const char *first_set(const char *const names[], size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (view_of(getenv(names[i])).len > 0)
			return getenv(names[i]);
	return NULL;
}

static const char *where_it_left(const char *cand, const char *tip, const char *name)
{
	const char *fork = common_ancestor(tip, cand);

	if (!fork)
		die("the candidate and %s have no common ancestor; name the base", name);
	return fork;
}

/* Of the local branch and origin's, the one that the candidate left last. NULL if there is neither.
 */
static const char *fork_from(const char *cand, struct view branch)
{
	view_take(&branch, "refs/heads/");

	const char *local = text_printf("refs/heads/%s", branch.at),
		   *remote = text_printf("origin/%s", branch.at);
	bool is_current =
		GIT_TRY(&git, "symbolic-ref", "HEAD") && view_is(buf_view(&git.out), local);
	const char *tip = commit_find(remote),
		   *fork = tip ? where_it_left(cand, tip, remote) : NULL;

	if (!GIT_TRY(&git, "show-ref", "--verify", local) || (fork && is_current))
		return fork;

	const char *own = where_it_left(cand, commit_of(local), branch.at);

	/* A local branch that holds all of the candidate is no base: its commits are yet to be
	 * pushed. */
	return !fork || (strcmp(own, cand) != 0 &&
			 GIT_TRY(&git, "merge-base", "--is-ancestor", fork, own))
		       ? own
		       : fork;
}

static const char *base_in_ci(const char *cand)
{
	const char *commit = first_set(commit_variables, LENGTH_OF(commit_variables));
	const char *branch = first_set(branch_variables, LENGTH_OF(branch_variables)), *fork;

	if (commit)
		return commit_of(commit);
	if (!branch)
		return NULL;
	/* GitHub checks out its own merge of the pull request into the branch. */
	if (view_ends_with(view_of(getenv("GITHUB_REF")), "/merge") &&
	    view_is(view_of(getenv("GITHUB_SHA")), cand) && commit_find(text_printf("%s^2", cand)))
		return commit_of(text_printf("%s^1", cand));
	if (!(fork = fork_from(cand, view_of(branch))))
		die("the request goes into the branch %s, which is neither here nor at origin",
		    branch);
	return fork;
}

static const char *default_base(const char *cand)
{
	const char *base = base_in_ci(cand);

	if (!base && GIT_TRY(&git, "symbolic-ref", "refs/remotes/origin/HEAD"))
		base = fork_from(cand,
				 view_of(view_dup(view_after(buf_view(&git.out),
							     strlen("refs/remotes/origin/")))));
	for (struct view rest = VIEW("main master trunk"); !base && rest.len > 0;)
		base = fork_from(cand, view_of(view_dup(view_word(&rest))));
	if (!base)
		die("there is no default branch, such as main, to compare with; name the base");
	return base;
}

struct sides choose_sides(const char *operand)
{
	const char *dots = strstr(operand, "..");
	bool wants_fork = dots && dots[2] == '.';
	const char *base = dots ? view_dup(view_between(operand, dots)) : operand;
	const char *cand = dots ? dots + 2 + wants_fork : "";
	const char *tip = commit_of(*cand ? cand : "HEAD");
	struct sides sides = { *base ? commit_of(base) : default_base(tip), tip };

	if (wants_fork)
		sides.base = where_it_left(tip, sides.base, base);
	if (!*cand)
		sides.cand = is_dry_run ? WORKING_TREE : commit_of(WORKING_TREE);
	if (strcmp(sides.base, sides.cand) == 0)
		die("the base and the candidate are the same commit, %.7s; change something, or "
		    "name an earlier base such as HEAD~1",
		    sides.base);
	return sides;
}
