#include "common/git/commits.h"

#include "common/base/text.h"

static struct git git;

static bool is_shallow(void)
{
	return view_is(view_of(GIT_ASK(&git, "rev-parse", "--is-shallow-repository")), "true");
}

static char *find_here(const char *ref)
{
	return GIT_ASK(&git, "rev-parse", "--quiet", "--verify", "--end-of-options",
		       text_printf("%s^{commit}", ref));
}

/* A branch or tag of origin, or a full hash. */
static char *fetch(const char *ref)
{
	struct view name = { ref, strlen(ref) };

	view_take(&name, "origin/");

	bool is_named =
		GIT_TRY(&git, "ls-remote", "--exit-code", "origin",
			text_printf("refs/heads/%s", name.at), text_printf("refs/tags/%s", ref));
	struct view listed = is_named ? buf_view(&git.out) : name;
	char *hash = view_dup(view_word(&listed)), *commit = find_here(hash);
	bool is_hash = strlen(hash) >= 40 && !hash[strspn(hash, "0123456789abcdef")];

	if (!commit && is_hash && GIT_TRY(&git, FETCH, "--depth=1", "origin", hash))
		return find_here(hash);
	return commit;
}

bool deepen(const char *range, unsigned *commits)
{
	if (*commits > 1U << 26 || !is_shallow() ||
	    !GIT_TRY(&git, "rev-list", "--max-parents=0", range) || git.out.len == 0)
		return false;
	*commits = *commits ? *commits * 16 : 64;
	git.input = view_of(text_printf("%s\n", buf_str(&git.out)));
	if (GIT_TRY(&git, FETCH, text_printf("--deepen=%u", *commits), "--stdin", "origin"))
		return true;
	warning("cannot fetch what this shallow clone lacks: %s", buf_str(&git.said));
	return false;
}

char *commit_find(const char *ref)
{
	if (strcmp(ref, WORKING_TREE) == 0)
		return snapshot(repository_require()->top);

	char *commit = find_here(ref);

	if (commit)
		return commit;

	/* In main~3, main may be the part that is not here. */
	size_t len = strcspn(ref, "~^");
	char *name = view_dup(view_first(view_of(ref), len)), *tip = find_here(name);

	if (!tip)
		tip = find_here(text_printf("origin/%s", name));
	if (!tip && is_shallow())
		tip = fetch(name);
	for (unsigned depth = 0; tip &&
				 !(commit = find_here(text_printf("%s%s", tip, ref + len))) &&
				 deepen(tip, &depth);)
		continue;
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
	return GIT_ASK(&git, "merge-base", one, other);
}

char *commit_subject(const char *commit)
{
	return GIT(&git, "log", "-1", "--format=%s", commit, "--");
}
