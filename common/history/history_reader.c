
#include "common/base/text.h"
#include "common/history/reading.h"
#include "common/stats/settings.h"

static void find_case(struct reading *reading)
{
	struct history_store *store = reading->store;
	const column_list *keys = &reading->columns->keys;

	for (size_t i = 0; i < keys->len; i++)
		reading->renamed[keys->at[i]] =
			known_name(&store->known, reading->row.cells[keys->at[i]]);

	reading->scratch.len = 0;
	key_add(&reading->scratch, reading->renamed, keys);
	reading->record =
		MAP_ADD(store->cases, buf_view(&reading->scratch),
			(struct case_record){ .last_commit = NO_COMMIT, .last_pass = NO_COMMIT });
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
	reading->run = feed_number_run(&reading->row, labels, &reading->runs, &reading->scratch);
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
		feed_refuse(&reading->row, reading->comparison.verdict, "is not a verdict");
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
	FOR_EACH (metric, columns->metrics)
		ARRAY_PUSH(reading->metrics,
			   history->is_ratios
				   ? NOT_FOUND
				   : reading_find_metric(reading, header_name(header, *metric),
							 !reading->has_comparisons));
}

static void require_measured(const struct history_store *store)
{
	struct cli_words named = store->options->columns.chosen.names;
	bool *is_measured = allocate(store->metric_names.width, sizeof *is_measured);
	bool any = false, has_failed = false;

	FOR_EACH (record, store->cases) {
		has_failed |= record->failures.len > 0;
		FOR_EACH (track, record->tracks)
			if (track->samples.len > 0)
				any = is_measured[track->metric] = true;
	}
	for (size_t i = 0; i < named.len; i++) {
		size_t metric = header_find(&store->metric_names, view_of(named.at[i]));

		if (metric == NOT_FOUND || !is_measured[metric])
			die("--metrics: %s was never measured", quoted(view_of(named.at[i])));
	}
	if (!any && (!has_failed || store->options->columns.chosen.pattern))
		die("nothing to follow: no row that passed has a number for a metric");
}

static void find_pooling(struct case_record *record, const column_list *doubtful)
{
	record->pooled = NOT_FOUND;
	for (size_t i = 0; record->doubtful && record->pooled == NOT_FOUND && i < doubtful->len;
	     i++)
		if (look_like_settings(&record->doubtful[i].values[0],
				       &record->doubtful[i].values[1]))
			record->pooled = doubtful->at[i];
}

void history_take_rows(struct history *history, struct tsv_reader *in)
{
	struct history_store *store = history->store;
	struct reading reading = { history, &history->columns, .store = store };
	struct feed feed = feed_open(in);

	intern_add(&store->texts, VIEW(""));
	if (feed.preview.len == 0)
		die("nothing to follow: %s has no rows", in->input->name);
	choose_columns(history, &reading, &feed);
	while (feed_next(&feed, &reading.row)) {
		if (reading.row.is_open)
			warning("%s:%ju: the last row has no line end, so the file may be cut "
				"short",
				reading.row.file, (uintmax_t)reading.row.line);
		add_row(&reading);
	}
	feed_close(&feed);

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
