#include "cmd/span-filter/rows.h"

#include <inttypes.h>

#include "common/dotnet/spans.h"
#include "common/pipe/tsv_writer.h"
#include "common/stream/schema.h"

struct table {
	const struct event_choice *choice;
	struct tsv_writer out;
	struct spans spans;
	struct buf detail;
	bool has_codes;
	uint64_t lost_codes;
};

/* False if the span is not among those chosen. */
static bool write_span(struct table *table, const struct span *span, double stop_ms, bool ended)
{
	struct tsv_writer *out = &table->out;

	if (!choice_has_time(table->choice, span->start_ms))
		return false;
	if (ended && span->kind == SPAN_REQUEST) {
		table->has_codes |= span->code.len > 0;
		table->lost_codes += table->has_codes && span->code.len == 0;
	}
	table->detail.len = 0;
	span_add_detail(&table->detail, span);
	tsv_put_fixed(out, span->start_ms, 4);
	tsv_put_fixed(out, stop_ms - span->start_ms, 4);
	tsv_put(out, buf_view(&span->name));
	tsv_put(out, buf_view(&table->detail));
	tsv_put(out, buf_view(&span->code));
	tsv_put_fixed(out, paused_ms(&table->spans.pauses, span->pid, stop_ms) - span->paused_ms,
		      4);
	tsv_put_uint(out, span->id);
	if (span->parent)
		tsv_put_uint(out, span->parent);
	else
		tsv_put_empty(out, 1);
	tsv_put(out, buf_view(&span->route));
	tsv_put_uint(out, ended);
	tsv_put_str(out, "id,parent,code,ended=id");
	tsv_end_row(out);
	return true;
}

static void finish(struct table *table, const struct events *in)
{
	const char *source = events_source(in);
	const struct spans *spans = &table->spans;
	uint64_t unfinished = 0;

	for (const struct span *span = spans->open.oldest; span; span = span->link.newer)
		if (span != spans->ended)
			unfinished +=
				write_span(table, span, fmax(in->end_ms, span->start_ms), false);
	if (spans->starts == 0)
		die("%s: no span started%s; record requests with --trace requests", source,
		    table->choice->pid == ANY_PID ? "" : " in that process");
	if (unfinished > 0)
		warning("%s: spans that never stopped, and so last until the end: %" PRIu64, source,
			unfinished);
	if (table->lost_codes > 0)
		warning("%s: requests without a code, and perhaps without their route and queries: "
			"%" PRIu64 "; another recording may have taken over the filter",
			source, table->lost_codes);
	if (spans->lone_stops > 0)
		warning("%s: spans whose start is not in the trace, and so have no row: %" PRIu64,
			source, spans->lone_stops);
	if (spans->starts_by_thread > 0)
		warning("%s: spans without an activity id, which could be matched only by thread: "
			"%" PRIu64 "; add --trace requests to the recording",
			source, spans->starts_by_thread);
}

void write_spans(struct events *in, const struct event_choice *choice)
{
	struct table table = {
		.choice = choice,
		.out = tsv_stdout_words("start_ms duration_ms name detail code gc_pause_ms "
					"id parent route ended " TRAITS_COLUMN),
	};
	const struct span *span;

	while (events_next(in))
		if (choice_has_pid(choice, event_pid(in)) &&
		    (span = spans_follow(&table.spans, in).ended))
			write_span(&table, span, event_time_ms(in), true);
	finish(&table, in);
}
