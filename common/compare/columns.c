#include "common/compare/columns.h"

#include "common/base/text.h"

/* What the choice rests on. */
struct sources {
	const struct column_options *options;
	const struct feed *feeds, *end;
	struct buf stated;     /* each different `traits` cell of the previews */
	column_list undecided; /* of ROLE_KEY_OR_RUN */
};

static void gather_traits(struct sources *sources)
{
	struct intern seen = { 0 };

	for (const struct feed *feed = sources->feeds; feed < sources->end; feed++) {
		size_t column = schema_find_traits(&feed->in->header);

		for (size_t i = 0; i < feed->preview.len; i++)
			intern_add(&seen, cell_at(feed->preview.at[i].cells, column));
	}
	for (size_t i = 0; i < seen.count; i++)
		buf_add_part(&sources->stated, " ", intern_key(&seen, i));
	intern_free(&seen);
}

/* One feed in which a column starts with a number settles it. */
static struct survey survey_column(const struct sources *sources, struct view name)
{
	struct survey all = { 0 };

	for (const struct feed *feed = sources->feeds; feed < sources->end; feed++) {
		size_t column = header_find(&feed->in->header, name);
		struct survey seen = { 0 };

		for (size_t i = 0; i < feed->preview.len; i++)
			if (feed->preview.at[i].status == STATUS_PASS)
				survey_add(&seen, cell_at(feed->preview.at[i].cells, column));
		if (seen.has_numbers && !seen.starts_with_word)
			return seen;
		if (!all.has_numbers && (seen.has_words || seen.has_placeholders))
			all = seen;
	}
	return all;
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

static size_t require(const struct columns *columns, const struct sources *sources,
		      const char *name)
{
	size_t column = NOT_FOUND;

	for (const struct feed *feed = sources->feeds; feed < sources->end; feed++)
		column = header_find(&columns->header,
				     header_name(&feed->in->header, tsv_require(feed->in, name)));
	return column;
}

static bool is_taken(const struct columns *columns, size_t column)
{
	return column == columns->by || is_listed(&columns->keys, column) ||
	       is_listed(&columns->runs, column);
}

static void take_named(struct columns *columns, const struct sources *sources,
		       struct cli_words names, column_list *list)
{
	for (size_t i = 0; i < names.len; i++) {
		size_t column = require(columns, sources, names.at[i]);

		if (!is_taken(columns, column))
			ARRAY_PUSH(*list, column);
	}
}

/* A side that failed may lack the column, so one feed that has it is enough. */
static void check_named_metrics(const struct columns *columns, const struct sources *sources)
{
	struct cli_words names = sources->options->chosen.names;

	FOR_EACH (name, names) {
		size_t column = header_find(&columns->header, view_of(*name));

		if (column == NOT_FOUND)
			tsv_require(sources->feeds->in, *name);
		if (is_taken(columns, column) || view_is_one_of(view_of(*name), "status message"))
			die("--metrics: %s is no measure, and so cannot be compared",
			    quoted(view_of(*name)));
	}
}

/* Whether there are several values, and two sides have one of them, if in different folders. */
static bool sides_share_values(const struct columns *columns, const struct sources *sources,
			       size_t column)
{
	struct intern values = { 0 }, uses = { 0 };
	struct buf use = { 0 };

	for (const struct feed *feed = sources->feeds; feed < sources->end; feed++) {
		const struct header *header = &feed->in->header;
		size_t place = header_find(header, header_name(&columns->header, column));
		size_t by =
			sources->options->by ? tsv_find(feed->in, sources->options->by) : NOT_FOUND;

		for (size_t i = 0; i < feed->preview.len; i++) {
			struct view last =
				view_last_field(cell_at(feed->preview.at[i].cells, place), '/');

			buf_format(&use, "%zu %td ", intern_add(&values, last),
				   feed - sources->feeds);
			buf_add(&use, cell_at(feed->preview.at[i].cells, by));
			intern_add(&uses, buf_view(&use));
		}
	}

	return values.count > 1 && uses.count > values.count;
}

/* As a key, a column whose values no two sides share would leave nothing to compare. */
static void assume_run(struct columns *columns, const struct sources *sources, size_t column)
{
	struct buf readings = { 0 };

	columns->assumed_run = column;
	if (!sides_share_values(columns, sources, column))
		return;
	describe_assumed_run(&readings, columns);
	die("%s", buf_str(&readings));
}

static void take_column(struct columns *columns, struct sources *sources, size_t column)
{
	const struct metric_choice *chosen = &sources->options->chosen;
	struct view name = header_name(&columns->header, column);
	struct survey seen = survey_column(sources, name);
	enum role role = schema_role(&columns->header, column, buf_view(&sources->stated), seen);
	bool is_measure = role == ROLE_METRIC || role == ROLE_IDENTIFIER;
	bool is_named = is_metric_named(chosen, name);
	bool is_numeric = is_named || is_measure ||
			  (role == ROLE_TEXT && seen.has_numbers && !seen.has_words);
	bool keys_named = sources->options->keys.len > 0;

	if (is_numeric)
		header_add(&columns->numeric, name);
	if (is_numeric && is_metric_chosen(chosen, name, role == ROLE_METRIC))
		ARRAY_PUSH(columns->metrics, column);
	else if (role == ROLE_KEY && !keys_named)
		ARRAY_PUSH(columns->keys, column);
	else if (role == ROLE_RUN || role == ROLE_KEY_OR_RUN)
		ARRAY_PUSH(columns->runs, column);
	else if (role == ROLE_SAMPLE)
		columns->sample = column;
	if (role == ROLE_KEY_OR_RUN && !keys_named && !is_named)
		ARRAY_PUSH(sources->undecided, column);
	if (is_measure && !keys_named && !is_named &&
	    (unit_of(name) == UNIT_NONE || (unit_of(name) == UNIT_BYTES && columns->keys_inferred)))
		ARRAY_PUSH(columns->doubtful, column);
}

struct columns columns_choose(const struct column_options *options, const struct feed *feeds,
			      size_t count)
{
	struct columns columns = { .by = NOT_FOUND, .sample = NOT_FOUND, .assumed_run = NOT_FOUND };
	struct sources sources = { .options = options, .feeds = feeds, .end = feeds + count };
	bool has_status = false;

	/* Result rows go first, or another table's measures would land among their labels. */
	for (size_t i = 0; i < count; i++)
		if (feeds[i].has_labels)
			header_merge(&columns.header, &feeds[i].in->header);
	for (size_t i = 0; i < count; i++) {
		header_merge(&columns.header, &feeds[i].in->header);
		has_status |= feeds[i].status_column != NOT_FOUND;
	}
	gather_traits(&sources);
	if (options->by)
		columns.by = require(&columns, &sources, options->by);
	take_named(&columns, &sources, options->keys, &columns.keys);
	take_named(&columns, &sources, options->runs, &columns.runs);
	check_named_metrics(&columns, &sources);
	columns.work = schema_find_work(&columns.header, buf_view(&sources.stated));
	columns.traits = schema_find_traits(&columns.header);
	columns.keys_inferred =
		header_find_status(&columns.header) == NOT_FOUND && options->keys.len == 0;
	for (size_t column = 0; column < columns.header.width; column++) {
		struct view name = header_name(&columns.header, column);

		if (!is_taken(&columns, column) &&
		    !(has_status && view_is_one_of(name, "status message")))
			take_column(&columns, &sources, column);
	}
	/* A producer that numbers its samples has told its cases apart; a plain table may not have.
	 */
	if (columns.sample != NOT_FOUND &&
	    !(columns.keys_inferred &&
	      is_sample_label(header_name(&columns.header, columns.sample))))
		columns.doubtful.len = 0;
	if (columns.metrics.len == 1) /* with no other metric, it is what was measured */
		remove_column(&columns.doubtful, columns.metrics.at[0]);
	for (size_t i = 0; i < sources.undecided.len; i++)
		assume_run(&columns, &sources, sources.undecided.at[i]);
	return columns;
}

void describe_pooled_column(struct buf *to, const struct columns *columns, size_t column)
{
	const char *name = header_name(&columns->header, column).at;

	buf_printf(to,
		   "rows that differ in %s were pooled as samples of one case; if it names "
		   "the case, list it in --key; if it counts runs, in --runs; if it is measured, "
		   "in --metrics",
		   name);
}

void describe_assumed_run(struct buf *to, const struct columns *columns)
{
	const char *name = header_name(&columns->header, columns->assumed_run).at;

	buf_printf(to, "each %s may be a case of its own, or one run of the same case; give --key ",
		   name);
	for (size_t i = 0; i < columns->keys.len; i++)
		buf_printf(to, "%s,", header_name(&columns->header, columns->keys.at[i]).at);
	buf_printf(to, "%s for cases, or --runs %s for runs", name, name);
}
