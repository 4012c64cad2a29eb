#include "cmd/tsv-stats/aggregate.h"

#include "common/base/text.h"

static const struct {
	const char *name;
	enum function function;
} functions[] = {
	{ "count", COUNT },       { "sum", SUM },       { "mean", MEAN },
	{ "min", MINIMUM },       { "max", MAXIMUM },   { "median", PERCENTILE },
	{ "distinct", DISTINCT }, { "stddev", STDDEV }, { "geomean", GEOMEAN },
};

static bool parse_function(struct view name, struct aggregate *aggregate)
{
	for (size_t i = 0; i < LENGTH_OF(functions); i++) {
		if (view_is(name, functions[i].name)) {
			aggregate->function = functions[i].function;
			aggregate->percent = 50;
			return true;
		}
	}
	aggregate->function = PERCENTILE;
	return view_take(&name, "p") && parse_real(name, &aggregate->percent);
}

bool aggregate_parse(const char *word, struct aggregate *aggregate)
{
	const char *colon = strchrnul(word, ':');

	*aggregate = (struct aggregate){
		.function_name = view_between(word, colon),
		.column_name = *colon ? colon + 1 : NULL,
	};
	if (!parse_function(aggregate->function_name, aggregate))
		return false;
	if (!aggregate->column_name && aggregate->function != COUNT)
		cli_usage_error("%s needs a column, as in %s:pause_ms", word, word);
	if (aggregate->percent < 0 || aggregate->percent > 100)
		cli_usage_error("%s: a percentile is from p0 to p100", quoted(view_of(word)));
	return true;
}

static bool needs_number(const struct aggregate *aggregate)
{
	return aggregate->function != COUNT && aggregate->function < DISTINCT;
}

static bool read_alike(const struct aggregate *a, const struct aggregate *b)
{
	bool both_numeric = needs_number(a) && needs_number(b);

	return a->column == b->column && (a->function == b->function || both_numeric);
}

static bool gather_alike(const struct aggregate *a, const struct aggregate *b)
{
	bool both_totals = (a->function == SUM || a->function == MEAN) &&
			   (b->function == SUM || b->function == MEAN);

	return a->column == b->column && (a->function == b->function || both_totals);
}

void aggregates_bind(struct aggregate *aggregates, size_t count, const struct tsv_reader *in)
{
	for (struct aggregate *each = aggregates; each < aggregates + count; each++) {
		each->column = each->column_name ? tsv_require(in, each->column_name) : NOT_FOUND;
		while (!read_alike(&aggregates[each->reader], each))
			each->reader++;
		while (!gather_alike(&aggregates[each->gatherer], each))
			each->gatherer++;
		if (each->column == NOT_FOUND)
			each->reader = NOT_FOUND;
	}
}

void aggregate_add_name(struct buf *to, const struct aggregate *aggregate,
			const struct tsv_reader *in)
{
	buf_add(to, aggregate->function_name);
	if (aggregate->column != NOT_FOUND)
		buf_add_part(to, "_", header_name(&in->header, aggregate->column));
}

void aggregate_start_group(struct aggregate *aggregate)
{
	switch (aggregate->function) {
	case COUNT:
	case DISTINCT:
	case FIRST_TEXT:
		ARRAY_PUSH(aggregate->counts, 0);
		break;
	case SUM:
	case MEAN:
		ARRAY_PUSH(aggregate->totals, (struct total){ 0 });
		break;
	case MINIMUM:
	case MAXIMUM:
		ARRAY_PUSH(aggregate->extremes, number_of_real(NAN));
		break;
	case STDDEV:
		ARRAY_PUSH(aggregate->spreads, (struct spread){ 0 });
		break;
	case GEOMEAN:
		ARRAY_PUSH(aggregate->logs, (struct logs){ 0 });
		break;
	case PERCENTILE:
		ARRAY_PUSH(aggregate->lists, (struct numbers){ 0 });
		break;
	}
}

void aggregate_read(const struct aggregate *aggregate, const struct tsv_reader *in,
		    struct parsed_cells *cells)
{
	struct view cell = tsv_cell(in, aggregate->column);

	if (!needs_number(aggregate)) {
		if (aggregate->function != COUNT)
			cell = arena_copy(&cells->arena, cell);
		ARRAY_PUSH(cells->texts, cell);
		return;
	}
	ARRAY_RESERVE(cells->numbers, cells->numbers.len + 1);

	struct number *value = &cells->numbers.at[cells->numbers.len++];

	if (!parse_number(cell, value) && !tsv_number(in, aggregate->column, value))
		value->real = NAN;
}

void parsed_cells_clear(struct parsed_cells *cells)
{
	cells->numbers.len = cells->texts.len = 0;
	arena_free(&cells->arena);
}

/* `direction` is 1 to keep the largest, -1 the smallest. */
static void keep_extreme(struct number *extreme, const struct number *value, int direction)
{
	if ((value->real - extreme->real) * direction < 0)
		return;
	if (isnan(extreme->real) || number_compare(*value, *extreme) * direction > 0)
		*extreme = *value;
}

static void take_text(struct aggregate *aggregate, size_t group, struct view text)
{
	uint64_t *count = &aggregate->counts.at[group];

	if (aggregate->function == COUNT) {
		++*count;
	} else if (aggregate->function == DISTINCT) {
		uint32_t sighting[2] = { (uint32_t)group,
					 (uint32_t)intern_add(&aggregate->texts, text) };
		size_t known = aggregate->sightings.count;

		*count += intern_add(&aggregate->sightings, KEY_OF(sighting)) == known;
	} else if (*count == 0) {
		*count = intern_add(&aggregate->texts, text) + 1;
	}
}

static inline void take_number(struct aggregate *aggregate, enum function function, size_t group,
			       const struct number *value)
{
	if (function == SUM || function == MEAN) {
		if (!total_add(&aggregate->totals.at[group], value))
			die("the sum of %s is too large to hold", aggregate->column_name);
	} else if (function == MINIMUM || function == MAXIMUM) {
		keep_extreme(&aggregate->extremes.at[group], value, function == MAXIMUM ? 1 : -1);
	} else if (function == PERCENTILE) {
		numbers_add(&aggregate->lists.at[group], *value);
	} else if (function == STDDEV) {
		spread_add(&aggregate->spreads.at[group], value);
	} else {
		logs_add(&aggregate->logs.at[group], value);
	}
}

void aggregate_take(struct aggregate *aggregate, const struct parsed_cells *all,
		    const size_t *groups, size_t count)
{
	enum function function = aggregate->function;

	if (aggregate->reader == NOT_FOUND) {
		for (size_t i = 0; i < count; i++)
			aggregate->counts.at[groups[i]]++;
	} else if (needs_number(aggregate)) {
		const struct number *values = all[aggregate->reader].numbers.at;

		for (size_t i = 0; i < count; i++)
			if (!isnan(values[i].real))
				take_number(aggregate, function, groups[i], &values[i]);
	} else {
		const struct view *texts = all[aggregate->reader].texts.at;

		for (size_t i = 0; i < count; i++)
			if (texts[i].len > 0)
				take_text(aggregate, groups[i], texts[i]);
	}
}

struct view aggregate_first_text(const struct aggregate *aggregate, size_t group)
{
	uint64_t number = aggregate->counts.at[group];

	return number > 0 ? intern_key(&aggregate->texts, number - 1) : VIEW("");
}

struct number aggregate_result(const struct aggregate *all, size_t place, size_t group)
{
	const struct aggregate *aggregate = &all[place], *facts = &all[aggregate->gatherer];

	switch (aggregate->function) {
	case COUNT:
	case DISTINCT:
	case FIRST_TEXT:
		return number_of_integer(facts->counts.at[group]);
	case SUM:
		return sum_of(&facts->totals.at[group]);
	case MEAN:
		return mean_of(&facts->totals.at[group]);
	case MINIMUM:
	case MAXIMUM:
		return facts->extremes.at[group];
	case STDDEV:
		return stddev_of(&facts->spreads.at[group]);
	case GEOMEAN:
		return geomean_of(&facts->logs.at[group]);
	case PERCENTILE:
		break;
	}
	return numbers_percentile(&facts->lists.at[group], aggregate->percent);
}
