#include "cmd/job-bisect/line.h"

#include "common/base/intern.h"
#include "common/git/git.h"

commit_list line_between(const char *good, const char *bad)
{
	struct git git = { 0 };
	char *range = text_printf("%s..%s", good, bad);
	char *listed = GIT(&git, "rev-list", "--ancestry-path", "--parents", range);
	ARRAY(struct view) parents = { 0 };
	struct intern commits = { 0 };
	commit_list line = { 0 };

	intern_add(&commits, view_of(good));
	ARRAY_PUSH(parents, VIEW(""));
	for (struct view rest = view_of(listed), row; *listed && view_split(&rest, '\n', &row);) {
		intern_add(&commits, view_word(&row));
		ARRAY_PUSH(parents, row);
	}
	for (size_t number = intern_find(&commits, view_of(bad)); number != NOT_FOUND;) {
		struct view rest = parents.at[number];

		ARRAY_PUSH(line, view_dup(intern_key(&commits, number)));
		for (number = NOT_FOUND; number == NOT_FOUND && rest.len > 0;)
			number = intern_find(&commits, view_word(&rest));
	}
	for (size_t i = 0; i < line.len / 2; i++) {
		const char *newer = line.at[i];

		line.at[i] = line.at[line.len - 1 - i];
		line.at[line.len - 1 - i] = newer;
	}
	return line;
}

commit_list parents_of(const char *commit)
{
	char *listed = GIT(&(struct git){ 0 }, "log", "-1", "--format=%P", commit, "--");
	commit_list parents = { 0 };

	FOR_WORDS (parent, view_of(listed))
		ARRAY_PUSH(parents, view_dup(parent));
	return parents;
}
