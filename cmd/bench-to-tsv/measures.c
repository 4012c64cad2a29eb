#include "cmd/bench-to-tsv/measures.h"

#include <math.h>

#include "common/stream/column_name.h"

enum { MOST_COLUMNS = 1000 };

static struct measures {
	MAP(struct measure *) own, counters;
	struct measure *time;
	struct header columns;
	struct arena arena;
} measures;

double nanoseconds_in(struct view unit)
{
	static const struct {
		const char *names;
		double nanoseconds;
	} units[] = {
		{ "ps", 1e-3 },
		{ "ns", 1 },
		{ "us \u03BCs \u00B5s", 1e3 },
		{ "ms msec", 1e6 },
		{ "s sec second", 1e9 },
		{ "m min", 6e10 },
		{ "h hr", 3.6e12 },
		{ "day", 8.64e13 },
	};

	for (size_t i = 0; i < LENGTH_OF(units); i++)
		if (view_is_one_of(unit, units[i].names))
			return units[i].nanoseconds;
	return NAN;
}

double prefix_scale(struct view prefix, double base)
{
	size_t place = view_place_among(prefix, "K M G T P");

	return place == NOT_FOUND ? 1 : pow(base, (double)place + 1);
}

void measures_start(void)
{
	measures = (struct measures){ 0 };
	measures.time = own_measure("time_ns");
	measure_used(measures.time);
}

struct measure *time_measure(void)
{
	return measures.time;
}

const struct header *measure_columns(void)
{
	return &measures.columns;
}

/* It has no place yet. */
static struct measure *new_measure(struct view name, struct view column, struct traits traits,
				   bool is_own)
{
	struct measure *measure = arena_allocate(&measures.arena, sizeof *measure);

	*measure = (struct measure){ arena_copy(&measures.arena, name),
				     arena_copy(&measures.arena, column), traits, is_own,
				     .place = NOT_FOUND };
	return measure;
}

struct measure *own_measure(const char *column)
{
	struct view name = view_of(column);

	return *MAP_ADD(measures.own, name,
			new_measure(name, name, schema_traits(name, VIEW("")), true));
}

/* Of "ns/elem", "B/row" or "ops/ms". More in a time or a cycle is better, unless that is time. */
static struct traits traits_of_ratio(struct view above, struct view below)
{
	struct traits traits = { 0 };
	struct buf words = { 0 };

	buf_add_char(&words, 'x');
	column_name_add(&words, view_is(above, "B") ? VIEW("bytes") : above);
	if ((isnan(nanoseconds_in(below)) && !view_is(below, "clk")) ||
	    view_is_one_of(below, "m")) {
		traits.unit = view_is(above, "sec") ? UNIT_S : unit_of(buf_view(&words));
	} else {
		traits.unit = nanoseconds_in(below) == 1e9 ? UNIT_PER_S : UNIT_NONE;
		traits.higher_is_better =
			isnan(nanoseconds_in(view_last_field(buf_view(&words), '_')));
	}
	buf_free(&words);
	return traits;
}

static struct traits traits_of_words(struct view column)
{
	struct traits traits = schema_traits(column, VIEW(""));

	if (view_ends_with(column, "_per_second") || view_ends_with(column, "_per_sec") ||
	    view_is_one_of(view_last_field(column, '_'), "flops iops qps rps fps"))
		return (struct traits){ .unit = UNIT_PER_S, .higher_is_better = true };
	traits.higher_is_better |= view_is_one_of(view_last_field(column, '_'),
						  "mflops gflops tflops throughput bandwidth");
	return traits;
}

/* These columns stand beside a benchmark's measures, here or after tsv-each. */
static bool is_reserved(struct view column)
{
	return column.len == 0 ||
	       view_is_one_of(column,
			      "name job sample status message verdict time_ns iteration "
			      "traits script_iteration seed file pid tid gc exit_code signal "
			      "cpu id version command dir trace_file stdout stderr dump");
}

static struct measure *new_counter(struct view name, struct view spelling)
{
	struct view above = name, below = name;
	bool is_ratio = view_split_last(&above, '/', &below);
	struct buf column = { 0 };
	struct measure *measure;
	struct traits traits;

	below = view_trim(below);
	if (is_ratio && nanoseconds_in(below) == 1e9) { /* as FLOP_s, it would be seconds */
		column_name_add(&column, above);
		column_name_add(&column, VIEW("per s"));
	} else {
		column_name_add(&column, spelling);
	}
	if (view_find(name, "%") && unit_of(buf_view(&column)) == UNIT_NONE)
		column_name_add(&column, VIEW("pct"));
	traits = is_ratio ? traits_of_ratio(above, below) : traits_of_words(buf_view(&column));
	if (is_reserved(buf_view(&column)))
		column_name_add(&column, VIEW("counter"));
	measure = new_measure(name, buf_view(&column), traits, false);
	buf_free(&column);
	return measure;
}

struct measure *counter_measure(struct view name, struct view spelling)
{
	return *MAP_ADD(measures.counters, name, new_counter(name, spelling));
}

static size_t place_of(struct view column)
{
	size_t place = intern_find(&measures.columns.names, column);

	if (place == NOT_FOUND && measures.columns.width == MOST_COLUMNS)
		die("more than %d kinds of counter", MOST_COLUMNS);
	return place == NOT_FOUND ? header_add(&measures.columns, column) : place;
}

void measure_used(struct measure *measure)
{
	if (measure->place == NOT_FOUND)
		measure->place = place_of(measure->column);
}

/* A column goes to the format's own figure, and failing that to the counter of that very name. */
static int claim_of(const struct measure *measure)
{
	return measure->is_own + view_equal(measure->name, measure->column);
}

static int compare_claims(const void *left, const void *right)
{
	const struct measure *a = *(struct measure *const *)left;
	const struct measure *b = *(struct measure *const *)right;

	return claim_of(a) != claim_of(b) ? claim_of(b) - claim_of(a)
					  : view_compare(a->name, b->name);
}

void measures_place(struct measure **used, size_t count)
{
	const struct measure *holders[MOST_COLUMNS] = { 0 };
	struct buf column = { 0 };

	if (count > 1)
		qsort(used, count, sizeof(struct measure *), compare_claims);
	for (size_t i = 0; i < count; i++) {
		used[i]->place = place_of(used[i]->column);
		if (!holders[used[i]->place])
			holders[used[i]->place] = used[i];
	}
	for (size_t i = 0; i < count; i++) {
		for (size_t number = 2; holders[used[i]->place] != used[i]; number++) {
			used[i]->place =
				place_of(buf_format(&column, "%s_%zu", used[i]->column.at, number));
			if (!holders[used[i]->place])
				holders[used[i]->place] = used[i];
		}
	}
}
