#include "common/gate/regression.h"

#include "common/io/lines.h"

struct regressions regressions_read(const char *path)
{
	struct tsv_reader *in = tsv_open_path(path);
	struct regressions found = { 0 };
	size_t width = in->header.width;

	if (!is_comparison(&in->header) || tsv_find(in, "metric") > header_find_status(&in->header))
		die_at_line(in->input,
			    "this is no comparison: it needs the columns metric, status, "
			    "message and verdict, as job-gate writes them");

	struct comparison_columns at = comparison_find(&in->header);

	found.keys = at.metric;
	header_add_first(&found.header, &in->header, width);
	while (tsv_next(in)) {
		struct comparison row = comparison_read(in, &at);
		struct view *cells;

		if (row.figures.verdict != VERDICT_REGRESSION ||
		    result_status(in, at.status) == STATUS_PASS)
			continue;
		cells = tsv_keep_cells(in, width, &found.arena);
		ARRAY_PUSH(found.all, (struct regression){ cells, in->input->line, cells[at.metric],
							   row.traits, row.figures });
	}
	tsv_close(in);
	return found;
}

size_t regressions_find_key(const struct regressions *regressions, struct view label)
{
	size_t column = header_find(&regressions->header, label);

	if (column >= regressions->keys)
		column = header_find(&regressions->header, key_name(label));
	return column < regressions->keys ? column : NOT_FOUND;
}

bool regression_is_of(const struct regressions *regressions, const struct regression *regression,
		      const struct header *jobs, const struct view *job)
{
	size_t labels = header_find(jobs, VIEW("command"));

	for (size_t label = 0; label < labels; label++) {
		size_t key = regressions_find_key(regressions, header_name(jobs, label));

		if (key != NOT_FOUND && !view_equal(regression->cells[key], job[label]) &&
		    !view_is(header_name(jobs, label), "variant"))
			return false;
	}
	return true;
}

struct view regression_variant(const struct regressions *regressions,
			       const struct regression *regression)
{
	return cell_at(regression->cells, regressions_find_key(regressions, VIEW("variant")));
}
