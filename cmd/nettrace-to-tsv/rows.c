#include "cmd/nettrace-to-tsv/rows.h"

#include "cmd/nettrace-to-tsv/decode.h"
#include "cmd/nettrace-to-tsv/values.h"
#include "common/pipe/tsv_writer.h"

enum {
	FIRST_COLUMNS = 9, /* up to the payload */
	NS_PER_MS = 1000000,
	FRAME_ROOM = sizeof ";0x0123456789abcdef",
};

static struct buf *const out = &standard_output.buf;

/* A column that --field has made keeps its name. */
static void add_last_column(struct header *header, const char *name)
{
	struct buf free_name = { 0 };

	buf_add_str(&free_name, name);
	while (intern_find(&header->names, buf_view(&free_name)) != NOT_FOUND)
		buf_add_char(&free_name, '_');
	header_add(header, buf_view(&free_name));
	buf_free(&free_name);
}

void rows_prepare(struct rows *rows, const struct settings *settings)
{
	rows->has_stacks = settings->stacks;
	rows->has_marks = !settings->no_marks;
	header_add_words(&rows->header, "time_ms pid tid cpu provider event id version payload");
	if (rows->has_stacks)
		header_add(&rows->header, VIEW("stack"));
	for (size_t i = 0; i < settings->fields.len; i++)
		field_columns_add(&rows->fields, &rows->header, settings->fields.at[i]);
	add_last_column(&rows->header, "activity");
	add_last_column(&rows->header, "opcode");
}

void rows_start(struct rows *rows, unsigned pointer_size)
{
	rows->pointer_size = pointer_size;
	tsv_stdout(&rows->header);
}

void rows_define(struct rows *rows, const struct event_kind *kind)
{
	struct buf cells = { 0 };

	tsv_escape(&cells, kind->provider);
	buf_add_char(&cells, '\t');
	tsv_escape(&cells, kind->name);
	buf_printf(&cells, "\t%u\t%u\t", kind->id, kind->version);
	ARRAY_PUSH(rows->kind_cells, arena_copy(&rows->arena, buf_view(&cells)));
	buf_free(&cells);
}

static char *format_milliseconds(char *to, int64_t time_ns)
{
	uint64_t ns = (uint64_t)time_ns;

	if (time_ns < 0) {
		*to++ = '-';
		ns = -ns;
	}

	/* A leading 1 keeps the zeros of the fraction, and then makes way for the point. */
	char *point = format_uint(to, ns / NS_PER_MS);
	char *end = format_uint(point, NS_PER_MS + ns % NS_PER_MS);

	*point = '.';
	return end;
}

static char *format_cell(char *to, uint64_t value)
{
	if (value != ABSENT)
		to = format_uint(to, value);
	*to++ = '\t';
	return to;
}

static void add_time_and_thread(const struct event *event)
{
	char *to = format_milliseconds(buf_room(out, 4 * (size_t)NUMBER_ROOM), event->time_ns);

	*to++ = '\t';
	buf_written(out,
		    format_cell(format_cell(format_cell(to, event->pid), event->tid), event->cpu));
}

static void add_stack(const struct rows *rows, struct view stack)
{
	size_t size = rows->pointer_size;
	char *to = buf_room(out, stack.len / size * FRAME_ROOM + NUMBER_ROOM);

	*to++ = '\t';
	for (size_t end = stack.len; end > 0; end -= size) {
		struct cursor frame = cursor_over(view_after(stack, end - size));

		if (end < stack.len)
			*to++ = ';';
		to = format_hex(put_text(to, VIEW("0x")),
				size == 8 ? take_uint(&frame, 8) : take_uint(&frame, 4));
	}
	buf_written(out, to);
}

static inline void add_activity_and_end(const struct event *event)
{
	const struct activity *activity = &event->activity;
	char *to = buf_room(out, 2 * sizeof *activity + sizeof "\t\tstart\n");

	*to++ = '\t';
	if (activity->halves[0] | activity->halves[1])
		to = put_hex_bytes(to, (struct view){ (const char *)activity, sizeof *activity });
	*to++ = '\t';
	if (event->kind->opcode == OPCODE_START)
		to = put_text(to, VIEW("start"));
	else if (event->kind->opcode == OPCODE_STOP)
		to = put_text(to, VIEW("stop"));
	*to++ = '\n';
	buf_written(out, to);
}

/* Returns where the payload is to start. */
static inline size_t start_row(struct rows *rows, const struct event *event)
{
	add_time_and_thread(event);
	buf_add(out, rows->kind_cells.at[event->kind->number]);
	return out->len;
}

static inline void end_row(struct rows *rows, const struct event *event, size_t payload_start)
{
	struct view fields = { 0 };

	if (rows->fields.list.len > 0)
		fields =
			field_columns_pick(&rows->fields, view_after(buf_view(out), payload_start));
	if (rows->has_stacks)
		add_stack(rows, event->stack);
	buf_add(out, fields);
	add_activity_and_end(event);
	output_commit(&standard_output);
}

void rows_write(struct rows *rows, const struct event *event)
{
	size_t payload_start = start_row(rows, event);

	decode_payload(out, &event->kind->layout, event->payload);
	end_row(rows, event, payload_start);
}

void rows_write_json(struct rows *rows, const struct event *event, struct view json)
{
	size_t payload_start = start_row(rows, event);

	buf_add(out, json);
	end_row(rows, event, payload_start);
}

void rows_write_own(struct rows *rows, const struct event *where, const char *name,
		    struct view json)
{
	if (!rows->has_marks)
		return;
	add_time_and_thread(where);
	buf_printf(out, OWN_PROVIDER "\t%s\t\t\t%.*s", name, VIEW_ARGS(json));
	for (size_t i = FIRST_COLUMNS; i < rows->header.width; i++)
		buf_add_char(out, '\t');
	buf_add_char(out, '\n');
	output_commit(&standard_output);
}
