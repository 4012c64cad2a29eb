#include "cmd/timeline-emit/timeline.h"

#include <math.h>

#include "common/base/text.h"
#include "common/io/output.h"

static void add_string(struct timeline *timeline, struct view text)
{
	timeline->text.len = 0;
	text_add_printable(&timeline->text, text);
	json_add_string(&timeline->json, buf_view(&timeline->text), "");
}

static void add_number(struct buf *json, struct number value)
{
	buf_written(json, format_number(buf_room(json, NUMBER_ROOM), value));
}

static void add_microseconds(struct buf *json, const char *key, double ms)
{
	buf_add_str(json, key);
	add_number(json, number_of_real(round(ms * 1e6) / 1e3));
}

void event_begin(struct timeline *timeline, enum phase phase, struct track track, struct view name,
		 double time_ms)
{
	struct buf *json = &timeline->json;

	buf_add_str(buf_separate(json, "},\n"), "{\"ph\":\"");
	buf_add_char(json, (char)phase);
	buf_add_str(json, "\",\"pid\":");
	buf_add_uint(json, track.pid);
	buf_add_str(json, ",\"tid\":");
	buf_add_uint(json, track.tid);
	add_microseconds(json, ",\"ts\":", time_ms);
	buf_add_str(json, ",\"name\":");
	add_string(timeline, name);
}

void event_add_duration(struct timeline *timeline, double duration_ms)
{
	add_microseconds(&timeline->json, ",\"dur\":", duration_ms);
}

void event_add_row(struct timeline *timeline, const struct tsv_reader *in)
{
	struct buf *json = &timeline->json;
	const char *separator = "";

	buf_add_str(json, ",\"args\":{");
	for (size_t column = 0; column < in->header.width; column++) {
		struct view cell = tsv_cell(in, column);
		struct number value;

		if (cell.len == 0)
			continue;
		buf_add_str(json, separator);
		separator = ",";
		add_string(timeline, header_name(&in->header, column));
		buf_add_char(json, ':');
		if (parse_number(cell, &value))
			add_number(json, value);
		else
			add_string(timeline, cell);
	}
	buf_add_char(json, '}');
}

static void name_place(struct timeline *timeline, struct track track, struct view what,
		       struct view name)
{
	event_begin(timeline, METADATA, track, what, 0);
	buf_add_str(&timeline->json, ",\"args\":{\"name\":");
	add_string(timeline, name);
	buf_add_char(&timeline->json, '}');
}

/* Gives the id of a name within `parent`, which is 0 for a group, and says whether it is new. */
static bool find_place(struct timeline *timeline, size_t parent, struct view name, size_t *id)
{
	size_t known = timeline->places.count;

	buf_set(&timeline->key, KEY_OF(parent));
	buf_add(&timeline->key, name);
	*id = intern_add(&timeline->places, buf_view(&timeline->key)) + 1;
	return *id > known;
}

struct track timeline_track(struct timeline *timeline, struct view group, struct view name)
{
	struct track track;
	bool is_new_group = find_place(timeline, 0, group, &track.pid);

	if (find_place(timeline, track.pid, name, &track.tid))
		name_place(timeline, track, VIEW("thread_name"), name);
	if (is_new_group)
		name_place(timeline, track, VIEW("process_name"), group);
	return track;
}

static void begin_span_event(struct timeline *timeline, enum phase phase, struct track track,
			     struct view name, double time_ms)
{
	event_begin(timeline, phase, track, name, time_ms);
	buf_add_str(&timeline->json, ",\"cat\":\"span\",\"id2\":{\"local\":\"");
	buf_add_uint(&timeline->json, timeline->spans);
	buf_add_str(&timeline->json, "\"}");
}

void timeline_add_span(struct timeline *timeline, struct track track, struct view name,
		       double start_ms, double duration_ms, const struct tsv_reader *in)
{
	timeline->spans++;
	begin_span_event(timeline, SPAN_BEGIN, track, name, start_ms);
	event_add_row(timeline, in);
	if (isnan(duration_ms))
		return;
	begin_span_event(timeline, SPAN_END, track, name, start_ms + duration_ms);
}

void timeline_add_count(struct timeline *timeline, struct track track, struct view name,
			double time_ms, struct number value)
{
	event_begin(timeline, COUNTER, track, name, time_ms);
	buf_add_str(&timeline->json, ",\"args\":{\"value\":");
	add_number(&timeline->json, value);
	buf_add_char(&timeline->json, '}');
}

void timeline_write(const struct timeline *timeline)
{
	struct view rest = buf_view(&timeline->json);

	buf_add_str(&standard_output.buf, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n");
	for (; rest.len > 0; rest = view_after(rest, OUTPUT_BLOCK)) {
		buf_add(&standard_output.buf, view_first(rest, OUTPUT_BLOCK));
		output_commit(&standard_output);
	}
	buf_add_str(&standard_output.buf, timeline->json.len > 0 ? "}\n]}\n" : "\n]}\n");
	output_commit(&standard_output);
}
