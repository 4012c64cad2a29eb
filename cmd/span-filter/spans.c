/*
 * The runtime gives a start event a new activity id, which follows the work from thread to thread
 * and comes back on the stop event. So a span's key is its process, its activity and its name.
 * Without an id the thread stands in, and spans with one key nest.
 */
#include "cmd/span-filter/spans.h"

#include <inttypes.h>

#include "cmd/span-filter/open_spans.h"
#include "cmd/span-filter/pauses.h"
#include "common/pipe/tsv_writer.h"

#define REQUEST "request"
#define CALL "call"

struct matcher {
	struct events *in;
	const struct event_choice *choice;
	size_t activity, opcode; /* columns; events saved by older releases have neither */
	struct tsv_writer out;
	struct open_spans open;
	struct pauses pauses;
	struct buf name, key;
	uint64_t starts, starts_by_thread, lone_stops;
};

enum edge { NO_EDGE, START, STOP };

/* What the names of a pair share. Those that do not end in Start and Stop need their opcodes. */
static struct view stem_of(struct view event)
{
	static const char *const words[] = { "Start", "Stop", "Begin", "End" };

	for (size_t i = 0; i < LENGTH_OF(words); i++)
		if (view_ends_with(event, words[i]))
			return view_first(event, event.len - strlen(words[i]));
	for (size_t i = 0; i < LENGTH_OF(words); i++)
		if (view_take(&event, words[i]))
			break;
	return event;
}

/* Sets the span's name if the event starts or stops one. */
static enum edge edge_of(struct matcher *self, struct view provider)
{
	struct view event = event_name(self->in), opcode = tsv_cell(self->in->table, self->opcode);
	enum edge edge = view_ends_with(event, "Start")  ? START
			 : view_ends_with(event, "Stop") ? STOP
							 : NO_EDGE;

	if (opcode.len > 0)
		edge = view_is(opcode, "start") ? START : STOP;
	if (edge == NO_EDGE)
		return NO_EDGE;

	struct view stem = stem_of(event);

	self->name.len = 0;
	if (view_is(provider, HOSTING_PROVIDER)) {
		/* Its other pair, the life of the host, does not share an id. */
		buf_add_str(&self->name, REQUEST);
		return view_is(stem, "Request") ? edge : NO_EDGE;
	}
	if (view_is(provider, HTTP_PROVIDER) && view_is(stem, "Request"))
		buf_add_str(&self->name, CALL);
	else
		buf_printf(&self->name, "%.*s/%.*s", VIEW_ARGS(provider), VIEW_ARGS(stem));
	return edge;
}

static struct view key_of(struct matcher *self, struct view name)
{
	struct view activity = tsv_cell(self->in->table, self->activity);
	uint64_t place[] = { event_pid(self->in), activity.len > 0 ? 0 : event_tid(self->in) };

	self->key.len = 0;
	buf_add(&self->key, activity);
	buf_add(&self->key, KEY_OF(place));
	buf_add(&self->key, name);
	return buf_view(&self->key);
}

static void describe(struct buf *detail, struct view name, struct payload *payload)
{
	if (view_is(name, REQUEST)) {
		payload_add_text(detail, payload, VIEW("method"));
		buf_add_char(detail, ' ');
		payload_add_text(detail, payload, VIEW("path"));
	} else if (view_is(name, CALL)) {
		payload_add_text(detail, payload, VIEW("scheme"));
		buf_add_str(detail, "://");
		payload_add_text(detail, payload, VIEW("host"));
		buf_printf(detail, ":%" PRIu64, payload_uint(payload, VIEW("port")));
		payload_add_text(detail, payload, VIEW("pathAndQuery"));
	} else if (!view_is(payload->text, "{}")) {
		buf_add(detail, payload->text);
	}
}

static void start_span(struct matcher *self)
{
	struct span *span = open_spans_add(&self->open, key_of(self, buf_view(&self->name)));

	span->pid = event_pid(self->in);
	span->start_ms = event_time_ms(self->in);
	span->paused_ms = paused_ms(&self->pauses, span->pid, span->start_ms);
	buf_add(&span->name, buf_view(&self->name));
	describe(&span->detail, buf_view(&span->name), &self->in->payload);
	self->starts++;
	self->starts_by_thread += tsv_cell(self->in->table, self->activity).len == 0;
}

/* `stop_ms` is NAN if the span never stopped. False if the span is not among those chosen. */
static bool write_span(struct matcher *self, const struct span *span, double stop_ms)
{
	double pause_ms = paused_ms(&self->pauses, span->pid, stop_ms) - span->paused_ms;

	if (!choice_has_time(self->choice, span->start_ms))
		return false;
	tsv_put_fixed(&self->out, span->start_ms, 4);
	tsv_put_fixed(&self->out, stop_ms - span->start_ms, 4);
	tsv_put(&self->out, buf_view(&span->name));
	tsv_put(&self->out, buf_view(&span->detail));
	tsv_put(&self->out, buf_view(&span->code));
	tsv_put_fixed(&self->out, isnan(stop_ms) ? NAN : pause_ms, 4);
	tsv_end_row(&self->out);
	return true;
}

static void stop_span(struct matcher *self, struct view provider)
{
	struct span *span = open_spans_find(&self->open, key_of(self, buf_view(&self->name)));
	struct number code;

	if (!span) {
		self->lone_stops++;
		return;
	}
	if (view_is(provider, HTTP_PROVIDER) &&
	    payload_find_number(&self->in->payload, VIEW("statusCode"), &code))
		buf_add_real(&span->code, code.real, REAL_DIGITS);
	write_span(self, span, event_time_ms(self->in));
	open_spans_remove(&self->open, span);
}

/* The preset `requests` asks the bridge for one property of each event. */
static void add_bridged_detail(struct matcher *self)
{
	struct payload *payload = &self->in->payload;
	struct view property = { 0 };
	struct span *span;

	payload_find_string(payload, VIEW("Key"), &property);
	if (view_is(property, "status") &&
	    (span = open_spans_find(&self->open, key_of(self, VIEW(REQUEST))))) {
		span->code.len = 0;
		payload_add_text(&span->code, payload, VIEW("Value"));
	} else if (view_is(property, "method") &&
		   (span = open_spans_find(&self->open, key_of(self, VIEW(CALL)))) &&
		   view_starts_with(buf_view(&span->detail), "http")) { /* not after a redirect */
		struct buf address = span->detail;

		span->detail = (struct buf){ 0 };
		payload_add_text(&span->detail, payload, VIEW("Value"));
		buf_add_char(&span->detail, ' ');
		buf_add(&span->detail, buf_view(&address));
		buf_free(&address);
	}
}

static void add_event(struct matcher *self)
{
	struct view provider = tsv_cell(self->in->table, self->in->column.provider);
	/* Those of the meters are only the times at which they report. */
	enum edge edge = view_is(provider, METRICS_PROVIDER) ? NO_EDGE : edge_of(self, provider);

	if (edge == START)
		start_span(self);
	else if (edge == STOP)
		stop_span(self, provider);
	else if (view_is(provider, BRIDGE_PROVIDER))
		add_bridged_detail(self);
}

static void finish(struct matcher *self)
{
	const char *source = events_source(self->in);
	uint64_t unfinished = 0;

	for (const struct span *span = self->open.oldest; span; span = span->newer)
		unfinished += write_span(self, span, NAN);
	while (self->open.newest)
		open_spans_remove(&self->open, self->open.newest);
	pauses_free(&self->pauses);
	buf_free(&self->name);
	buf_free(&self->key);

	if (self->starts == 0)
		die("%s: no span started%s; record requests with --trace requests", source,
		    self->choice->pid == ANY_PID ? "" : " in that process");
	if (unfinished > 0)
		warning("%s: spans that never stopped, and so have no duration_ms: %" PRIu64,
			source, unfinished);
	if (self->lone_stops > 0)
		warning("%s: spans whose start is not in the trace, and so have no row: %" PRIu64,
			source, self->lone_stops);
	if (self->starts_by_thread > 0)
		warning("%s: spans without an activity id, which could be matched only by thread: "
			"%" PRIu64 "; add --trace requests to the recording",
			source, self->starts_by_thread);
}

void write_spans(struct events *in, const struct event_choice *choice)
{
	struct matcher self = {
		.in = in,
		.choice = choice,
		.activity = tsv_find(in->table, "activity"),
		.opcode = tsv_find(in->table, "opcode"),
		.out = tsv_stdout_words("start_ms duration_ms name detail code gc_pause_ms"),
	};

	while (events_next(in)) {
		if (!choice_has_pid(choice, event_pid(in)))
			continue;
		if (in->provider == PROVIDER_RUNTIME)
			pauses_add(&self.pauses, in);
		else if (in->provider == PROVIDER_OTHER)
			add_event(&self);
	}
	finish(&self);
}
