#include "cmd/gc-summary/totals.h"

#include <math.h>

#include "common/stream/key.h"
#include "common/stream/result.h"

#define REQUIRED "allocated_bytes promoted_bytes heap_before_bytes"

struct columns {
	size_t status, gc, gen, type, start, duration, pause_start, lost, cut;
	size_t pause;
	column_list measures;
};

static struct columns find_columns(const struct tsv_reader *in, const struct header *measures)
{
	struct columns columns = { .status = result_find_status(in) };

	if (tsv_find(in, "payload") != NOT_FOUND)
		die("%s: these are events, not GCs: pipe them through gc-filter", in->input->name);
	columns.gc = tsv_find(in, "gc");
	columns.gen = tsv_require(in, "gen");
	columns.type = tsv_require(in, "type");
	columns.start = tsv_require(in, "start_ms");
	columns.duration = tsv_require(in, "duration_ms");
	columns.pause_start = tsv_find(in, "pause_start_ms");
	columns.lost = tsv_find(in, "events_lost");
	columns.cut = tsv_find(in, "trace_cut");
	columns.pause = tsv_require(in, "pause_ms");
	for (size_t i = 0; i < measures->width; i++) {
		struct view name = header_name(measures, i);

		if (view_is_one_of(name, REQUIRED) || tsv_find(in, name.at) != NOT_FOUND)
			ARRAY_PUSH(columns.measures, tsv_require(in, name.at));
	}
	return columns;
}

static void add_value(struct measure *measure, struct number value)
{
	measure->sum = measure->count > 0 ? number_add(measure->sum, value) : value;
	if (measure->count++ == 0 || number_compare(value, measure->max) > 0)
		measure->max = value;
}

static void add_measures(struct totals *totals, const struct tsv_reader *in,
			 const struct columns *columns)
{
	bool background = view_equal_nocase(tsv_cell(in, columns->type), VIEW("background"));
	struct number value;
	uint64_t gen;

	if (!tsv_uint(in, columns->gen, &gen))
		tsv_die_at(in, columns->gen, "a GC has no generation");

	const bool is_in[KIND_COUNT] = {
		[EVERY_GC] = true,         [GEN0] = gen == 0,
		[GEN1] = gen == 1,         [GEN2] = gen == 2,
		[EPHEMERAL] = gen < 2,     [BLOCKING_GEN2] = gen == 2 && !background,
		[BACKGROUND] = background,
	};

	for (size_t i = 0; i < KIND_COUNT; i++)
		totals->kind[i].count += is_in[i];
	FOR_EACH (column, columns->measures) {
		if (!tsv_number(in, *column, &value))
			continue;
		for (size_t i = 0; i < KIND_COUNT; i++) {
			if (is_in[i])
				add_value(&totals->kind[i].measure[*column], value);
			if (is_in[i] && *column == columns->pause)
				ARRAY_PUSH(totals->kind[i].pauses, value.real);
		}
	}
}

static double real_or_nan(const struct tsv_reader *in, size_t column)
{
	double value;

	return tsv_real(in, column, &value) ? value : NAN;
}

/* fmin and fmax pass over NAN. */
static void add_times(struct totals *totals, const struct tsv_reader *in,
		      const struct columns *columns)
{
	double start = real_or_nan(in, columns->start);
	double pause_start = fmin(start, real_or_nan(in, columns->pause_start));
	double end = start + real_or_nan(in, columns->duration);

	totals->first_start_ms = fmin(totals->first_start_ms, start);
	totals->last_start_ms = fmax(totals->last_start_ms, start);
	totals->first_pause_ms = fmin(totals->first_pause_ms, pause_start);
	totals->last_end_ms = fmax(totals->last_end_ms, end);
}

static bool is_above_zero(const struct tsv_reader *in, size_t column)
{
	uint64_t value;

	return tsv_uint(in, column, &value) && value > 0;
}

static void forget_times(struct totals *totals)
{
	totals->first_start_ms = totals->last_start_ms = NAN;
	totals->first_pause_ms = totals->last_end_ms = NAN;
}

static int by_value(const void *a, const void *b)
{
	const uint64_t *left = a, *right = b;

	return ORDER(*left, *right);
}

/* May sort the numbers. */
static bool has_repeat(uint64_t *numbers, size_t count)
{
	size_t rising = 1;

	while (rising < count && numbers[rising - 1] < numbers[rising])
		rising++;
	if (rising >= count)
		return false;
	qsort(numbers, count, sizeof *numbers, by_value);
	for (size_t i = 1; i < count; i++)
		if (numbers[i] == numbers[i - 1])
			return true;
	return false;
}

void read_totals(struct totals *totals, struct tsv_reader *in, const struct header *measures)
{
	struct columns columns = find_columns(in, measures);
	ARRAY(uint64_t) gc_numbers = { 0 };
	uint64_t gc;

	forget_times(totals);
	for (size_t i = 0; i < KIND_COUNT; i++)
		totals->kind[i].measure = allocate(in->header.width, sizeof(struct measure));
	while (tsv_next(in)) {
		if (!result_is_sample(in, columns.status))
			continue;
		add_measures(totals, in, &columns);
		add_times(totals, in, &columns);
		totals->is_incomplete |=
			is_above_zero(in, columns.lost) || is_above_zero(in, columns.cut);
		if (tsv_uint(in, columns.gc, &gc))
			ARRAY_PUSH(gc_numbers, gc);
	}
	totals->has_several_runs = has_repeat(gc_numbers.at, gc_numbers.len);
	if (totals->has_several_runs)
		forget_times(totals);

	/* Rows around a background GC err both ways, and a choice of them may keep just one. */
	struct measure *allocated =
		&totals->kind[EVERY_GC].measure[tsv_find(in, "allocated_bytes")];

	totals->lacks_allocation = allocated->sum.real < 0;
	if (totals->lacks_allocation)
		allocated->count = 0;
}
