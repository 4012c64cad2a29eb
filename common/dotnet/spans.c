/*
 * The runtime gives a start event a new activity id, which follows the work from thread to thread
 * and comes back on the stop event. So a span's key is its process and its activity. Without an id
 * the thread stands in, and spans with one key nest.
 */
#include "common/dotnet/spans.h"

#include <inttypes.h>

#include "common/dotnet/routes.h"

enum { ID_DIGITS = 32, PATH_DIGITS = 24 };

enum edge { NO_EDGE, START, STOP };

static const char *const kind_names[] = { "request", "call", "sql" };

/*
 * An id is a path of numbers and a checksum, and starts with the path of the activity around it;
 * see AddIdToGuid in the runtime's ActivityTracker.cs. This gives the lengths of those paths in
 * hexadecimal digits, outermost first. An id of another kind is one path as a whole.
 */
static size_t path_lengths(struct view id, size_t lengths[PATH_DIGITS])
{
	size_t count = 0, at = 0;

	while (id.len == ID_DIGITS && at < PATH_DIGITS && id.at[at] != '0') {
		char code = id.at[at++];

		if (code >= 'c' && code <= 'f')
			at += at % 2 + 2 * (size_t)(code - 'c' + 1);
		lengths[count++] = MIN(at, PATH_DIGITS);
	}
	while (count > 0 && at < PATH_DIGITS)
		if (id.at[at++] != '0')
			count = 0;
	if (count == 0)
		lengths[count++] = id.len;
	return count;
}

static struct view key_of(struct spans *spans, const struct events *in, size_t length)
{
	uint64_t place[] = { event_pid(in), length > 0 ? 0 : event_tid(in) };

	buf_set(&spans->key, view_first(event_activity(in), length));
	buf_add(&spans->key, KEY_OF(place));
	return buf_view(&spans->key);
}

static struct view own_key(struct spans *spans, const struct events *in)
{
	size_t lengths[PATH_DIGITS], count = path_lengths(event_activity(in), lengths);

	return key_of(spans, in, lengths[count - 1]);
}

struct span *span_around(struct spans *spans, const struct events *in, enum span_kind kind)
{
	size_t lengths[PATH_DIGITS];

	for (size_t i = path_lengths(event_activity(in), lengths); i-- > 0;)
		for (struct span *span = open_find(&spans->open, key_of(spans, in, lengths[i]));
		     span; span = span->link.outer)
			if (kind == ANY_SPAN ? span->kind != SPAN_SQL : span->kind == kind)
				return span;
	return NULL;
}

static struct span *start_span(struct spans *spans, struct events *in, enum span_kind kind)
{
	const struct span *parent = kind == SPAN_REQUEST ? NULL : span_around(spans, in, ANY_SPAN);
	struct span *span = open_add(&spans->open, own_key(spans, in), sizeof *span);

	span->kind = kind;
	span->id = ++spans->starts;
	span->parent = parent ? parent->id : 0;
	span->pid = event_pid(in);
	span->start_ms = event_time_ms(in);
	span->paused_ms = paused_ms(&spans->pauses, span->pid, span->start_ms);
	buf_add(&span->name, buf_view(&spans->name));
	buf_add(&span->token, buf_view(&spans->token));
	spans->starts_by_thread += event_activity(in).len == 0 && kind != SPAN_SQL;
	return span;
}

static bool stops(const struct spans *spans, const struct span *span)
{
	return view_equal(buf_view(&span->name), buf_view(&spans->name)) &&
	       view_equal(buf_view(&span->token), buf_view(&spans->token));
}

static struct span *find_stopped(struct spans *spans, const struct events *in)
{
	struct span *span = open_find(&spans->open, own_key(spans, in)), *around;

	for (; span; span = span->link.outer)
		if (stops(spans, span))
			return span;
	/* A start inside a span of its own name ends that one's activity, leaving its parent's. */
	around = span_around(spans, in, ANY_SPAN);
	for (span = spans->open.newest; around && span != around; span = span->link.older)
		if (span->parent == around->id && stops(spans, span))
			return span;
	return NULL;
}

/* The driver under EF Core tells of the same query again. */
static struct span *start_query(struct spans *spans, struct events *in, struct view field)
{
	const struct span *outer = span_around(spans, in, SPAN_SQL);
	bool is_from_ef = view_find(in->payload.text, "\"Microsoft.EntityFrameworkCore\"");

	if (outer && outer->is_from_ef && !is_from_ef)
		return NULL;

	struct span *span = start_span(spans, in, SPAN_SQL);

	span->is_from_ef = is_from_ef;
	payload_add_text(&span->target, &in->payload, field);
	add_statement(&span->route, buf_view(&span->target));
	return span;
}

static void describe(struct span *span, struct payload *payload)
{
	struct buf *target = &span->target;

	if (span->kind == SPAN_REQUEST) {
		payload_add_text(&span->method, payload, VIEW("method"));
		payload_add_text(target, payload, VIEW("path"));
		add_route(&span->route, buf_view(target), NULL);
	} else if (span->kind == SPAN_CALL) {
		payload_add_text(target, payload, VIEW("scheme"));
		buf_add_str(target, "://");
		payload_add_text(target, payload, VIEW("host"));
		buf_printf(target, ":%" PRIu64, payload_uint(payload, VIEW("port")));
		buf_add(&span->route, buf_view(target));
		payload_add_text(target, payload, VIEW("pathAndQuery"));
		add_route(&span->route, view_after(buf_view(target), span->route.len), NULL);
	} else if (!view_is(payload->text, "{}")) {
		buf_add(target, payload->text);
	}
}

/* What the names of a pair share. Those that do not end in Start and Stop need their opcodes. */
static struct view stem_of(struct view event)
{
	static const char *const words[] = { "Start", "Stop", "Begin", "End" };

	for (size_t i = 0; i < LENGTH_OF(words); i++)
		if (view_take_end(&event, words[i]))
			return event;
	for (size_t i = 0; i < LENGTH_OF(words); i++)
		if (view_take(&event, words[i]))
			break;
	return event;
}

static enum edge edge_of(const struct events *in)
{
	struct view event = event_name(in), opcode = tsv_cell(in->table, in->column.opcode);

	if (opcode.len > 0)
		return view_is(opcode, "start") ? START : STOP;
	return view_ends_with(event, "Start")  ? START
	       : view_ends_with(event, "Stop") ? STOP
					       : NO_EDGE;
}

/* Sets the name too. ANY_SPAN stands for a pair of events that is no span. */
static enum span_kind kind_of(struct spans *spans, struct view provider, struct view stem)
{
	enum span_kind kind = SPAN_OTHER;

	/* The life of the host does not share an id. The others tell of reports and of waits. */
	if (view_is_one_of(provider, METRICS_PROVIDER " " TASKS_PROVIDER " " POOL_PROVIDER))
		return ANY_SPAN;
	if (view_is(provider, HOSTING_PROVIDER))
		kind = view_is(stem, "Request") ? SPAN_REQUEST : ANY_SPAN;
	else if (view_is(provider, HTTP_PROVIDER) && view_is(stem, "Request"))
		kind = SPAN_CALL;
	else if (view_is(provider, NPGSQL_PROVIDER))
		kind = SPAN_SQL;
	if (kind < SPAN_OTHER)
		buf_add_str(&spans->name, kind_names[kind]);
	else
		buf_printf(&spans->name, "%.*s/%.*s", VIEW_ARGS(provider), VIEW_ARGS(stem));
	return kind;
}

static struct span_step follow_pair(struct spans *spans, struct events *in, enum edge edge)
{
	struct view provider = event_provider(in);
	enum span_kind kind = kind_of(spans, provider, stem_of(event_name(in)));
	struct span_step step = { 0 };
	struct number code;

	if (kind == ANY_SPAN)
		return step;
	if (edge == STOP) {
		step.ended = find_stopped(spans, in);
		spans->lone_stops += !step.ended && kind != SPAN_SQL;
		if (step.ended && view_is(provider, HTTP_PROVIDER) &&
		    payload_find_number(&in->payload, VIEW("statusCode"), &code))
			buf_add_real(&step.ended->code, code.real, REAL_DIGITS);
	} else if (kind == SPAN_SQL) {
		step.begun = start_query(spans, in, VIEW("sql"));
	} else {
		step.begun = start_span(spans, in, kind);
		describe(step.begun, &in->payload);
	}
	return step;
}

static struct span_step follow_bridged_query(struct spans *spans, struct events *in, bool starts)
{
	const char *id = view_find(in->payload.text, "{\"Key\":\"id\"");
	struct payload token = in->payload;

	if (starts && id)
		token.next = (size_t)(id - token.text.at);
	buf_add_str(&spans->name, kind_names[SPAN_SQL]);
	payload_add_text(&spans->token, &token, VIEW("Value"));
	if (starts)
		return (struct span_step){ .begun = start_query(spans, in, VIEW("Value")) };
	return (struct span_step){ .ended = find_stopped(spans, in) };
}

/* The first property tells which of the events in presets.c this is. */
static struct span_step follow_bridge(struct spans *spans, struct events *in)
{
	struct payload *payload = &in->payload;
	struct view property = { 0 };
	struct span *span;

	payload_find_string(payload, VIEW("Key"), &property);
	if (view_is_one_of(property, "sql sql_end"))
		return follow_bridged_query(spans, in, view_is(property, "sql"));
	if (view_is(property, "status") && (span = span_around(spans, in, SPAN_REQUEST))) {
		span->code.len = 0;
		payload_add_text(&span->code, payload, VIEW("Value"));
	} else if (view_is(property, "route") && (span = span_around(spans, in, SPAN_REQUEST)) &&
		   span->code.len == 0) {
		payload_add_text(&spans->token, payload, VIEW("Value"));

		struct view values = buf_view(&spans->token);

		span->route.len = 0;
		add_route(&span->route, buf_view(&span->target), &values);
	} else if (view_is(property, "method") && (span = span_around(spans, in, SPAN_CALL)) &&
		   span->method.len == 0) { /* not after a redirect */
		payload_add_text(&span->method, payload, VIEW("Value"));
	}
	return (struct span_step){ 0 };
}

static void forget(struct spans *spans, struct span *span)
{
	struct buf *texts[] = { &span->name, &span->method, &span->target,
				&span->code, &span->route,  &span->token };

	for (size_t i = 0; i < LENGTH_OF(texts); i++)
		buf_free(texts[i]);
	open_remove(&spans->open, &span->link);
}

struct span_step spans_follow(struct spans *spans, struct events *in)
{
	struct span_step step = { 0 };

	if (spans->ended)
		forget(spans, spans->ended);
	spans->name.len = spans->token.len = 0;
	if (in->provider == PROVIDER_RUNTIME) {
		pauses_add(&spans->pauses, in);
	} else if (in->provider == PROVIDER_OTHER) {
		enum edge edge = edge_of(in);

		if (edge != NO_EDGE)
			step = follow_pair(spans, in, edge);
		else if (view_is(event_provider(in), BRIDGE_PROVIDER))
			step = follow_bridge(spans, in);
	}
	spans->ended = step.ended;
	return step;
}

void span_add_detail(struct buf *to, const struct span *span)
{
	buf_printf(to, "%.*s%s", VIEW_ARGS(buf_view(&span->method)), span->method.len ? " " : "");
	buf_add(to, buf_view(&span->target));
}
