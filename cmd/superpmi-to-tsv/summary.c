/* The files of -baseMetricsSummary and -diffMetricsSummary: one JIT, and a row for each group. */
#include "cmd/superpmi-to-tsv/totals.h"
#include "common/io/lines.h"

/* "Diffed" and "Diff executed" mean "in the contexts that both JITs compiled". */
static const struct {
	const char *column, *measure;
	bool required;
} FIELDS[] = {
	{ "Successful compiles", "contexts", true },
	{ "Diff executed instructions", "instructions", false },
	{ "Diffed code bytes", "code_bytes", true },
	{ "Contexts with diffs", "contexts_with_diffs", false },
	{ "Missing compiles", "missing_count", false },
	{ "Failing compiles", "failing_count", false },
	{ "Executed instructions", "all_instructions", false },
	{ "Code bytes", "all_code_bytes", false },
};

/* Files from before there were groups have one row, and no Name. */
static enum group group_of_row(const struct csv_reader *csv, size_t name)
{
	if (name == NOT_FOUND)
		return OVERALL;
	for (enum group group = 0; group < GROUP_COUNT; group++)
		if (view_equal_nocase(csv_text(csv, name), view_of(GROUP_NAMES[group])))
			return group;
	csv_refuse(csv, name, "Overall, MinOpts or FullOpts");
}

void read_summary(struct csv_reader *csv, struct totals *totals, struct collection *collection,
		  enum side side)
{
	size_t name = csv_find(csv, "Name");
	enum group last_group = name == NOT_FOUND ? OVERALL : FULL_OPTS;
	size_t columns[LENGTH_OF(FIELDS)];

	claim_side(collection, side, csv->input);
	for (size_t i = 0; i < LENGTH_OF(FIELDS); i++)
		columns[i] = FIELDS[i].required ? csv_require(csv, FIELDS[i].column)
						: csv_find(csv, FIELDS[i].column);
	while (csv_next(csv)) {
		enum group group = group_of_row(csv, name);
		struct row *row = &collection->rows[group][side];

		if (row->totals.len > 0)
			die_at_line(csv->input, "a second row for %s", GROUP_NAMES[group]);
		for (size_t i = 0; i < LENGTH_OF(FIELDS); i++)
			if (columns[i] != NOT_FOUND)
				row_add(row, totals_measure(totals, view_of(FIELDS[i].measure)),
					csv_number(csv, columns[i]));
	}
	for (enum group group = 0; group <= last_group; group++)
		if (collection->rows[group][side].totals.len == 0)
			die("%s: no row for %s; was the file cut short?", csv->input->name,
			    GROUP_NAMES[group]);
}
