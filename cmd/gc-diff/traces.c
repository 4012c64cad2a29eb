#include "cmd/gc-diff/traces.h"

#include <errno.h>
#include <fts.h>

#include "common/base/alloc.h"

static bool is_trace_name(struct view name)
{
	if (view_starts_with(name, "."))
		return false;
	if (!view_take_end(&name, ".zst"))
		view_take_end(&name, ".gz");
	return view_ends_with(name, ".nettrace") || view_ends_with(name, ".netperf");
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

struct cli_words find_traces(char *path)
{
	FTS *tree = fts_open((char *[]){ path, NULL }, FTS_LOGICAL, by_name);
	ARRAY(char *) found = { 0 };
	const FTSENT *entry;

	if (!tree)
		die_errno("%s", path);
	while ((entry = fts_read(tree))) {
		unsigned kind = entry->fts_info;

		if (kind == FTS_NS || kind == FTS_DNR || kind == FTS_ERR)
			die("%s: %s", entry->fts_path, strerror(entry->fts_errno));
		if (kind == FTS_D || kind == FTS_DP || kind == FTS_DC)
			continue;
		if (entry->fts_level == FTS_ROOTLEVEL || is_trace_name(view_of(entry->fts_name)))
			ARRAY_PUSH(found, view_dup(view_of(entry->fts_path)));
	}
	if (errno != 0)
		die_errno("%s", path);
	fts_close(tree);
	if (found.len == 0)
		die("%s: no *.nettrace or *.netperf file is in this folder", path);
	return (struct cli_words){ found.at, found.len };
}
