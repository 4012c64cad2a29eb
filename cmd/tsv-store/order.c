#include "cmd/tsv-store/order.h"

#include "common/base/number.h"

/* One commit on the first-parent line outweighs any number beside it. */
static const uint64_t mainline_weight = 1ULL << 32;

enum { MOST_NAMED = 3, FULL_HASH = 40 };

struct ancestor {
	struct view parents;
	size_t previous; /* the parent by which the path comes; or NOT_FOUND */
	uint64_t weight; /* of the commits with results, on that path */
	bool has_results, is_mainline, is_on_path;
};

/* The tip is the last, and each commit comes after its parents. */
struct ancestry {
	struct git git;
	struct intern hashes;
	ARRAY(struct ancestor) commits;
	uint64_t oldest_time;
};

static void list_ancestors(struct ancestry *ancestry, const char *tip)
{
	GIT(&ancestry->git, "rev-list", "--topo-order", "--reverse", "--timestamp", "--parents",
	    tip, "--");
	intern_free(&ancestry->hashes);
	ancestry->commits.len = ancestry->oldest_time = 0;
	FOR_FIELDS (line, buf_view(&ancestry->git.out), '\n') {
		uint64_t time = 0;

		parse_uint(view_word(&line), &time);
		intern_add(&ancestry->hashes, view_word(&line));
		ARRAY_PUSH(ancestry->commits, (struct ancestor){ line, .previous = NOT_FOUND });
		if (line.len == 0) /* where a shallow clone is cut */
			ancestry->oldest_time = MAX(ancestry->oldest_time, time);
	}
}

static size_t place_of(const struct ancestry *ancestry, const struct stored_file *file)
{
	return intern_find(&ancestry->hashes, view_of(file->commit));
}

static bool may_lie_deeper(const struct ancestry *ancestry, const file_list *files)
{
	for (const struct stored_file *file = files->at; file < ARRAY_END(*files); file++)
		if (view_of(file->commit).len >= FULL_HASH &&
		    place_of(ancestry, file) == NOT_FOUND && file->time <= ancestry->oldest_time)
			return true;
	return false;
}

/*
 * A series must not jump between branches, which lack each other's changes. So it follows one path:
 * at a merge the first parent, unless that side has no results and another has.
 */
static void choose_path(struct ancestry *ancestry)
{
	struct ancestor *commits = ancestry->commits.at;
	size_t tip = ancestry->commits.len - 1;

	for (size_t i = tip; i != NOT_FOUND;) {
		struct view parents = commits[i].parents;

		commits[i].is_mainline = true;
		i = intern_find(&ancestry->hashes, view_word(&parents));
	}
	for (struct ancestor *commit = commits; commit <= commits + tip; commit++) {
		for (struct view parents = commit->parents; parents.len > 0;) {
			size_t parent = intern_find(&ancestry->hashes, view_word(&parents));

			if (commit->previous == NOT_FOUND ||
			    commits[parent].weight > commit->weight) {
				commit->previous = parent;
				commit->weight = commits[parent].weight;
			}
		}
		if (commit->has_results)
			commit->weight += commit->is_mainline ? mainline_weight : 1;
	}
	for (size_t i = tip; i != NOT_FOUND; i = commits[i].previous)
		commits[i].is_on_path = true;
}

/* Commits that are no ancestors come first, by time. */
static int compare_files(const void *left, const void *right, void *ancestry)
{
	const struct stored_file *a = left, *b = right;
	size_t place_a = place_of(ancestry, a) + 1, place_b = place_of(ancestry, b) + 1;

	return place_a != place_b ? ORDER(place_a, place_b) : strverscmp(a->name, b->name);
}

static void warn_of_dropped(const struct intern *dropped, const char *tip)
{
	struct buf names = { 0 };

	for (size_t i = dropped->count; i > dropped->count - MIN(dropped->count, MOST_NAMED); i--)
		buf_printf(&names, " %.12s", intern_key(dropped, i - 1).at);
	warning("left out the results of %zu commit%s not in the history of %.12s, as after a "
		"rebase or on another branch:%s%s",
		dropped->count, dropped->count == 1 ? "" : "s", tip, buf_str(&names),
		dropped->count > MOST_NAMED ? " and older ones" : "");
}

/* What is older than all results of the ancestors stays: an import, or a history since rewritten.
 */
void order_files(file_list *files, const char *tip, bool is_quiet)
{
	struct ancestry ancestry = { 0 };
	struct intern dropped = { 0 };
	uint64_t first_time = UINT64_MAX;
	unsigned depth = 0;
	size_t kept = 0;

	do
		list_ancestors(&ancestry, tip);
	while (may_lie_deeper(&ancestry, files) && deepen(tip, &depth));
	for (size_t i = 0; i < files->len; i++) {
		size_t place = place_of(&ancestry, &files->at[i]);

		if (place != NOT_FOUND) {
			ancestry.commits.at[place].has_results = true;
			first_time = MIN(first_time, files->at[i].time);
		}
	}
	choose_path(&ancestry);
	for (size_t i = 0; i < files->len; i++) {
		const struct stored_file *file = &files->at[i];
		size_t place = place_of(&ancestry, file);

		if (place != NOT_FOUND ? ancestry.commits.at[place].is_on_path
				       : file->time < first_time)
			files->at[kept++] = *file;
		else
			intern_add(&dropped, view_of(file->commit));
	}
	files->len = kept;
	if (kept > 0)
		qsort_r(files->at, kept, sizeof *files->at, compare_files, &ancestry);
	if (dropped.count > 0 && !is_quiet)
		warn_of_dropped(&dropped, tip);
}
