/* The frames of an imported profile are numbered, so each is named only once. */
#include "common/profile/builder.h"
#include "common/profile/import.h"

struct sink {
	struct builder *builder;
	struct named_frames named;
	call_list calls;
};

static size_t find_stack(struct sink *sink, const struct import *import, struct view fields[FIELDS])
{
	struct builder *builder = sink->builder;
	const frame_list *stack = &import->stack;

	if (stack->len == 1 && builder->options->by == BY_FUNCTION &&
	    view_is(import_frame_cells(import, stack->at[0]).name, V8_COLLECTION))
		fields[FIELD_STACK] = VIEW(V8_COLLECTION);
	if (builder->options->by == BY_DETAIL || fields[FIELD_STACK].len > 0)
		return builder_find(builder, fields);
	for (size_t frame = sink->named.ends.len; frame < import->frames.count; frame++)
		named_frames_add(&sink->named, builder,
				 import_frame_cells(import, (uint32_t)frame));
	sink->calls.len = 0;
	for (size_t i = 0; i < stack->len; i++)
		named_frames_copy(&sink->named, stack->at[i], &sink->calls);
	return builder_find_calls(builder, fields, &sink->calls);
}

static void add_sample(const struct import *import, const struct imported_sample *sample)
{
	struct sink *sink = import->context;
	struct builder *builder = sink->builder;
	bool is_counted = builder->options->count_samples;
	struct number weight = is_counted ? number_of_integer(sample->count) : sample->period;
	struct view fields[FIELDS] = { sample->pid, sample->tid, sample->comm };

	if (!builder_wants(builder, sample->event, sample->is_waiting))
		return;
	if (is_counted && sample->count == 0)
		die("%s: " NO_COUNTS, import->in->name);
	if (builder->options->by == BY_DETAIL)
		fields[FIELD_DETAIL] = sample->detail;
	if (builder_weighs(builder, &weight, is_counted ? UNIT_SAMPLES : sample->unit))
		builder_add(builder, find_stack(sink, import, fields), weight);
}

void add_imported(struct builder *builder, struct input *in)
{
	struct sink sink = { .builder = builder };

	builder->style.is_java = false;
	import_read(&(struct import){ in, add_sample, .context = &sink });
	named_frames_free(&sink.named);
	free(sink.calls.at);
}
