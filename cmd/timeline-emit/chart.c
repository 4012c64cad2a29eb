#include "cmd/timeline-emit/chart.h"

/* Samplers run late, so only a gap of several periods means that the thread was not seen. */
enum { PERIODS_IN_A_GAP = 4 };

struct chart {
	struct track track;
	struct buf stack;          /* of the open slices */
	double time_ms, period_ms; /* of the last sample; the period is 0 before the first */
};

/* An empty stack has no frames. */
static struct view frames_of(struct view stack)
{
	return stack.len > 0 ? stack : (struct view){ 0 };
}

static void drop_common_frames(struct view *a, struct view *b)
{
	struct view rest_a = *a, rest_b = *b, frame_a, frame_b;

	while (view_split(&rest_a, ';', &frame_a) && view_split(&rest_b, ';', &frame_b) &&
	       view_equal(frame_a, frame_b)) {
		*a = rest_a;
		*b = rest_b;
	}
}

/* An end closes the innermost slice, and needs no name. */
static void change_stack(struct chart *chart, struct timeline *timeline, struct view stack,
			 double time_ms)
{
	struct view ending = frames_of(buf_view(&chart->stack)), beginning = frames_of(stack),
		    frame;

	drop_common_frames(&ending, &beginning);
	while (view_split(&ending, ';', &frame))
		event_begin(timeline, SLICE_END, chart->track, VIEW(""), time_ms);
	while (view_split(&beginning, ';', &frame))
		event_begin(timeline, SLICE_BEGIN, chart->track, frame, time_ms);
	buf_set(&chart->stack, stack);
}

static void end_chart(struct chart *chart, struct timeline *timeline)
{
	change_stack(chart, timeline, VIEW(""), chart->time_ms + chart->period_ms);
}

bool charts_add(chart_list *charts, struct timeline *timeline, struct track track,
		struct cpu_sample sample)
{
	while (charts->len <= track.tid)
		ARRAY_PUSH(*charts, (struct chart){ 0 });

	struct chart *chart = &charts->at[track.tid];

	if (chart->period_ms > 0 && sample.time_ms < chart->time_ms)
		return false;
	if (sample.time_ms > chart->time_ms + PERIODS_IN_A_GAP * chart->period_ms)
		end_chart(chart, timeline);
	chart->track = track;
	chart->time_ms = sample.time_ms;
	chart->period_ms = sample.period_ms;
	change_stack(chart, timeline, sample.stack, sample.time_ms);
	return true;
}

void charts_finish(chart_list *charts, struct timeline *timeline)
{
	FOR_EACH (chart, *charts)
		end_chart(chart, timeline);
}
