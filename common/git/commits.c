#include "common/git/commits.h"

#include "common/base/text.h"

static struct git git;

static char *output(void)
{
	return view_dup(buf_view(&git.out));
}

static bool is_shallow(void)
{
	return GIT_TRY(&git, "rev-parse", "--is-shallow-repository") &&
	       view_is(buf_view(&git.out), "true");
}

static char *find_here(const char *ref)
{
	char *peeled = text_printf("%s^{commit}", ref);
	bool is_found =
		GIT_TRY(&git, "rev-parse", "--quiet", "--verify", "--end-of-options", peeled);

	free(peeled);
	return is_found ? output() : NULL;
}

/* A branch or tag of origin, or a full hash. */
static char *fetch(const char *ref)
{
	struct view name = { ref, strlen(ref) };

	view_take(&name, "origin/");

	char *branch = text_printf("refs/heads/%s", name.at),
	     *tag = text_printf("refs/tags/%s", ref);
	bool is_named = GIT_TRY(&git, "ls-remote", "--exit-code", "origin", branch, tag);
	struct view listed = is_named ? buf_view(&git.out) : name;
	char *hash = view_dup(view_word(&listed)), *commit = find_here(hash);
	bool is_hash = strlen(hash) >= 40 && !hash[strspn(hash, "0123456789abcdef")];

	if (!commit && is_hash && GIT_TRY(&git, FETCH, "--depth=1", "origin", hash))
		commit = find_here(hash);
	free(branch);
	free(tag);
	free(hash);
	return commit;
}

bool deepen(const char *range, unsigned *commits)
{
	if (*commits > 1U << 26 || !is_shallow() ||
	    !GIT_TRY(&git, "rev-list", "--max-parents=0", range) || git.out.len == 0)
		return false;
	*commits = *commits ? *commits * 16 : 64;

	char *depth = text_printf("--deepen=%u", *commits),
	     *cuts = text_printf("%s\n", buf_str(&git.out));

	git.input = view_of(cuts);

	bool is_fetched = GIT_TRY(&git, FETCH, depth, "--stdin", "origin");

	if (!is_fetched)
		warning("cannot fetch what this shallow clone lacks: %s", buf_str(&git.said));
	free(depth);
	free(cuts);
	return is_fetched;
}

char *commit_find(const char *ref)
{
	if (strcmp(ref, WORKING_TREE) == 0)
		return snapshot(repository_require()->top);

	/* In main~3, main may be the part that is not here. */
	size_t len = strcspn(ref, "~^");
	char *commit = find_here(ref), *name = view_dup(view_first(view_of(ref), len));
	char *tip = commit ? NULL : find_here(name);

	if (!commit && !tip) {
		char *remote = text_printf("origin/%s", name);

		tip = find_here(remote);
		if (!tip && is_shallow())
			tip = fetch(name);
		free(remote);
	}
	if (tip) {
		char *whole = text_printf("%s%s", tip, ref + len);

		for (unsigned depth = 0; !(commit = find_here(whole)) && deepen(tip, &depth);)
			continue;
		free(whole);
	}
	free(name);
	free(tip);
	return commit;
}

char *commit_of(const char *ref)
{
	char *commit = commit_find(ref);

	if (!commit)
		die("%s is no commit, branch or tag of this repository", quoted(view_of(ref)));
	return commit;
}

char *common_ancestor(const char *one, const char *other)
{
	char *range = text_printf("%s...%s", one, other);

	for (unsigned depth = 0; deepen(range, &depth);)
		continue;
	free(range);
	return GIT_TRY(&git, "merge-base", one, other) ? output() : NULL;
}

char *commit_subject(const char *commit)
{
	return GIT(&git, "log", "-1", "--format=%s", commit, "--");
}
