/* Measuring again what tsv-changes has found: to confirm it, and to name its commit and its cause.
 */
#include <ctype.h>

#include "cmd/perfpipe-track/steps.h"
#include "common/io/folder.h"
#include "common/pipe/tsv_writer.h"

/* The benchmarks that changed within one range of commits. */
struct range {
	const char *good, *bad;
	struct buf benchmarks; /* as a pattern's alternatives */
};

static struct range range_of(const struct tsv_reader *row)
{
	return (struct range){ view_dup(tsv_cell_named(row, "last_before")),
			       .bad = view_dup(tsv_cell_named(row, "first_after")) };
}

static void add_benchmark(struct range *range, struct view name)
{
	buf_add_part(&range->benchmarks, "|", VIEW("^"));
	for (size_t i = 0; i < name.len; i++)
		buf_printf(&range->benchmarks, ispunct((unsigned char)name.at[i]) ? "\\%c" : "%c",
			   name.at[i]);
	buf_add_str(&range->benchmarks, "$");
}

static bool check_out_range(const struct track *track, struct range *range)
{
	struct pipeline pipeline = jobs_step(track);

	STAGE(&pipeline, "tsv-where", text_printf("benchmark~%s", buf_str(&range->benchmarks)));
	add_checkout(track, &pipeline, range->good, range->bad);
	return pipeline_run(&pipeline) == EXIT_FINE;
}

/* A change that cannot be measured again stands as it is. */
bool confirm_changes(struct track *track)
{
	struct tsv_reader *in = tsv_open_path(track->reports.rows);
	MAP(struct range) ranges = { 0 };
	bool has_stored = false;

	while (tsv_next(in)) {
		if (!view_is(tsv_cell_named(in, "confirmed"), "no") ||
		    view_is(tsv_cell_named(in, "status"), "pass"))
			continue;

		struct range range = range_of(in);
		struct view name = view_of(text_printf("%s %s", range.good, range.bad));

		add_benchmark(MAP_ADD(ranges, name, range), tsv_cell_named(in, "benchmark"));
	}
	tsv_close(in);
	FOR_EACH (range, ranges) {
		warning("confirming a change in %.12s..%.12s", range->good, range->bad);
		if (check_out_range(track, range) && run_gate(track) == EXIT_FINE) {
			store_rows(track, "comparison.tsv", range->good, range->bad, true);
			has_stored = true;
		}
	}
	return has_stored;
}

/* Returns the path of a table of those rows. */
static const char *write_table(const char *path, const struct header *header,
			       const struct view *lines, size_t count)
{
	struct output *file = output_create(path);
	struct tsv_writer out = tsv_start(file, header);

	for (size_t i = 0; i < count; i++)
		tsv_write_line(&out, lines[i]);
	output_close(file);
	return path;
}

static bool run_bisect(const struct track *track, const char *regressions)
{
	struct pipeline pipeline = jobs_step(track);

	STAGE(&pipeline, "job-bisect", "--no-fail");
	pipeline_pass(&pipeline, track->for_budget);
	pipeline_pass(&pipeline, track->for_builds);
	ARGUMENTS(&pipeline, regressions, "--");
	pipeline_pass(&pipeline, track->for_gate);
	pipeline.to = in_out("commits.tsv");
	return pipeline_run(&pipeline) == EXIT_FINE;
}

/* Profiles the two ends of job-bisect's current row. Returns the file of the causes, or NULL. */
static const char *explain(const struct track *track, const struct tsv_reader *found,
			   const char *regression, size_t number)
{
	struct range range = range_of(found);
	const char *folder = in_out(text_printf("explained/%zu", number + 1));
	const char *causes = text_printf("%s.tsv", folder);
	struct pipeline pipeline = { .from = in_out("jobs.tsv"), .to = causes };

	add_benchmark(&range, tsv_cell_named(found, "benchmark"));
	if (!check_out_range(track, &range))
		return NULL;
	make_folders(folder);
	STAGE(&pipeline, "job-explain", "--no-fail", "--dir", folder, regression);
	pipeline_pass(&pipeline, track->for_budget);
	return pipeline_run(&pipeline) == EXIT_FINE ? causes : NULL;
}

/* job-bisect writes one row for each regression, in their order. */
void bisect_changes(struct track *track)
{
	struct tsv_reader *in = tsv_open_path(track->reports.rows);
	struct pipeline join = { .to = in_out("causes.tsv") };
	const char *path = in_out("regressions.tsv");
	ARRAY(struct view) lines = { 0 };

	while (tsv_next(in))
		if (view_is(tsv_cell_named(in, "status"), "fail") &&
		    view_is(tsv_cell_named(in, "verdict"), "regression"))
			ARRAY_PUSH(lines, view_of(view_dup(tsv_line(in))));
	if (lines.len == 0)
		return;
	if (!run_bisect(track, write_table(path, &in->header, lines.at, lines.len))) {
		track->reports.has_trouble = true;
		return;
	}
	track->reports.commits = in_out("commits.tsv");

	struct tsv_reader *found = tsv_open_path(track->reports.commits);

	STAGE(&join, "tsv-cat", "--");
	for (size_t i = 0; i < lines.len && tsv_next(found); i++) {
		if (tsv_cell_named(found, "last_before").len == 0 ||
		    tsv_cell_named(found, "first_after").len == 0)
			continue;

		const char *causes =
			explain(track, found, write_table(path, &in->header, &lines.at[i], 1), i);

		ARGUMENTS(&join, causes);
		track->reports.has_trouble |= !causes;
		track->reports.causes = causes ? join.to : track->reports.causes;
	}
	if (track->reports.causes && pipeline_run(&join) == EXIT_TROUBLE)
		die("the causes cannot be joined");
}
