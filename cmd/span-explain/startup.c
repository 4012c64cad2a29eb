/* The start of a program, up to its first request. Loads nest, and the innermost has the time. */
#include "cmd/span-explain/follow.h"

static void add_time(struct follower *self, struct label label, double ms)
{
	causes_add(&self->result->causes, 0, label, (struct amount){ .ms = ms });
}

static size_t name_in(struct follower *self, size_t part)
{
	struct payload *payload = &self->in->payload;
	struct view name = { 0 }, rest;

	self->text.len = 0;
	if (part == PART_JIT) {
		payload_add_text(&self->text, payload, VIEW("MethodNamespace"));
		buf_add_char(&self->text, '.');
	}
	payload_add_text(&self->text, payload,
			 part == PART_JIT    ? VIEW("MethodName")
			 : part == PART_TYPE ? VIEW("TypeName")
					     : VIEW("AssemblyName"));
	name = rest = buf_view(&self->text);
	if (part == PART_ASSEMBLY)
		view_split(&rest, ',', &name);
	return name_number(&self->result->places, name);
}

static void follow_load(struct follower *self, struct thread *thread, size_t part, bool starts)
{
	size_t depth = thread->loads.len;

	if (depth > 0)
		thread->loads.at[depth - 1].ms += self->clocks.now_ms - thread->loading_since_ms;
	thread->loading_since_ms = self->clocks.now_ms;
	if (starts)
		ARRAY_PUSH(thread->loads, (struct load){ part, 0 });
	else if (depth > 0 && thread->loads.at[depth - 1].part == part)
		add_time(self, (struct label){ part, 0, name_in(self, part) },
			 thread->loads.at[--thread->loads.len].ms);
}

void follow_startup(struct follower *self, struct thread *thread)
{
	uint64_t id = self->in->id;

	/* The first assembly that is asked for by name is the program itself. */
	if (!self->has_left_runtime && self->in->provider == PROVIDER_RUNTIME &&
	    id == ASSEMBLY_LOAD_START) {
		self->has_left_runtime = true;
		add_time(self, (struct label){ .part = PART_RUNTIME }, self->clocks.now_ms);
	}
	if (!self->has_left_runtime)
		return;

	if (self->in->provider == PROVIDER_SAMPLER) {
		if (thread->place.constructor && thread->loads.len == 0)
			add_time(self,
				 (struct label){ PART_CONSTRUCTOR, thread->place.where,
						 thread->place.constructor },
				 self->weight_ms);
		return;
	}

	if (id == ASSEMBLY_LOAD_START || id == ASSEMBLY_LOAD_STOP)
		follow_load(self, thread, PART_ASSEMBLY, id == ASSEMBLY_LOAD_START);
	else if (id == TYPE_LOAD_START || id == TYPE_LOAD_STOP)
		follow_load(self, thread, PART_TYPE, id == TYPE_LOAD_START);
	else if (id == METHOD_JITTING_STARTED || id == METHOD_LOAD_VERBOSE)
		follow_load(self, thread, PART_JIT, id == METHOD_JITTING_STARTED);
}
