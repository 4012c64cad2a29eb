#include "cmd/nettrace-to-tsv/convert.h"

#include <inttypes.h>

#include "cmd/nettrace-to-tsv/counts.h"
#include "cmd/nettrace-to-tsv/nodes.h"
#include "cmd/nettrace-to-tsv/progress.h"
#include "cmd/nettrace-to-tsv/selection.h"
#include "cmd/nettrace-to-tsv/sorter.h"
#include "cmd/nettrace-to-tsv/ticks.h"
#include "cmd/nettrace-to-tsv/trace.h"
#include "cmd/nettrace-to-tsv/values.h"

enum { SORT_ROOM = 4 << 20 };

struct conversion {
	const struct settings *settings;
	struct input *in;
	uint64_t pid;
	struct selection selection;
	struct sorter sorter;
	struct tick_sums ticks;
	struct rows rows;
	struct counts counts;
	struct progress progress;
	struct buf json;
	int64_t written_ns;
	uint64_t late_events;
};

static void add_known_number(struct buf *json, const char *key, uint64_t value)
{
	if (value != ABSENT)
		buf_printf(json, ",\"%s\":%" PRIu64, key, value);
}

/* Writes the JSON that has been built as an event about the whole trace. */
static void write_own_event(struct conversion *self, const char *name, int64_t time_ns)
{
	struct event where = { time_ns, self->pid, .tid = ABSENT, .cpu = ABSENT };

	rows_write_own(&self->rows, &where, name, buf_view(&self->json));
	self->json.len = 0;
}

static void write_start(struct conversion *self, const struct trace_info *info)
{
	struct buf *json = &self->json;

	buf_printf(json, "{\"format\":\"%s\",\"version\":%u,\"pointer_size\":%u",
		   info->is_netperf ? "netperf" : "nettrace", info->version, info->pointer_size);
	add_known_number(json, "processors", info->processors);
	if (info->start_filetime != ABSENT) {
		buf_add_str(json, ",\"start_time\":");
		buf_written(json, json_from_filetime(buf_room(json, 2 * JSON_SCALAR_ROOM),
						     info->start_filetime));
	}
	add_known_number(json, "sample_period_ns", info->sample_period_ns);
	if (self->settings->only != FOR_ANYTHING)
		buf_printf(json, ",\"only\":\"%.*s\"",
			   VIEW_ARGS(word_at(PURPOSE_NAMES, (size_t)self->settings->only)));
	if (self->settings->partial)
		buf_printf(json, ",\"partial\":\"%s\"",
			   input_progress(self->in) >= 0 ? "file" : "stream");
	buf_add_char(json, '}');
	write_own_event(self, MARK_START, 0);
}

static void write_end(struct conversion *self, const struct trace_totals *totals)
{
	buf_printf(&self->json, "{\"events\":%" PRIu64 ",\"lost\":%" PRIu64 ",\"complete\":%s%s}",
		   totals->events, totals->lost, totals->damage || totals->lost ? "false" : "true",
		   totals->damage ? ",\"cut\":true" : "");
	write_own_event(self, MARK_END, totals->end_ns);
}

/* Takes events in time order. One without a kind is a loss, and its payload is JSON already. */
static void write_event(void *context, const struct event *event)
{
	struct conversion *self = context;

	if (event->time_ns < self->written_ns)
		self->late_events++;
	else
		self->written_ns = event->time_ns;
	if (!event->kind) {
		rows_write_own(&self->rows, event, MARK_LOSS, event->payload);
		return;
	}

	enum treatment treatment = treatment_of(&self->selection, event);

	if (treatment == KEEP_AFTER_SUMS)
		ticks_write(&self->ticks, &self->rows, event);
	if (treatment == SUM_TICKS)
		ticks_add(&self->ticks, &self->rows, event);
	else if (treatment == SUM_NODES)
		rows_write_json(&self->rows, event, event->payload);
	else
		rows_write(&self->rows, event);
}

static void on_start(void *context, const struct trace_info *info)
{
	struct conversion *self = context;

	if (self->settings->count)
		return;
	self->pid = info->pid;
	rows_start(&self->rows, info->pointer_size);
	write_start(self, info);
}

static void on_define(void *context, struct event_kind *kind)
{
	struct conversion *self = context;

	selection_define(&self->selection, kind);
	rows_define(&self->rows, kind);
	counts_define(&self->counts, kind);
}

static void sort_event(void *context, const struct event *event, bool is_oldest)
{
	struct conversion *self = context;
	struct event summed;

	if (is_oldest)
		sorter_release(&self->sorter, event->time_ns);
	if (!selection_keeps(&self->selection, event))
		return;
	if (treatment_of(&self->selection, event) == SUM_TICKS && !is_oldest &&
	    event->time_ns >= self->written_ns && ticks_hold(&self->ticks, &self->rows, event))
		return;
	/* Before the sorter, or a whole heap would wait there. */
	if (treatment_of(&self->selection, event) == SUM_NODES) {
		sum_nodes(&self->json, event, self->rows.pointer_size);
		summed = *event;
		summed.payload = buf_view(&self->json);
		self->json.len = 0;
		event = &summed;
	}
	if (is_oldest)
		write_event(self, event);
	else
		sorter_add(&self->sorter, event);
}

static void count_event(void *context, const struct event *event, bool is_oldest)
{
	struct conversion *self = context;

	(void)is_oldest;
	if (selection_keeps(&self->selection, event))
		counts_add(&self->counts, event);
}

static void on_settle(void *context, int64_t time_ns)
{
	struct conversion *self = context;

	sorter_release(&self->sorter, time_ns);
}

static void on_lose(void *context, const struct event *where, uint64_t count)
{
	struct conversion *self = context;
	struct event loss = *where;

	if (self->settings->count)
		return;
	buf_printf(&self->json, "{\"count\":%" PRIu64 "}", count);
	loss.payload = buf_view(&self->json);
	sorter_add(&self->sorter, &loss);
	self->json.len = 0;
}

static void on_end_block(void *context, const struct trace_totals *so_far)
{
	struct conversion *self = context;

	if (self->settings->progress)
		progress_update(&self->progress, self->in, so_far->events);
}

/* Totals from an incomplete trace would be wrong, so it takes --partial to go on. */
static void judge(const struct conversion *self, const struct trace_totals *totals)
{
	struct buf trouble = { 0 };

	buf_add_str(&trouble, totals->damage);
	if (totals->lost > 0)
		buf_printf(buf_separate(&trouble, "; "),
			   "%" PRIu64 " events were lost: the runtime drops them when its "
			   "buffer is full, and drops any event over 64 KiB",
			   totals->lost);
	if (trouble.len > 0 && !self->settings->partial)
		die("%s: %s (--partial accepts an incomplete trace)", self->in->name,
		    buf_str(&trouble));
	if (trouble.len > 0)
		warning("%s: %s", self->in->name, buf_str(&trouble));
	if (self->late_events > 0)
		warning("%s: %" PRIu64 " events are out of time order, as the trace wrongly marks "
			"newer ones as sorted, or its writer stalled",
			self->in->name, self->late_events);
}

static void finish(struct conversion *self, struct trace_totals totals)
{
	sorter_release(&self->sorter, INT64_MAX);
	ticks_finish(&self->ticks, &self->rows, self->written_ns);
	progress_erase(&self->progress);
	if (self->settings->count)
		counts_write(&self->counts);
	judge(self, &totals);
	if (!self->settings->count)
		write_end(self, &totals);
	field_columns_warn(&self->rows.fields);
}

void convert(struct input *in, const struct settings *settings)
{
	struct conversion self = {
		.settings = settings,
		.in = in,
		.selection = selection_start(settings),
		.sorter = { .deliver = write_event, .context = &self, .room = SORT_ROOM },
		.written_ns = INT64_MIN,
	};
	struct trace_handlers handlers = {
		.context = &self,
		.wants_stacks = settings->stacks,
		.start = on_start,
		.define = on_define,
		.event = settings->count ? count_event : sort_event,
		.settle = on_settle,
		.lose = on_lose,
		.end_block = on_end_block,
	};

	rows_prepare(&self.rows, settings);
	finish(&self, trace_read(in, &handlers));
}
