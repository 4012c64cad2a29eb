/* The frames of an imported profile are numbered, so each is named only once. */
#include "common/profile/builder.h"

struct sink {
	struct builder *builder;
	call_list named;      /* the calls of each frame in turn */
	ARRAY(size_t) starts; /* of each frame there, and the end */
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
	while (sink->starts.len <= import->frames.count) {
		builder_name_frame(builder,
				   import_frame_cells(import, (uint32_t)sink->starts.len - 1),
				   &sink->named);
		ARRAY_PUSH(sink->starts, sink->named.len);
	}
	sink->calls.len = 0;
	for (size_t i = 0; i < stack->len; i++)
		for (size_t at = sink->starts.at[stack->at[i]];
		     at < sink->starts.at[stack->at[i] + 1]; at++)
			ARRAY_PUSH(sink->calls, sink->named.at[at]);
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
	ARRAY_PUSH(sink.starts, 0);
	import_read(&(struct import){ in, add_sample, .context = &sink });
	free(sink.named.at);
	free(sink.starts.at);
	free(sink.calls.at);
}
