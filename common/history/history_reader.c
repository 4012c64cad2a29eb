#include <inttypes.h>

#include "common/base/text.h"
#include "common/history/reading.h"
#include "common/stats/settings.h"

_Noreturn void reading_refuse(const struct reading *reading, size_t column, const char *why)
{
	die("%s:%" PRIu64 ": %s: %s %s", reading->row.file, reading->row.line,
	    header_name(&reading->columns->header, column).at,
	    quoted(cell_at(reading->row.cells, column)), why);
}

double reading_value(const struct reading *reading, size_t column)
{
	struct view cell = cell_at(reading->row.cells, column);
	double value;

	if (parse_real(cell, &value)) {
		if (fabs(value) > LARGEST_SAMPLE)
			reading_refuse(reading, column, "is too large");
		return value;
	}
	if (view_trim(cell).len > 0)
		reading_refuse(reading, column,
			       view_find(cell, ",")
				       ? "is not a number (use a decimal point, and do "
					 "not group digits)"
				       : "is not a number");
	return NAN;
}

uint32_t reading_text(const struct reading *reading, size_t column)
{
	struct view cell = cell_at(reading->row.cells, column);

	return cell.len > 0 ? (uint32_t)intern_add(&reading->store->texts, cell) : 0;
}

static size_t number_key(struct reading *reading, struct intern *set, const struct view *cells,
			 const column_list *columns)
{
	key_add(&reading->scratch, cells, columns);

	size_t number = intern_add(set, buf_view(&reading->scratch));

	reading->scratch.len = 0;
	return number;
}

static void find_case(struct reading *reading)
{
	struct history_store *store = reading->store;
	const column_list *keys = &reading->columns->keys;

	for (size_t i = 0; i < keys->len; i++)
		reading->renamed[keys->at[i]] =
			known_name(&store->known, reading->row.cells[keys->at[i]]);

	size_t key = number_key(reading, &store->keys, reading->renamed, keys);

	if (key == store->cases.len)
		ARRAY_PUSH(store->cases, (struct case_record){ .last_commit = NO_COMMIT,
							       .last_pass = NO_COMMIT });
	reading->record = &store->cases.at[key];
}

void reading_find_commit(struct reading *reading)
{
	struct history_store *store = reading->store;
	struct view name = view_trim(cell_at(reading->row.cells, reading->columns->by));
	uint32_t last = reading->record->last_commit;

	if (name.len == 0)
		reading_refuse(reading, reading->columns->by, "gives the row no place in history");
	reading->commit = (uint32_t)intern_add(&store->order.names, name);
	if (reading->commit == store->commits.len)
		ARRAY_PUSH(store->commits,
			   (struct commit_record){
				   .machine = reading_text(reading, reading->machine) });
	if (last != NO_COMMIT && last != reading->commit)
		commit_order_add(&store->order, last, reading->commit);
	reading->record->last_commit = reading->commit;
}

void reading_add_failure(const struct reading *reading, size_t metric, bool is_missing)
{
	ARRAY_PUSH(reading->record->failures,
		   (struct failed_run){ reading->commit, (uint32_t)metric,
					reading_text(reading, reading->message), is_missing,
					reading->row.status == STATUS_ERROR });
}

void reading_add_pass(struct reading *reading)
{
	struct buf *statement = &reading->scratch;

	reading->record->passes += reading->record->last_pass != reading->commit;
	reading->record->last_pass = reading->commit;
	reading->store->commits.at[reading->commit].has_pass = true;
	tsv_escape(statement, cell_at(reading->row.cells, reading->unit));
	buf_add_char(statement, '\t');
	buf_add(statement, cell_at(reading->row.cells, reading->columns->traits));
	reading->statement = (uint32_t)intern_add(&reading->store->texts, buf_view(statement));
	statement->len = 0;
}

static void find_run(struct reading *reading)
{
	const column_list *labels = &reading->columns->runs;
	bool is_labelled = false;

	for (size_t i = 0; i < labels->len; i++)
		is_labelled |= reading->row.cells[labels->at[i]].len > 0;
	if (!is_labelled) { /* a process of its own, with a number that no labelled one has */
		reading->run = UINT32_MAX / 2 + reading->lone_runs++ % (UINT32_MAX / 2);
		return;
	}
	/* Two files are two sets of processes, even if both count their iterations from 1. */
	buf_add(&reading->scratch, KEY_OF(reading->row.file_number));
	reading->run = (uint32_t)number_key(reading, &reading->runs, reading->row.cells, labels);
}

size_t reading_find_metric(const struct reading *reading, struct view name, bool is_chosen)
{
	struct header *names = &reading->store->metric_names;

	name = known_name(&reading->store->known, name);

	size_t metric = intern_find(&names->names, name);

	if (metric != NOT_FOUND || name.len == 0)
		return metric;
	is_chosen |= is_metric_chosen(&reading->store->options->columns.chosen, name, true);
	return is_chosen ? header_add(names, name) : NOT_FOUND;
}

struct track *track_of(struct case_record *record, size_t metric)
{
	size_t low = 0, high = record->tracks.len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (record->tracks.at[middle].metric == metric)
			return &record->tracks.at[middle];
		if (record->tracks.at[middle].metric < metric)
			low = middle + 1;
		else
			high = middle;
	}
	ARRAY_RESERVE(record->tracks, record->tracks.len + 1);

	struct track *track = &record->tracks.at[low];

	memmove(track + 1, track, (record->tracks.len++ - low) * sizeof *track);
	*track = (struct track){ .metric = (uint32_t)metric };
	return track;
}

void reading_add_sample(const struct reading *reading, size_t metric, uint32_t base, double value)
{
	if (!isfinite(value))
		return;

	struct track *track = track_of(reading->record, metric);

	ARRAY_PUSH(track->samples, (struct sample){ reading->commit, reading->run,
						    reading->statement, base, value });
}

/* A commit's first process shows whether rows differ in a key that was taken for a number. */
static void keep_doubtful(const struct reading *reading, bool is_new_commit)
{
	const struct columns *columns = reading->columns;
	struct case_record *record = reading->record;

	if (columns->doubtful.len == 0 || columns->sample != NOT_FOUND)
		return;
	if (!record->doubtful)
		record->doubtful = allocate(columns->doubtful.len, sizeof *record->doubtful);
	if (is_new_commit)
		record->first_run = reading->run;
	if (columns->runs.len > 0 && reading->run != record->first_run)
		return;
	for (size_t i = 0; i < columns->doubtful.len; i++) {
		struct numbers *values = &record->doubtful[i].values[record->passes % 2];
		double value;

		if (is_new_commit)
			numbers_clear(values);
		if (parse_real(cell_at(reading->row.cells, columns->doubtful.at[i]), &value))
			numbers_add(values, number_of_real(value));
	}
}

static void add_result(struct reading *reading)
{
	const column_list *metrics = &reading->columns->metrics;
	bool is_new_commit = reading->record->last_pass != reading->commit;

	if (status_is_bad(reading->row.status))
		reading_add_failure(reading, ALL_METRICS, false);
	if (reading->row.status != STATUS_PASS)
		return;
	reading_add_pass(reading);
	keep_doubtful(reading, is_new_commit);
	for (size_t i = 0; i < metrics->len; i++)
		if (reading->metrics.at[i] != NOT_FOUND)
			reading_add_sample(reading, reading->metrics.at[i], NO_BASE,
					   reading_value(reading, metrics->at[i]));
}

/* Among comparisons, a row without a verdict is a plain result, as one that was imported. */
static void add_row(struct reading *reading)
{
	find_case(reading);
	find_run(reading);
	if (reading->has_comparisons &&
	    cell_at(reading->row.cells, reading->comparison.verdict).len > 0) {
		reading_add_comparison(reading);
		return;
	}
	if (reading->history->is_ratios && reading->row.status == STATUS_PASS)
		reading_refuse(reading, reading->comparison.verdict, "is not a verdict");
	reading_find_commit(reading);
	add_result(reading);
}

static void choose_columns(struct history *history, struct reading *reading,
			   const struct feed *feed)
{
	struct column_options options = reading->store->options->columns;
	struct columns *columns = &history->columns;
	const struct header *header = &columns->header;

	reading->has_comparisons = is_comparison(&feed->in->header);
	if (reading->has_comparisons) {
		options.chosen = (struct metric_choice){ 0 };
		tsv_require(feed->in, "metric");
	}
	*columns = columns_choose(&options, feed, 1);
	reading->renamed = allocate(header->width, sizeof *reading->renamed);
	reading->message = header_find(header, VIEW("message"));
	reading->machine = header_find(header, VIEW("machine"));
	reading->base = header_find(header, VIEW("base_commit"));
	reading->confirms = header_find(header, VIEW("confirms"));
	/* As a key it would end one case and start another, and hide that the unit changed. */
	reading->unit = header_find(header, VIEW("unit"));
	if (options.keys.len == 0)
		remove_column(&columns->keys, reading->unit);
	if (is_listed(&columns->keys, reading->machine))
		reading->machine = NOT_FOUND;
	remove_column(&columns->metrics, reading->machine);
	remove_column(&columns->metrics, reading->unit);
	history->is_ratios = reading->has_comparisons && reading->base == NOT_FOUND;
	if (history->is_ratios && reading->store->options->metrics.floors.len > 0)
		die("--floor cannot apply to comparisons, which are read as ratios");
	if (reading->has_comparisons) {
		reading->comparison = comparison_find(header);
		remove_column(&columns->keys, reading->comparison.metric);
	}
	for (size_t i = 0; i < columns->metrics.len; i++)
		ARRAY_PUSH(reading->metrics,
			   history->is_ratios
				   ? NOT_FOUND
				   : reading_find_metric(
					     reading, header_name(header, columns->metrics.at[i]),
					     !reading->has_comparisons));
}

static void require_measured(const struct history_store *store)
{
	struct cli_words named = store->options->columns.chosen.names;
	bool *is_measured = allocate(store->metric_names.width, sizeof *is_measured);
	bool any = false, has_failed = false;

	for (size_t i = 0; i < store->cases.len; i++) {
		const struct case_record *record = &store->cases.at[i];

		has_failed |= record->failures.len > 0;
		for (size_t k = 0; k < record->tracks.len; k++)
			if (record->tracks.at[k].samples.len > 0)
				any = is_measured[record->tracks.at[k].metric] = true;
	}
	for (size_t i = 0; i < named.len; i++) {
		size_t metric = header_find(&store->metric_names, view_of(named.at[i]));

		if (metric == NOT_FOUND || !is_measured[metric])
			die("--metrics: %s was never measured", quoted(view_of(named.at[i])));
	}
	if (!any && (!has_failed || store->options->columns.chosen.pattern))
		die("nothing to follow: no row that passed has a number for a metric");
	free(is_measured);
}

static void find_pooling(struct case_record *record, const column_list *doubtful)
{
	record->pooled = NOT_FOUND;
	for (size_t i = 0; record->doubtful && i < doubtful->len; i++) {
		struct numbers *values = record->doubtful[i].values;

		if (record->pooled == NOT_FOUND && look_like_settings(&values[0], &values[1]))
			record->pooled = doubtful->at[i];
		numbers_free(&values[0]);
		numbers_free(&values[1]);
	}
	free(record->doubtful);
}

void history_take_rows(struct history *history, struct tsv_reader *in)
{
	struct history_store *store = history->store;
	struct reading reading = { history, &history->columns, store, .run = 0 };
	struct feed feed = feed_open(in);

	intern_add(&store->texts, VIEW(""));
	if (feed.preview.len == 0)
		die("nothing to follow: %s has no rows", in->input->name);
	choose_columns(history, &reading, &feed);
	while (feed_next(&feed, &reading.row)) {
		if (reading.row.is_open)
			warning("%s:%" PRIu64
				": the last row has no line end, so the file may be cut short",
				reading.row.file, reading.row.line);
		add_row(&reading);
	}
	feed_close(&feed);
	intern_free(&reading.runs);
	buf_free(&reading.scratch);
	free(reading.metrics.at);
	free(reading.renamed);

	require_measured(store);
	commit_order_settle(&store->order,
			    header_name(&history->columns.header, history->columns.by).at);
	for (size_t i = 0; i < store->cases.len; i++)
		find_pooling(&store->cases.at[i], &history->columns.doubtful);
	history->commit_count = store->order.names.count;
	for (size_t place = 0; place < history->commit_count; place++) {
		const struct commit_record *commit =
			&store->commits.at[store->order.commits[place]];

		store->last_pass = commit->has_pass ? place : store->last_pass;
		store->last_with_base = commit->has_base ? place : store->last_with_base;
	}
}
