#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "cmd/nettrace-to-tsv/reader.h"

enum { MAX_CAUSE = 256 };

__attribute__((format(printf, 3, 0))) static void note_damage(struct trace *trace, uint64_t offset,
							      const char *format, va_list arguments)
{
	char cause[MAX_CAUSE];

	vsnprintf(cause, sizeof cause, format, arguments);
	if (!is_damaged(trace))
		buf_printf(&trace->damage, "byte %" PRIu64 ": %s", offset, cause);
}

bool damaged_at_offset(struct trace *trace, uint64_t offset, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	note_damage(trace, offset, format, arguments);
	va_end(arguments);
	return false;
}

bool damaged_at(struct trace *trace, const char *at, const char *format, ...)
{
	const struct block *block = &trace->block;
	va_list arguments;

	va_start(arguments, format);
	note_damage(trace, block->offset + (uint64_t)(at - block->bytes.at), format, arguments);
	va_end(arguments);
	return false;
}

bool damaged_by_cut(struct trace *trace)
{
	const char *cause = trace->in->damage;

	return damaged_at_offset(trace, trace->in->delivered, "the trace is cut short: %s",
				 cause ? cause : "it has no end mark");
}

bool damaged_record(struct trace *trace, const char *at, const char *what)
{
	if (trace->block.is_cut)
		return damaged_by_cut(trace);
	return damaged_at(trace, at, "%s is malformed or runs past its block", what);
}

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

struct trace *trace_open(struct input *in, const struct trace_handlers *handlers)
{
	struct trace *trace = allocate(1, sizeof *trace);

	in->keep_damage = true;
	trace->in = in;
	trace->handlers = *handlers;
	trace->thread_era = 1;
	return trace;
}

struct trace_totals trace_read(struct trace *trace)
{
	read_trace_header(trace);
	if (is_damaged(trace))
		die("%s: %s", trace->in->name, buf_str(&trace->damage));
	trace->handlers.start(trace->handlers.context, &trace->info);
	while (read_next_block(trace)) {
		read_block(trace);
		trace->handlers.end_block(trace->handlers.context, &trace->totals);
	}
	if (!is_damaged(trace))
		check_end(trace);
	trace->totals.damage = is_damaged(trace) ? buf_str(&trace->damage) : NULL;
	return trace->totals;
}

void trace_close(struct trace *trace)
{
	id_table_free(&trace->metadata);
	id_table_free(&trace->threads);
	id_table_free(&trace->stacks);
	id_table_free(&trace->labels);
	intern_free(&trace->descriptions);
	free(trace->kinds.at);
	arena_free(&trace->kind_memory);
	buf_free(&trace->name);
	buf_free(&trace->damage);
	free(trace);
}
