#include "cmd/tsv-stats/aggregate.h"

#include "common/base/text.h"

/* Integers are summed exactly, and the rest with what rounding took from them (Neumaier). */
struct total {
	int128 integers;
	double reals, lost;
	uint64_t count;
	bool has_reals;
};

static const struct {
	const char *name;
	enum function function;
} functions[] = {
	{ "count", COUNT }, { "sum", SUM },           { "mean", MEAN },         { "min", MINIMUM },
	{ "max", MAXIMUM }, { "median", PERCENTILE }, { "distinct", DISTINCT },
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
	return aggregate->function != COUNT && aggregate->function != DISTINCT;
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
		each->reader = aggregates;
		while (!read_alike(each->reader, each))
			each->reader++;
		each->gatherer = aggregates;
		while (!gather_alike(each->gatherer, each))
			each->gatherer++;
	}
}

void aggregate_add_name(struct buf *to, const struct aggregate *aggregate,
			const struct tsv_reader *in)
{
	buf_add(to, aggregate->function_name);
	if (aggregate->column != NOT_FOUND) {
		buf_add_char(to, '_');
		buf_add(to, header_name(&in->header, aggregate->column));
	}
}

void aggregate_start_group(struct aggregate *aggregate)
{
	if (aggregate->gatherer != aggregate)
		return;
	switch (aggregate->function) {
	case COUNT:
	case DISTINCT:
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
	case PERCENTILE:
		ARRAY_PUSH(aggregate->lists, (struct numbers){ 0 });
		break;
	}
}

void aggregate_read(struct aggregate *aggregate, size_t place, const struct tsv_reader *in)
{
	struct view cell = tsv_cell(in, aggregate->column);
	struct number *value = &aggregate->batch[place];

	if (aggregate->reader != aggregate)
		return;
	if (needs_number(aggregate)) {
		if (!tsv_number(in, aggregate->column, value))
			value->real = NAN;
	} else if (cell.len == 0 && aggregate->column != NOT_FOUND) {
		value->real = NAN;
	} else if (aggregate->function == DISTINCT) {
		*value = number_of_integer(intern_add(&aggregate->texts, cell));
	} else {
		value->real = 1;
	}
}

/* False if the total no longer fits. */
static bool add_to_total(struct total *total, const struct number *value)
{
	total->count++;
	if (value->is_integer)
		return !__builtin_add_overflow(total->integers, value->integer, &total->integers);

	double sum = total->reals + value->real;

	if (fabs(total->reals) >= fabs(value->real))
		total->lost += (total->reals - sum) + value->real;
	else
		total->lost += (value->real - sum) + total->reals;
	total->reals = sum;
	total->has_reals = true;
	return isfinite(sum);
}

/* `direction` is 1 to keep the largest, -1 the smallest. */
static void keep_extreme(struct number *extreme, const struct number *value, int direction)
{
	if ((value->real - extreme->real) * direction < 0)
		return;
	if (isnan(extreme->real) || number_compare(*value, *extreme) * direction > 0)
		*extreme = *value;
}

static bool is_first_sighting(struct intern *sightings, size_t group, const struct number *text)
{
	uint32_t sighting[2] = { (uint32_t)group, (uint32_t)text->integer };
	size_t count = sightings->count;

	return intern_add(sightings, KEY_OF(sighting)) == count;
}

static void take(struct aggregate *aggregate, size_t group, const struct number *value)
{
	switch (aggregate->function) {
	case COUNT:
		aggregate->counts.at[group]++;
		break;
	case DISTINCT:
		aggregate->counts.at[group] +=
			is_first_sighting(&aggregate->sightings, group, value);
		break;
	case SUM:
	case MEAN:
		if (!add_to_total(&aggregate->totals.at[group], value))
			die("the sum of %s is too large to hold", aggregate->column_name);
		break;
	case MINIMUM:
		keep_extreme(&aggregate->extremes.at[group], value, -1);
		break;
	case MAXIMUM:
		keep_extreme(&aggregate->extremes.at[group], value, 1);
		break;
	case PERCENTILE:
		numbers_add(&aggregate->lists.at[group], *value);
		break;
	}
}

void aggregate_take(struct aggregate *aggregate, const size_t *groups, size_t count)
{
	const struct number *batch = aggregate->reader->batch;

	if (aggregate->gatherer != aggregate)
		return;
	for (size_t i = 0; i < count; i++)
		if (!isnan(batch[i].real))
			take(aggregate, groups[i], &batch[i]);
}

static struct number sum_of(const struct total *total)
{
	if (total->count == 0)
		return number_of_real(NAN);
	if (!total->has_reals)
		return number_of_integer(total->integers);
	return number_of_real((double)total->integers + total->reals + total->lost);
}

/* Where a double has no room for a fraction, an integer's digits are the more exact. */
static struct number mean_of(const struct total *total)
{
	struct number sum = sum_of(total);
	double mean = sum.real / (double)total->count;

	if (sum.is_integer && fabs(mean) >= EXACT_IN_DOUBLE)
		return number_of_integer(sum.integer / total->count);
	return number_of_real(mean);
}

struct number aggregate_result(const struct aggregate *aggregate, size_t group)
{
	const struct aggregate *facts = aggregate->gatherer;

	switch (aggregate->function) {
	case COUNT:
	case DISTINCT:
		return number_of_integer(facts->counts.at[group]);
	case SUM:
		return sum_of(&facts->totals.at[group]);
	case MEAN:
		return mean_of(&facts->totals.at[group]);
	case MINIMUM:
	case MAXIMUM:
		return facts->extremes.at[group];
	case PERCENTILE:
		break;
	}
	return numbers_percentile(&facts->lists.at[group], aggregate->percent);
}
