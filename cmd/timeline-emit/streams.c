#include "cmd/timeline-emit/streams.h"

#include <math.h>

#include "cmd/timeline-emit/chart.h"
#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/profile/event_filter.h"
#include "common/stream/result.h"

/* Nanoseconds must fit in a viewer's 64 bits. */
static const double LONGEST_MS = 4e12;

/* Two times that were rounded to four decimals can cross by this much. */
static const double ROUNDING_MS = 0.0002;

/* For samples whose period is not a time, such as cycles. */
static const double USUAL_PERIOD_MS = 1;

struct drawing {
	struct timeline *timeline;
	const struct tsv_reader *in;
	struct buf group, name;        /* of the current row */
	ARRAY(double) paused_until_ms; /* by track */
	chart_list charts;
};

/* NAN if the cell is empty or the column is missing. */
static double time_in(const struct drawing *self, const char *name)
{
	size_t column = tsv_find(self->in, name);
	double value;

	if (!tsv_real(self->in, column, &value))
		return NAN;
	value *= view_ends_with(view_of(name), "_s") ? 1000 : 1;
	if (fabs(value) > LONGEST_MS)
		tsv_die_at(self->in, column, "%s is too large a time",
			   quoted(tsv_cell_named(self->in, name)));
	return value;
}

static double required_time(const struct drawing *self, const char *name)
{
	double time_ms = time_in(self, name);

	if (isnan(time_ms))
		tsv_die_at(self->in, tsv_find(self->in, name), "the row has no time");
	return time_ms;
}

static double duration_in(const struct drawing *self, const char *name)
{
	double duration_ms = time_in(self, name);

	if (duration_ms < 0)
		tsv_die_at(self->in, tsv_find(self->in, name), "%s is negative",
			   quoted(tsv_cell_named(self->in, name)));
	return duration_ms;
}

/* Adds those of the columns that have a value, with blanks between them. */
static struct view add_cells(const struct drawing *self, struct buf *to, const char *const *names)
{
	for (; *names; names++)
		buf_add_part(to, " ", tsv_cell_named(self->in, *names));
	return buf_view(to);
}

#define COLUMNS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static struct track track_named(const struct drawing *self, struct view name)
{
	return timeline_track(self->timeline, buf_view(&self->group), name);
}

/* Pauses follow each other, unless the rows were sorted or are of several runs. */
static void add_pause(struct drawing *self, struct track track, double start_ms, double duration_ms)
{
	struct view name = buf_view(&self->name);
	double end_ms = start_ms + duration_ms;

	while (self->paused_until_ms.len <= track.tid)
		ARRAY_PUSH(self->paused_until_ms, -INFINITY);

	double *until_ms = &self->paused_until_ms.at[track.tid];

	if (isnan(end_ms) || start_ms < *until_ms - ROUNDING_MS) {
		timeline_add_span(self->timeline, track, name, start_ms, duration_ms, self->in);
		return;
	}
	start_ms = fmax(start_ms, *until_ms);
	*until_ms = fmax(start_ms, end_ms);
	event_begin(self->timeline, SLICE, track, name, start_ms);
	event_add_duration(self->timeline, *until_ms - start_ms);
	event_add_row(self->timeline, self->in);
}

/* A background GC's pause_ms is a sum of stops whose times the row does not give. */
static void add_gc(struct drawing *self)
{
	double start_ms = required_time(self, "start_ms"),
	       duration_ms = duration_in(self, "duration_ms");
	double pause_start_ms = time_in(self, "pause_start_ms"),
	       pause_ms = duration_in(self, "pause_ms");
	struct track track = track_named(self, VIEW("pauses"));
	struct number heap;

	buf_add_str(&self->name, "gen");

	struct view name = add_cells(self, &self->name, COLUMNS("gen", "type"));

	if (view_equal_nocase(tsv_cell_named(self->in, "type"), VIEW("background")))
		timeline_add_span(self->timeline, track, name, start_ms, duration_ms, self->in);
	else if (isnan(pause_ms))
		add_pause(self, track, start_ms, duration_ms);
	else
		add_pause(self, track, fmin(pause_start_ms, start_ms), pause_ms);
	if (tsv_number(self->in, tsv_find(self->in, "heap_after_bytes"), &heap))
		timeline_add_count(self->timeline, track, VIEW("heap_after_bytes"),
				   start_ms + fmax(duration_ms, 0), heap);
}

static void add_span(struct drawing *self)
{
	timeline_add_span(self->timeline, track_named(self, VIEW("spans")),
			  tsv_cell_named(self->in, "name"), required_time(self, "start_ms"),
			  duration_in(self, "duration_ms"), self->in);
}

/* A viewer gives each name of a span a track, so all compilations share one name. */
static void add_method(struct drawing *self)
{
	double end_ms = required_time(self, "time_ms"),
	       jit_ms = fmax(duration_in(self, "jit_ms"), 0);

	timeline_add_span(self->timeline, track_named(self, VIEW("methods")), VIEW("JIT"),
			  end_ms - jit_ms, jit_ms, self->in);
}

static void add_counter(struct drawing *self)
{
	double time_ms = required_time(self, "time_ms");
	struct view name =
		add_cells(self, &self->name, COLUMNS("provider", "name", "tags", "unit"));
	struct number value;

	if (tsv_number(self->in, tsv_find(self->in, "value"), &value))
		timeline_add_count(self->timeline, track_named(self, VIEW("counters")), name,
				   time_ms, value);
}

static double period_ms_of(const struct drawing *self, struct view event)
{
	struct traits traits = { .unit = event_unit(event) };
	double period;

	schema_apply(&traits, VIEW("period"), tsv_cell_named(self->in, TRAITS_COLUMN));
	if (traits.unit != UNIT_NS || !tsv_real(self->in, tsv_find(self->in, "period"), &period) ||
	    period <= 0)
		return USUAL_PERIOD_MS;
	return fmin(period / 1e6, LONGEST_MS);
}

static void add_sample(struct drawing *self)
{
	struct view event = tsv_cell_named(self->in, "event");
	struct cpu_sample sample = { required_time(self, "time_s"), period_ms_of(self, event),
				     tsv_cell_named(self->in, "stack") };
	struct track track =
		track_named(self, add_cells(self, &self->name, COLUMNS("comm", "tid", "event")));

	if ((event.len == 0 || event_is_cpu(event)) &&
	    charts_add(&self->charts, self->timeline, track, sample))
		return;
	self->name.len = 0;
	event_begin(self->timeline, INSTANT, track,
		    add_cells(self, &self->name, COLUMNS("event", "detail")), sample.time_ms);
	event_add_row(self->timeline, self->in);
}

/* A table is of the first kind whose columns it has. */
static const struct kind {
	const char *name;
	const char *columns[4];
	void (*add_row)(struct drawing *self);
} kinds[] = {
	{ "GCs", { "gen", "start_ms", "pause_ms" }, add_gc },
	{ "methods", { "method", "time_ms", "jit_ms" }, add_method },
	{ "spans", { "name", "start_ms", "duration_ms" }, add_span },
	{ "counters", { "name", "time_ms", "value" }, add_counter },
	{ "samples", { "stack", "time_s" }, add_sample },
};

static const struct kind *kind_of(const struct tsv_reader *in)
{
	for (const struct kind *kind = kinds; kind < kinds + LENGTH_OF(kinds); kind++) {
		const char *const *column = kind->columns;

		while (*column && tsv_find(in, *column) != NOT_FOUND)
			column++;
		if (!*column)
			return kind;
	}
	relay_failure(in->input, in->input->window);
	die_at_line(in->input, "these are not the columns of gc-filter, span-filter, jit-filter, "
			       "counter-filter, stack-symbolize or perf-script-normalize");
}

void add_table(struct timeline *timeline, struct tsv_reader *in)
{
	const struct kind *kind = kind_of(in);
	struct drawing self = { .timeline = timeline, .in = in };
	size_t status = result_find_status(in);

	while (tsv_next(in)) {
		if (!result_is_sample(in, status))
			continue;
		self.group.len = self.name.len = 0;
		buf_printf(&self.group, "%s: %s", kind->name, in->input->name);
		add_cells(&self, &self.group, COLUMNS("file", "pid"));
		kind->add_row(&self);
	}
	charts_finish(&self.charts, timeline);
}
