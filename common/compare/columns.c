#include "common/compare/columns.h"

#include "common/base/text.h"
#include "common/io/pattern.h"

/* One feed in which a column is numeric settles it. */
static struct survey survey_column(struct view name, const struct feed *feeds, size_t count)
{
	struct survey of_text = { 0 };

	for (const struct feed *feed = feeds; feed < feeds + count; feed++) {
		size_t column = header_find(&feed->in->header, name);
		struct survey seen = { 0 };

		for (size_t i = 0; i < feed->preview.len; i++)
			if (feed->preview.at[i].status == STATUS_PASS)
				survey_add(&seen, feed_cell(&feed->preview.at[i], column));
		if (survey_is_numeric(seen))
			return seen;
		if (seen.words + seen.placeholders > 0)
			of_text = seen;
	}
	return of_text;
}

void remove_column(column_list *list, size_t column)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->len; i++)
		if (list->at[i] != column)
			list->at[kept++] = list->at[i];
	list->len = kept;
}

bool is_listed(const column_list *list, size_t column)
{
	for (size_t i = 0; i < list->len; i++)
		if (list->at[i] == column)
			return true;
	return false;
}

static size_t require(const struct columns *columns, const char *name, const struct feed *feeds,
		      size_t count)
{
	size_t column = NOT_FOUND;

	for (size_t i = 0; i < count; i++) {
		struct view spelt =
			header_name(&feeds[i].in->header, tsv_require(feeds[i].in, name));

		column = header_find(&columns->header, spelt);
	}
	return column;
}

static void take_named_columns(struct columns *columns, const struct column_options *options,
			       const struct feed *feeds, size_t count)
{
	columns->by = options->by ? require(columns, options->by, feeds, count) : NOT_FOUND;
	for (size_t i = 0; i < options->keys.len; i++) {
		size_t column = require(columns, options->keys.at[i], feeds, count);

		if (column != columns->by && !is_listed(&columns->keys, column))
			ARRAY_PUSH(columns->keys, column);
	}
}

/* A side that failed may lack the column, so one feed that has it is enough. */
static void take_named_metrics(struct columns *columns, struct cli_words names,
			       const struct feed *feeds)
{
	for (size_t i = 0; i < names.len; i++) {
		size_t column = header_find(&columns->header, view_of(names.at[i]));

		if (column == NOT_FOUND)
			tsv_require(feeds->in, names.at[i]);
		if (column == columns->by || is_listed(&columns->keys, column) ||
		    view_is_one_of(view_of(names.at[i]), "status message"))
			die("--metrics: %s is no measure, and so cannot be compared",
			    quoted(view_of(names.at[i])));
		ARRAY_PUSH(columns->named, column);
	}
}

static bool is_wanted(const struct column_options *options, struct view name, enum role role)
{
	if (options->metric)
		return pattern_matches(options->metric, name);
	return options->metrics.len == 0 && role == ROLE_METRIC;
}

static void take_column(struct columns *columns, const struct column_options *options,
			size_t column, struct survey seen)
{
	struct view name = header_name(&columns->header, column);
	enum role role = schema_role(name, schema_position(&columns->header, column), seen);
	bool is_numeric = role == ROLE_METRIC || role == ROLE_IDENTIFIER ||
			  (role == ROLE_TEXT && survey_is_numeric(seen));
	bool keys_named = options->keys.len > 0;

	if (is_listed(&columns->named, column) || (is_numeric && is_wanted(options, name, role)))
		ARRAY_PUSH(columns->metrics, column);
	else if (role == ROLE_KEY && !keys_named)
		ARRAY_PUSH(columns->keys, column);
	else if (is_run_label(name))
		ARRAY_PUSH(columns->runs, column);
	else if (role == ROLE_SAMPLE)
		columns->sample = column;
	if (role == ROLE_METRIC)
		ARRAY_PUSH(columns->numeric, column);
	if (is_numeric && role != ROLE_TEXT && !keys_named && unit_of(name) == UNIT_NONE &&
	    !is_serial_number(name) && !is_listed(&columns->named, column))
		ARRAY_PUSH(columns->doubtful, column);
}

struct columns columns_choose(const struct column_options *options, const struct feed *feeds,
			      size_t count)
{
	struct columns columns = { .sample = NOT_FOUND };
	bool has_status = false;

	/* Result rows go first, or another table's measures would land among their labels. */
	for (size_t i = 0; i < count; i++)
		if (feeds[i].has_labels)
			header_merge(&columns.header, &feeds[i].in->header);
	for (size_t i = 0; i < count; i++) {
		header_merge(&columns.header, &feeds[i].in->header);
		has_status |= feeds[i].status_column != NOT_FOUND;
	}
	take_named_columns(&columns, options, feeds, count);
	take_named_metrics(&columns, options->metrics, feeds);
	columns.work = schema_find_work(&columns.header);
	columns.traits = schema_find_traits(&columns.header);
	columns.keys_inferred =
		header_find_status(&columns.header) == NOT_FOUND && options->keys.len == 0;
	for (size_t column = 0; column < columns.header.width; column++) {
		struct view name = header_name(&columns.header, column);

		if (column != columns.by && !is_listed(&columns.keys, column) &&
		    !(has_status && view_is_one_of(name, "status message")))
			take_column(&columns, options, column, survey_column(name, feeds, count));
	}
	if (columns.metrics.len == 1) /* with no other metric, it is what was measured */
		remove_column(&columns.doubtful, columns.metrics.at[0]);
	return columns;
}

void describe_pooled_column(struct buf *to, const struct columns *columns, size_t column)
{
	buf_printf(to,
		   "rows that differ in %s were pooled as samples of one case; if it names "
		   "the case, list it in --key",
		   header_name(&columns->header, column).at);
}
