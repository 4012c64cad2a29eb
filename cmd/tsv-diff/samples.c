#include "cmd/tsv-diff/samples.h"

#include "common/compare/comparison.h"

/* One feed being read. Columns are places in that feed's own header, or NOT_FOUND. */
struct reading {
	struct sample_table *table;
	struct work_columns shows;
	struct feed_row row;
	column_list keys, metrics, doubtful, runs;
	size_t by, iteration, work, traits;
	struct buf scratch;
	struct key_batch batch; /* of the newest rows */
};

static size_t place_in(const struct feed *feed, const struct columns *columns, size_t column)
{
	if (column == NOT_FOUND)
		return NOT_FOUND;
	return header_find(&feed->in->header, header_name(&columns->header, column));
}

static column_list places_in(const struct feed *feed, const struct columns *columns,
			     const column_list *list)
{
	column_list places = { 0 };

	for (size_t i = 0; i < list->len; i++)
		ARRAY_PUSH(places, place_in(feed, columns, list->at[i]));
	return places;
}

static _Noreturn void refuse_word(const struct reading *reading, size_t column)
{
	bool keys_inferred = reading->table->columns->keys_inferred;
	bool has_unit = unit_of(header_name(reading->row.header, column)) != UNIT_NONE;
	const char *hint = "";

	if (view_find(reading->row.cells[column], ",") && (has_unit || !keys_inferred))
		hint = COMMA_HINT;
	else if (!has_unit)
		hint = keys_inferred ? " (if the column is a key, name it with --key)"
				     : " (if the column is text, name the others with --metrics)";
	feed_refuse(&reading->row, column, text_printf("is not a number%s", hint));
}

static uint32_t add_complaint(struct reading *reading)
{
	struct sample_table *table = reading->table;
	struct intern *texts = &table->texts;
	struct buf *message = &reading->scratch;

	message->len = 0;

	struct view errors = describe_outcome(message, reading->row.header, reading->row.cells,
					      reading->row.status);

	ARRAY_PUSH(table->complaints,
		   (struct complaint){ intern_key(texts, intern_add(texts, buf_view(message))),
				       intern_key(texts, intern_add(texts, errors)) });
	return (uint32_t)table->complaints.len - 1;
}

/* A failure may have lost its labels, and still counts. */
static struct round round_of_row(const struct reading *reading)
{
	struct view cell = cell_at(reading->row.cells, reading->iteration);
	uint64_t iteration = 0;

	if ((!parse_uint(view_trim(cell), &iteration) || iteration > UINT32_MAX) &&
	    reading->row.status == STATUS_PASS)
		feed_refuse(&reading->row, reading->iteration, "is not the number of a round");
	return (struct round){ reading->row.file_number, (uint32_t)iteration };
}

static void number_keys(struct reading *reading)
{
	struct sample_table *table = reading->table;
	size_t numbers[INTERN_BATCH];
	size_t count = key_batch_intern(&reading->batch, &table->keys, numbers);

	for (size_t i = 0; i < count; i++)
		table->rows.at[table->rows.len - count + i].key = (uint32_t)numbers[i];
}

static uint16_t number_variant(struct reading *reading)
{
	struct view cell = cell_at(reading->row.cells, reading->by);
	size_t variant = intern_add(&reading->table->variants, cell);

	if (cell.len == 0 && reading->row.status == STATUS_PASS)
		feed_refuse(&reading->row, reading->by, "names neither the base nor a candidate");
	if (variant >= MAX_VARIANTS)
		feed_refuse(&reading->row, reading->by,
			    "is one value too many for --by, which takes 1000");
	return (uint16_t)variant;
}

static struct number read_value(const struct reading *reading, size_t column)
{
	struct view cell = cell_at(reading->row.cells, column);
	struct number value;

	if (reading->row.status != STATUS_PASS)
		return number_of_real(NAN);
	if (parse_number(cell, &value)) {
		if (fabs(value.real) > LARGEST_SAMPLE)
			feed_refuse(&reading->row, column, "is too large");
		return value;
	}
	if (view_trim(cell).len > 0)
		refuse_word(reading, column);
	return number_of_real(NAN);
}

static void keep_doubtful(const struct reading *reading)
{
	for (size_t i = 0; i < reading->doubtful.len; i++) {
		struct number value;

		if (!parse_number(cell_at(reading->row.cells, reading->doubtful.at[i]), &value))
			value = number_of_real(NAN);
		numbers_add(&reading->table->doubtful[i], value);
	}
}

static struct row *new_row(struct sample_table *table)
{
	if (table->rows.len == UINT32_MAX)
		die("more than %u rows", UINT32_MAX);
	ARRAY_PUSH(table->rows, (struct row){ 0 });
	return &table->rows.at[table->rows.len - 1];
}

static void add_row(struct reading *reading, uint16_t variant)
{
	struct sample_table *table = reading->table;
	struct row *row = new_row(table);

	row->variant = variant;
	row->status = (uint8_t)reading->row.status;
	row->idle = view_is(cell_at(reading->row.cells, reading->work), "0");
	if (row->status != STATUS_PASS)
		row->complaint = add_complaint(reading);
	else if (reading->runs.len > 0)
		row->run = feed_number_run(&reading->row, &reading->runs, &table->runs,
					   &reading->scratch);
	table->tally.count[row->status]++;
	if (key_batch_add(&reading->batch, reading->row.cells, &reading->keys))
		number_keys(reading);
	for (size_t metric = 0; metric < reading->metrics.len; metric++)
		numbers_add(&table->values[metric],
			    read_value(reading, reading->metrics.at[metric]));
	keep_doubtful(reading);
	while (reading->shows.output != NOT_FOUND && table->work.len < table->rows.len)
		ARRAY_PUSH(table->work, table->work.len + 1 < table->rows.len
						? WORK_SHOWN
						: work_of_row(&reading->shows, reading->row.cells));
	if (table->is_paired)
		ARRAY_PUSH(table->rounds, round_of_row(reading));
	if (table->columns->traits != NOT_FOUND)
		ARRAY_PUSH(table->traits,
			   (uint32_t)intern_add(&table->statements,
						cell_at(reading->row.cells, reading->traits)));
}

void sample_table_read(struct sample_table *table, struct feed *feed, const char *side)
{
	const struct columns *columns = table->columns;
	struct reading reading = {
		.table = table,
		.shows = work_find(&feed->in->header),
		.keys = places_in(feed, columns, &columns->keys),
		.metrics = places_in(feed, columns, &columns->metrics),
		.doubtful = places_in(feed, columns, &columns->doubtful),
		.runs = places_in(feed, columns, &columns->runs),
		.by = place_in(feed, columns, columns->by),
		.iteration = table->is_paired ? tsv_require(feed->in, "iteration") : NOT_FOUND,
		.work = place_in(feed, columns, columns->work),
		.traits = place_in(feed, columns, columns->traits),
	};
	uint16_t variant = 0;

	if (!table->values) {
		table->values = allocate(columns->metrics.len, sizeof *table->values);
		table->doubtful = allocate(columns->doubtful.len, sizeof *table->doubtful);
	}
	if (reading.by == NOT_FOUND)
		variant = (uint16_t)intern_add(&table->variants, view_of(side));
	while (feed_next(feed, &reading.row))
		add_row(&reading, reading.by == NOT_FOUND ? variant : number_variant(&reading));
	number_keys(&reading);
}
