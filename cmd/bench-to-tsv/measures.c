#include "cmd/bench-to-tsv/measures.h"

#include <math.h>

#include "common/stream/column_name.h"

enum { MOST_COLUMNS = 1000 };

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

void measures_start(struct measures *measures)
{
	*measures = (struct measures){ 0 };
	measure_used(measures, own_measure(measures, VIEW("time_ns")));
}

/* A new measure has no column yet. */
static size_t find_or_add(struct measures *measures, struct view name, bool is_own)
{
	struct buf key = { 0 };
	size_t measure;

	buf_add_char(&key, is_own ? 'o' : 'c');
	buf_add(&key, name);
	measure = intern_add(&measures->keys, buf_view(&key));
	buf_free(&key);
	if (measure == measures->all.len)
		ARRAY_PUSH(measures->all,
			   (struct measure){
				   .name = view_after(intern_key(&measures->keys, measure), 1),
				   .is_own = is_own,
				   .place = NOT_FOUND });
	return measure;
}

size_t own_measure(struct measures *measures, struct view column)
{
	size_t number = find_or_add(measures, column, true);
	struct measure *measure = &measures->all.at[number];

	if (measure->column.len == 0) {
		measure->column = measure->name;
		measure->traits = schema_traits(column, VIEW(""));
	}
	return number;
}

/* What follows the last `separator`, or all of the text. */
static struct view last_part(struct view text, char separator)
{
	struct view part = text;

	while (view_split(&text, separator, &part))
		;
	return part;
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
		traits.higher_is_better = isnan(nanoseconds_in(last_part(buf_view(&words), '_')));
	}
	buf_free(&words);
	return traits;
}

static struct traits traits_of_words(struct view column)
{
	struct traits traits = schema_traits(column, VIEW(""));

	if (view_ends_with(column, "_per_second") || view_ends_with(column, "_per_sec") ||
	    view_is_one_of(last_part(column, '_'), "flops iops qps rps fps"))
		return (struct traits){ .unit = UNIT_PER_S, .higher_is_better = true };
	traits.higher_is_better |=
		view_is_one_of(last_part(column, '_'), "mflops gflops tflops throughput bandwidth");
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

static void describe_counter(struct measures *measures, struct measure *measure,
			     struct view spelling)
{
	struct view name = measure->name;
	struct view below = view_trim(last_part(name, '/'));
	bool is_ratio = view_find(name, "/");
	struct view above = is_ratio ? view_between(name.at, last_part(name, '/').at - 1) : name;
	struct buf column = { 0 };

	if (is_ratio && nanoseconds_in(below) == 1e9) { /* as FLOP_s, it would be seconds */
		column_name_add(&column, above);
		column_name_add(&column, VIEW("per s"));
	} else {
		column_name_add(&column, spelling);
	}
	if (view_find(name, "%") && unit_of(buf_view(&column)) == UNIT_NONE)
		column_name_add(&column, VIEW("pct"));
	measure->traits =
		is_ratio ? traits_of_ratio(above, below) : traits_of_words(buf_view(&column));
	if (is_reserved(buf_view(&column)))
		column_name_add(&column, VIEW("counter"));
	measure->column = arena_copy(&measures->arena, buf_view(&column));
	buf_free(&column);
}

size_t counter_measure(struct measures *measures, struct view name, struct view spelling)
{
	size_t number = find_or_add(measures, name, false);

	if (measures->all.at[number].column.len == 0)
		describe_counter(measures, &measures->all.at[number], spelling);
	return number;
}

static size_t place_of(struct measures *measures, struct view column)
{
	size_t place = intern_find(&measures->columns.names, column);

	if (place == NOT_FOUND && measures->columns.width == MOST_COLUMNS)
		die("more than %d kinds of counter", MOST_COLUMNS);
	return place == NOT_FOUND ? header_add(&measures->columns, column) : place;
}

void measure_used(struct measures *measures, size_t measure)
{
	if (measures->all.at[measure].place == NOT_FOUND)
		measures->all.at[measure].place =
			place_of(measures, measures->all.at[measure].column);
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

void measures_place(struct measures *measures, struct measure **used, size_t count)
{
	const struct measure *holders[MOST_COLUMNS] = { 0 };
	struct buf column = { 0 };

	if (count > 1)
		qsort(used, count, sizeof(struct measure *), compare_claims);
	for (size_t i = 0; i < count; i++) {
		used[i]->place = place_of(measures, used[i]->column);
		if (!holders[used[i]->place])
			holders[used[i]->place] = used[i];
	}
	for (size_t i = 0; i < count; i++) {
		for (size_t number = 2; holders[used[i]->place] != used[i]; number++) {
			column.len = 0;
			buf_printf(&column, "%s_%zu", used[i]->column.at, number);
			used[i]->place = place_of(measures, buf_view(&column));
			if (!holders[used[i]->place])
				holders[used[i]->place] = used[i];
		}
	}
}
