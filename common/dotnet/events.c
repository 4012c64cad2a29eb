#include "common/dotnet/events.h"

#include "common/io/lines.h"

enum { FIRST_EVENT_LINE = 3 }; /* after the header and TraceStart */

static enum provider other_provider(struct view name)
{
	if (view_is(name, RUNDOWN_PROVIDER))
		return PROVIDER_RUNDOWN;
	if (view_is(name, SAMPLER_PROVIDER))
		return PROVIDER_SAMPLER;
	if (view_is(name, EVENTPIPE_PROVIDER))
		return PROVIDER_EVENTPIPE;
	if (view_is(name, UNIVERSAL_SYSTEM_PROVIDER))
		return PROVIDER_UNIVERSAL_SYSTEM;
	if (view_is(name, UNIVERSAL_EVENTS_PROVIDER))
		return PROVIDER_UNIVERSAL_EVENTS;
	return view_is(name, OWN_PROVIDER) ? PROVIDER_PERFPIPE : PROVIDER_OTHER;
}

static inline uint64_t uint_or_zero(const struct events *in, size_t column)
{
	struct view cell = in->table->raw[column];
	uint64_t value = 0;

	if (cell.len <= SAFE_DIGITS &&
	    take_digits(cell.at, cell.at + cell.len, &value) == cell.at + cell.len)
		return value;
	return tsv_uint(in->table, column, &value) ? value : 0;
}

static inline bool read_event(struct events *in)
{
	struct tsv_reader *table = in->table;

	if (!tsv_next(table))
		return false;

	struct view provider = tsv_cell(table, in->column.provider);
	bool is_runtime = provider.len == strlen(RUNTIME_PROVIDER) &&
			  bytes_match(provider.at, VIEW(RUNTIME_PROVIDER));

	in->provider = is_runtime ? PROVIDER_RUNTIME : other_provider(provider);
	in->id = uint_or_zero(in, in->column.id);
	in->payload = (struct payload){ tsv_cell(table, in->column.payload), 0, table->input };
	return true;
}

struct events events_open_input(struct input *input, const char *subset)
{
	struct events in = { 0 };
	struct view only, partial;

	in.table = tsv_open_input(input);
	in.column.time_ms = tsv_require(in.table, "time_ms");
	in.column.pid = tsv_require(in.table, "pid");
	in.column.tid = tsv_require(in.table, "tid");
	in.column.provider = tsv_require(in.table, "provider");
	in.column.event = tsv_require(in.table, "event");
	in.column.id = tsv_require(in.table, "id");
	in.column.payload = tsv_require(in.table, "payload");
	in.column.activity = tsv_find(in.table, "activity");
	in.column.opcode = tsv_find(in.table, "opcode");

	if (!read_event(&in) || !event_is_mark(&in, MARK_START))
		die_at_line(input,
			    "the events do not begin with TraceStart, so some may be missing; "
			    "a filter must keep the provider perfpipe");
	if (view_starts_with(in.payload.text, "\""))
		die_at_line(input,
			    "the payload is quoted, as in CSV; convert the file with csv-to-tsv");
	if (payload_find_string(&in.payload, VIEW("only"), &only) && !view_is_one_of(only, subset))
		die_at_line(input,
			    "these events are from nettrace-to-tsv --only %.*s; use --only %.*s",
			    VIEW_ARGS(view_first(only, 20)), VIEW_ARGS(subset_to_ask_for(subset)));
	in.is_partial_file = payload_find_string(&in.payload, VIEW("partial"), &partial) &&
			     view_is(partial, "file");
	return in;
}

struct events events_open(const char *path, struct event_request request)
{
	struct conversion conversion;
	struct input *input = conversion_open(&conversion, path, request);
	struct events in = events_open_input(input, request.subset);

	in.conversion = conversion;
	in.own_input = input;
	return in;
}

void events_close(struct events *in)
{
	tsv_close(in->table);
	input_close(in->own_input);
}

bool events_next(struct events *in)
{
	if (!read_event(in))
		die_at_line(in->table->input,
			    "the events end without TraceEnd: they were cut short");
	/* The runtime describes its process just before the rundown; other writers do so first. */
	if (in->provider == PROVIDER_EVENTPIPE && in->table->input->line > FIRST_EVENT_LINE)
		in->end_ms = event_time_ms(in);
	if (in->provider != PROVIDER_PERFPIPE)
		return true;
	if (event_is_mark(in, MARK_LOSS))
		in->lost += payload_uint(&in->payload, VIEW("count"));
	if (event_is_mark(in, MARK_START))
		die_at_line(in->table->input, "a second TraceStart; give one trace at a time");
	if (!event_is_mark(in, MARK_END))
		return true;
	if (in->end_ms == 0)
		tsv_real(in->table, in->column.time_ms, &in->end_ms);
	in->is_cut = view_find(in->payload.text, "\"cut\":true") != NULL;
	if (tsv_next(in->table))
		die_at_line(in->table->input, "rows follow TraceEnd; give one trace at a time");
	conversion_finish(&in->conversion, events_source(in));
	return false;
}

double event_time_ms(const struct events *in)
{
	double time_ms;

	if (!tsv_real(in->table, in->column.time_ms, &time_ms))
		tsv_die_at(in->table, in->column.time_ms, "an event has no time");
	return time_ms;
}

uint64_t event_pid(const struct events *in)
{
	return uint_or_zero(in, in->column.pid);
}

uint64_t event_tid(const struct events *in)
{
	return uint_or_zero(in, in->column.tid);
}
