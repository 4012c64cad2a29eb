#include "common/history/reading.h"

double reading_value(const struct reading *reading, size_t column)
{
	struct view cell = cell_at(reading->row.cells, column);
	double value;

	if (parse_real(cell, &value)) {
		if (fabs(value) > LARGEST_SAMPLE)
			feed_refuse(&reading->row, column, "is too large");
		return value;
	}
	if (view_trim(cell).len > 0)
		feed_refuse(&reading->row, column,
			    view_find(cell, ",") ? "is not a number" COMMA_HINT
						 : "is not a number");
	return NAN;
}

uint32_t reading_text(const struct reading *reading, size_t column)
{
	struct view cell = cell_at(reading->row.cells, column);

	return cell.len > 0 ? (uint32_t)intern_add(&reading->store->texts, cell) : 0;
}

void reading_find_commit(struct reading *reading)
{
	struct history_store *store = reading->store;
	struct view name = view_trim(cell_at(reading->row.cells, reading->columns->by));
	uint32_t last = reading->record->last_commit;

	if (name.len == 0)
		feed_refuse(&reading->row, reading->columns->by,
			    "gives the row no place in history");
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
	statement->len = 0;
	tsv_escape(statement, cell_at(reading->row.cells, reading->unit));
	buf_add_char(statement, '\t');
	buf_add(statement, cell_at(reading->row.cells, reading->columns->traits));
	reading->statement = (uint32_t)intern_add(&reading->store->texts, buf_view(statement));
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
