#include "cmd/superpmi-to-tsv/file_name.h"

/* If the name's last word is one of `words`, removes it and the mark before it. */
static bool take_last_word(struct view *name, const char *words)
{
	size_t start = name->len;

	while (start > 0 && !strchr("._-/", name->at[start - 1]))
		start--;
	if (!view_is_one_of(view_after(*name, start), words))
		return false;
	name->len = start > 0 ? start - 1 : 0;
	return true;
}

static bool take_side(struct view *name, enum side *side)
{
	*side = take_last_word(name, "diff") ? DIFF : BASE;
	return *side == DIFF || take_last_word(name, "base baseline");
}

struct file_name parse_file_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	struct view folder = view_between(path, slash ? slash : path);
	struct view name = view_of(slash ? slash + 1 : path);
	enum side side;

	take_last_word(&name, "zst gz");
	take_last_word(&name, "csv");
	take_last_word(&name, "details metrics");
	if (!take_side(&name, &side))
		take_side(&folder, &side);
	return (struct file_name){ name.len > 0 ? name : VIEW("unnamed"), side };
}
