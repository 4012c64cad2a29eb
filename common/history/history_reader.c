#include <inttypes.h>

#include "common/base/text.h"
#include "common/compare/comparison.h"
#include "common/history/history_store.h"
#include "common/io/pattern.h"
#include "common/stats/settings.h"

enum { DEFAULT_RECENT = 10 };

/* Leaves room for sums and differences. */
static const double largest_value = 1e300;

struct reading {
	const struct history_options *options;
	const struct columns *columns;
	struct history_store *store;
	struct comparison_columns comparison;
	size_t message, unit; /* columns, or NOT_FOUND */
	struct intern runs;
	struct buf scratch;

	struct feed_row row; /* the rest is about this row */
	struct case_record *record;
	uint32_t commit, run, statement, unit_text;
};

static _Noreturn void refuse_cell(const struct reading *reading, size_t column, const char *why)
{
	die("%s:%" PRIu64 ": %s: %s %s", reading->row.file, reading->row.line,
	    header_name(&reading->columns->header, column).at,
	    quoted(feed_cell(&reading->row, column)), why);
}

/* NAN if it was not measured. */
static double read_value(const struct reading *reading, size_t column)
{
	struct view cell = feed_cell(&reading->row, column);
	double value;

	if (parse_real(cell, &value)) {
		if (fabs(value) > largest_value)
			refuse_cell(reading, column, "is too large");
		return value;
	}
	if (view_trim(cell).len > 0)
		refuse_cell(reading, column,
			    view_find(cell, ",") ? "is not a number (use a decimal point, and do "
						   "not group digits)"
						 : "is not a number");
	return NAN;
}

static uint32_t number_text(const struct reading *reading, size_t column)
{
	struct view cell = feed_cell(&reading->row, column);

	return cell.len > 0 ? (uint32_t)intern_add(&reading->store->texts, cell) : 0;
}

static size_t number_key(struct reading *reading, struct intern *set, const column_list *columns)
{
	key_add(&reading->scratch, reading->row.cells, columns);

	size_t number = intern_add(set, buf_view(&reading->scratch));

	reading->scratch.len = 0;
	return number;
}

static void find_case_and_commit(struct reading *reading)
{
	struct history_store *store = reading->store;
	struct view name = view_trim(feed_cell(&reading->row, reading->columns->by));
	size_t key = number_key(reading, &store->keys, &reading->columns->keys);

	if (name.len == 0)
		refuse_cell(reading, reading->columns->by, "gives the row no place in history");
	if (key == store->cases.len)
		ARRAY_PUSH(store->cases, (struct case_record){ .last_commit = NO_COMMIT,
							       .last_pass = NO_COMMIT });
	reading->record = &store->cases.at[key];
	reading->commit = (uint32_t)intern_add(&store->order.names, name);

	uint32_t last = reading->record->last_commit;

	if (last != NO_COMMIT && last != reading->commit) {
		size_t file = intern_add(&store->texts, view_of(reading->row.file));

		commit_order_add(&store->order, last, reading->commit,
				 intern_key(&store->texts, file).at, reading->row.line);
	}
	reading->record->last_commit = reading->commit;
}

static void add_failure(const struct reading *reading)
{
	struct case_record *record = reading->record;
	size_t count = record->failures.len;

	if (count == 0 || record->failures.at[count - 1].commit != reading->commit)
		ARRAY_PUSH(record->failures,
			   (struct failed_run){ reading->commit,
						number_text(reading, reading->message) });
}

static void add_pass(struct reading *reading)
{
	reading->record->passes += reading->record->last_pass != reading->commit;
	reading->record->last_pass = reading->commit;
	reading->statement = number_text(reading, reading->columns->traits);
	reading->unit_text = number_text(reading, reading->unit);
	if (reading->columns->runs.len == 0) {
		reading->run++;
		return;
	}
	/* Two files are two sets of processes, even if both count their iterations from 1. */
	buf_add(&reading->scratch, KEY_OF(reading->row.file_number));
	reading->run = (uint32_t)number_key(reading, &reading->runs, &reading->columns->runs);
}

static struct track *track_of(struct case_record *record, uint32_t metric)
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
	*track = (struct track){ .metric = metric, .unit_changed_at = NO_COMMIT };
	return track;
}

/* To begin stating a unit is not to change it: a producer may have learnt to. */
static bool changes_unit(const struct reading *reading, const struct track *track)
{
	const struct intern *texts = &reading->store->texts;

	if (track->unit != reading->unit_text && track->unit != 0)
		return true;
	if (track->statement == reading->statement)
		return false;

	struct view name = header_name(&reading->store->metric_names, track->metric);
	enum unit was = schema_traits(name, intern_key(texts, track->statement)).unit;

	return was != schema_traits(name, intern_key(texts, reading->statement)).unit &&
	       (was != UNIT_NONE || track->statement != 0);
}

static void add_sample(const struct reading *reading, size_t metric, double value)
{
	if (!isfinite(value))
		return;

	struct track *track = track_of(reading->record, (uint32_t)metric);

	if (track->samples.len > 0 && changes_unit(reading, track)) {
		track->samples.len = 0;
		track->unit_changed_at = reading->commit;
	}
	track->statement = reading->statement;
	track->unit = reading->unit_text;
	track->passes_before = reading->record->passes;
	ARRAY_PUSH(track->samples, (struct sample){ reading->commit, reading->run, value });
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
		if (parse_real(feed_cell(&reading->row, columns->doubtful.at[i]), &value))
			numbers_add(values, number_of_real(value));
	}
}

static void add_result(struct reading *reading)
{
	const column_list *metrics = &reading->columns->metrics;
	bool is_new_commit = reading->record->last_pass != reading->commit;

	if (status_is_bad(reading->row.status))
		add_failure(reading);
	if (reading->row.status != STATUS_PASS)
		return;
	add_pass(reading);
	keep_doubtful(reading, is_new_commit);
	for (size_t metric = 0; metric < metrics->len; metric++)
		add_sample(reading, metric, read_value(reading, metrics->at[metric]));
}

/* `pct` comes first, as a paired comparison knows more than its two medians show. */
static double read_ratio(const struct reading *reading)
{
	double pct = read_value(reading, reading->comparison.pct);
	double base = read_value(reading, reading->comparison.base);
	double cand = read_value(reading, reading->comparison.cand);

	if (!isnan(pct))
		return 1 + pct / 100;
	if (base == 0 && !isnan(cand)) /* there is no ratio, but a move from zero must show */
		return 1 + (cand > 0) - (cand < 0);
	return cand / base;
}

/* A regression has the status `fail`, but it is a measurement. */
static void add_comparison(struct reading *reading)
{
	struct header *names = &reading->store->metric_names;
	struct view name = feed_cell(&reading->row, reading->comparison.metric);
	enum verdict verdict;

	if (!verdict_parse(feed_cell(&reading->row, reading->comparison.verdict), &verdict))
		refuse_cell(reading, reading->comparison.verdict, "is not a verdict");
	if (verdict == VERDICT_FAILED || verdict == VERDICT_MISSING) {
		add_failure(reading);
		return;
	}
	add_pass(reading);
	if (name.len > 0 && is_metric_chosen(&reading->options->columns.chosen, name, true)) {
		size_t metric = intern_find(&names->names, name);

		add_sample(reading, metric != NOT_FOUND ? metric : header_add(names, name),
			   read_ratio(reading));
	}
}

static void choose_columns(struct history *history, struct reading *reading,
			   const struct feed *feed)
{
	struct column_options options = reading->options->columns;
	struct columns *columns = &history->columns;

	history->is_ratios = is_comparison(&feed->in->header);
	if (history->is_ratios) {
		options.chosen = (struct metric_choice){ 0 };
		tsv_require(feed->in, "metric");
		if (reading->options->metrics.floors.len > 0)
			die("--floor cannot apply to comparisons, which are read as ratios");
	}
	*columns = columns_choose(&options, feed, 1);
	reading->message = header_find(&columns->header, VIEW("message"));
	/* As a key it would end one case and start another, and hide that the unit changed. */
	reading->unit = header_find(&columns->header, VIEW("unit"));
	if (options.keys.len == 0)
		remove_column(&columns->keys, reading->unit);
	if (history->is_ratios) {
		reading->comparison = comparison_find(&columns->header);
		remove_column(&columns->keys, reading->comparison.metric);
		return;
	}
	for (size_t i = 0; i < columns->metrics.len; i++)
		header_add(&history->store->metric_names,
			   header_name(&columns->header, columns->metrics.at[i]));
}

static void require_measured(const struct history_store *store, struct cli_words named)
{
	bool *is_measured = allocate(store->metric_names.width, sizeof *is_measured);
	bool any = false;

	for (size_t i = 0; i < store->cases.len; i++)
		for (size_t k = 0; k < store->cases.at[i].tracks.len; k++)
			any = is_measured[store->cases.at[i].tracks.at[k].metric] = true;
	for (size_t i = 0; i < named.len; i++) {
		size_t metric = header_find(&store->metric_names, view_of(named.at[i]));

		if (metric == NOT_FOUND || !is_measured[metric])
			die("--metrics: %s was never measured", quoted(view_of(named.at[i])));
	}
	if (!any)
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

static void set_terms(struct history *history, const struct metric_options *options)
{
	struct history_store *store = history->store;
	const struct header *names = &store->metric_names;
	const struct header *known = history->is_ratios ? names : &history->columns.header;
	struct buf complaint = { 0 };

	require_limits_used(options, known);
	if (describe_unused_higher(&complaint, options, known))
		die("%s", buf_str(&complaint));
	store->metrics = allocate(names->width, sizeof *store->metrics);
	for (size_t i = 0; i < names->width; i++)
		store->metrics[i] =
			metric_for(options, known, header_find(known, header_name(names, i)));
}

struct history history_read(struct tsv_reader *in, const struct history_options *options)
{
	struct history history = { .store = allocate(1, sizeof *history.store) };
	struct reading reading = { options, &history.columns, history.store, .run = 0 };
	struct feed feed = feed_open(in);
	size_t recent = options->recent ? options->recent : DEFAULT_RECENT;

	intern_add(&history.store->texts, VIEW(""));
	choose_columns(&history, &reading, &feed);
	if (feed.preview.len == 0)
		die("nothing to follow: %s has no rows", in->input->name);
	while (feed_next(&feed, &reading.row)) {
		if (reading.row.is_open)
			warning("%s:%" PRIu64
				": the last row has no line end, so the file may be cut short",
				reading.row.file, reading.row.line);
		find_case_and_commit(&reading);
		(history.is_ratios ? add_comparison : add_result)(&reading);
	}
	feed_close(&feed);
	intern_free(&reading.runs);
	buf_free(&reading.scratch);

	commit_order_settle(&history.store->order,
			    header_name(&history.columns.header, history.columns.by).at);
	require_measured(history.store, options->columns.chosen.names);
	for (size_t i = 0; i < history.store->cases.len; i++)
		find_pooling(&history.store->cases.at[i], &history.columns.doubtful);
	set_terms(&history, &options->metrics);
	history.commit_count = history.store->order.names.count;
	history.first_recent = history.commit_count - MIN(recent, history.commit_count);
	return history;
}

void history_free(struct history *history)
{
	struct history_store *store = history->store;

	for (size_t i = 0; i < store->cases.len; i++) {
		struct case_record *record = &store->cases.at[i];

		for (size_t k = 0; k < record->tracks.len; k++)
			free(record->tracks.at[k].samples.at);
		free(record->tracks.at);
		free(record->failures.at);
	}
	free(store->cases.at);
	free(store->metrics);
	commit_order_free(&store->order);
	intern_free(&store->keys);
	intern_free(&store->texts);
	header_free(&store->metric_names);
	free(store);
}
