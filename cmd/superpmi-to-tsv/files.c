#include "cmd/superpmi-to-tsv/files.h"

#include "cmd/superpmi-to-tsv/details.h"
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

/* The files of -baseMetricsSummary and -diffMetricsSummary: one JIT, and a row for each group. */
static void read_summary(struct csv_reader *csv, struct totals *totals,
			 struct collection *collection, enum side side)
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
		total_list *row = &collection->rows[group][side];

		if (row->len > 0)
			die_at_line(csv->input, "a second row for %s", GROUP_NAMES[group]);
		for (size_t i = 0; i < LENGTH_OF(FIELDS); i++)
			if (columns[i] != NOT_FOUND)
				row_add(row, totals_measure(totals, view_of(FIELDS[i].measure)),
					csv_number(csv, columns[i]));
	}
	for (enum group group = 0; group <= last_group; group++)
		if (collection->rows[group][side].len == 0)
			die("%s: no row for %s; was the file cut short?", csv->input->name,
			    GROUP_NAMES[group]);
}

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

void add_file(struct totals *totals, struct input *in)
{
	struct csv_reader *csv = csv_open(in, (struct csv_options){ 0 });
	const char *slash = strrchr(in->name, '/');
	struct view folder = view_between(in->name, slash ? slash : in->name);
	struct view name = view_of(slash ? slash + 1 : in->name);
	enum side side;

	take_last_word(&name, "zst gz");
	take_last_word(&name, "csv");
	take_last_word(&name, "details metrics");
	if (!take_side(&name, &side))
		take_side(&folder, &side);

	struct collection *collection =
		MAP_ADD(totals->collections, name.len > 0 ? name : VIEW("unnamed"),
			(struct collection){ 0 });

	if (csv_find(csv, "Successful compiles") != NOT_FOUND ||
	    csv_find(csv, "Diffed code bytes") != NOT_FOUND)
		read_summary(csv, totals, collection, side);
	else
		read_details(csv, totals, collection, side);
	csv_close(csv);
}
