#include "cmd/nettrace-to-tsv/trace.h"

#include "cmd/nettrace-to-tsv/events.h"
#include "cmd/nettrace-to-tsv/framing.h"
#include "cmd/nettrace-to-tsv/kinds.h"
#include "cmd/nettrace-to-tsv/tables.h"

static void read_block(struct trace *trace)
{
	struct cursor from = cursor_over(trace->block.bytes);

	switch (trace->block.type) {
	case BLOCK_EVENTS:
		read_events(trace, from);
		break;
	case BLOCK_METADATA:
		if (trace->info.version >= 6)
			read_metadata_rows(trace, from);
		else
			read_events(trace, from);
		break;
	case BLOCK_SEQUENCE_POINT:
		read_sequence_point(trace, from);
		break;
	case BLOCK_STACKS:
		read_stacks(trace, from);
		break;
	case BLOCK_THREADS:
		read_threads(trace, from);
		break;
	case BLOCK_REMOVED_THREADS:
		read_removed_threads(trace, from);
		break;
	case BLOCK_LABELS:
		read_labels(trace, from);
		break;
	case BLOCK_TRACE:
		damaged_at(trace, from.at, "a second trace block");
		break;
	default:
		break; /* a later minor version may add blocks */
	}
}

/* Two traces joined by cat would lose the second, and zeros look like an end mark. */
static void check_end(struct trace *trace)
{
	if (input_peek(trace->in, 1).len > 0)
		damaged_at_offset(trace, input_offset(trace->in), "more bytes follow the end mark");
	if (trace->in->damage)
		damaged_by_cut(trace);
}

struct trace_totals trace_read(struct input *in, const struct trace_handlers *handlers)
{
	struct trace trace = { .in = in, .handlers = *handlers, .thread_era = 1 };

	in->keep_damage = true;
	read_trace_header(&trace);
	if (is_damaged(&trace))
		die("%s: %s", in->name, buf_str(&trace.damage));
	handlers->start(handlers->context, &trace.info);
	while (read_next_block(&trace)) {
		read_block(&trace);
		handlers->end_block(handlers->context, &trace.totals);
	}
	if (!is_damaged(&trace))
		check_end(&trace);
	trace.totals.damage = is_damaged(&trace) ? buf_str(&trace.damage) : NULL;
	return trace.totals;
}
