#include "common/stream/migration.h"

#define LAUNCHER "exit_code"
#define GC_SUMMARY "status gc_count"
#define GCS "gc gen"
#define BENCHMARKS "name job sample"
#define STACKS "stack weight"
#define FUNCTIONS "self total"

/* A producer is known by some of its columns. The first line that fits holds. */
static const struct {
	const char *names, *producer, *stated;
} implied[] = {
	{ "exit_code signal", LAUNCHER, "exit_code,signal=id" },
	{ "command dir trace_file stdout stderr dump", "status message",
	  "command,dir,trace_file,stdout,stderr,dump=text" },
	{ "file seed", LAUNCHER, "file=key seed=run" },
	{ "file gc_count", GC_SUMMARY, "file=run gc_count=work" },
	{ "gc_count", "pause_total_ms", "gc_count=work" },
	{ "file gc", GCS, "file=run gc=sample" },
	{ "file", BENCHMARKS, "file=run" },
	{ "contexts", "collection", "contexts=higher" },
	{ "perf_score relative_perf_score relative_perf_score_in_diffs", "collection",
	  "perf_score,relative_perf_score,relative_perf_score_in_diffs=lower" },
	{ "cpu", "tid", "cpu=id" },
	{ "pid tid id version", "", "pid,tid,id,version=id" },
	{ "file seed", "", "file,seed=key|run" },
};

static bool has_columns(const struct header *header, const char *names)
{
	FOR_WORDS (name, view_of(names))
		if (header_find(header, name) == NOT_FOUND)
			return false;
	return true;
}

struct view migration_traits(const struct header *header, struct view name)
{
	for (size_t i = 0; i < LENGTH_OF(implied); i++)
		if (view_is_one_of(name, implied[i].names) &&
		    has_columns(header, implied[i].producer))
			return view_of(implied[i].stated);
	return VIEW("");
}

void migration_lend_traits(const struct header *header, struct view *base, struct view *cand)
{
	if ((base->len == 0) != (cand->len == 0) &&
	    (has_columns(header, BENCHMARKS) || has_columns(header, STACKS) ||
	     has_columns(header, FUNCTIONS)))
		*base = *cand = base->len > 0 ? *base : *cand;
}

/* The summary of both sides ends at the first semicolon. */
struct view migration_note(struct view message, bool has_summary)
{
	struct view summary;

	if (has_summary)
		view_split(&message, ';', &summary);
	return view_trim(message);
}
