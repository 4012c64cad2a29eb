#include "common/profile/builder.h"

#include "common/io/lines.h"

struct builder builder_start(struct profile *profile, const struct profile_options *options)
{
	return (struct builder){ profile, options, .events.wish = options->event,
				 .first_stack = profile->stacks.len };
}

static void forget_places(struct builder *builder)
{
	digests_free(&builder->by_fields);
	digests_free(&builder->by_frames);
	digests_free(&builder->by_calls);
}

void builder_finish(struct builder *builder)
{
	struct profile *profile = builder->profile;

	builder->run.event = profile_name(
		profile, profile_add_name(profile, event_filter_taken(&builder->events)));
	event_filter_finish(&builder->events, profile->runs.len == 0);
	ARRAY_PUSH(profile->runs, builder->run);
	forget_places(builder);
	free(builder->is_hidden.at);
	buf_free(&builder->text);
}

bool is_field_needed(const struct profile_options *options, size_t field)
{
	switch (field) {
	case FIELD_PID:
		return options->per >= PER_PROCESS;
	case FIELD_TID:
		return options->per == PER_THREAD;
	case FIELD_COMM: /* tidying needs it only to know Java */
		return options->per != PER_NONE || options->style.tidy;
	default:
		return (field == FIELD_DETAIL) == (options->by == BY_DETAIL);
	}
}

bool builder_wants(struct builder *builder, struct view event, bool is_waiting)
{
	struct profile *profile = builder->profile;
	enum thread_state wanted = builder->options->state;
	enum event_use use = event_filter_consider(&builder->events, event);

	if (use == EVENT_REPLACES && profile->stacks.len > builder->first_stack) {
		profile->calls.len = profile->stacks.at[builder->first_stack].first;
		profile->stacks.len = builder->first_stack;
		builder->run = (struct run){ 0 };
		forget_places(builder);
	}
	/* Nobody asks for the running threads of an event that is nothing but a wait. */
	return use != EVENT_SKIPPED &&
	       (wanted == STATE_ANY || is_waiting == (wanted == STATE_WAITING) ||
		event_is_wait(event));
}

bool builder_weighs(struct builder *builder, struct number *weight, enum unit unit)
{
	enum unit *known = &builder->run.unit;

	if (builder->options->count_samples) {
		*weight = number_of_integer(1);
		unit = UNIT_SAMPLES;
	}
	if (weight->real == 0 && !builder->options->keep_weightless)
		return false;
	if (builder->profile->stacks.len == builder->first_stack)
		*known = unit;
	if (unit == *known)
		return true;
	/* A weight without a unit may be in any, as folded text has no place for one. */
	if (unit != UNIT_NONE && *known != UNIT_NONE && !builder->options->event.merge)
		die_at_line(builder->in, "a weight in %s cannot be added to weights in %s",
			    unit_name(unit), unit_name(*known));
	*known = UNIT_NONE;
	return true;
}

static void add_call(struct builder *builder, struct view text)
{
	struct profile *profile = builder->profile;
	struct pattern *hide = builder->options->hide;
	uint32_t name = profile_add_name(profile, text);

	while (hide && builder->is_hidden.len <= name)
		ARRAY_PUSH(builder->is_hidden,
			   pattern_matches(hide, profile_name(profile, builder->is_hidden.len)));
	if (!hide || !builder->is_hidden.at[name])
		ARRAY_PUSH(profile->calls, name);
}

static void add_frames(struct builder *builder, const struct view *fields)
{
	struct view symbols = fields[FIELD_STACK], modules = fields[FIELD_MODULES], symbol, name;
	bool has_modules = modules.len > 0;

	while (view_split(&symbols, ';', &symbol)) {
		struct view module = VIEW("");

		if (has_modules && !view_split(&modules, ';', &module))
			die_at_line(builder->in, "modules: fewer entries than stack has frames");
		if (builder->options->by == BY_MODULE) {
			add_call(builder, module.len > 0 ? module : VIEW("[unknown]"));
			continue;
		}
		builder->text.len = 0;
		add_frame_name(&builder->text, symbol, module, &builder->style);
		for (struct view names = buf_view(&builder->text);
		     names.len > 0 && view_split(&names, ';', &name);)
			add_call(builder, name);
	}
	if (has_modules && modules.at)
		die_at_line(builder->in, "modules: more entries than stack has frames");
}

static void add_id(struct buf *owner, const char *separator, struct view id)
{
	buf_separate(owner, separator);
	buf_add(owner, id.len > 0 ? id : VIEW("?"));
}

static uint32_t owner_of(struct builder *builder, const struct view *fields)
{
	enum owner per = builder->options->per;
	struct buf *owner = &builder->text;

	owner->len = 0;
	if (per >= PER_COMM)
		buf_add(owner, fields[FIELD_COMM]);
	if (per >= PER_PROCESS)
		add_id(owner, "-", fields[FIELD_PID]);
	if (per == PER_THREAD)
		add_id(owner, "/", fields[FIELD_TID]);
	for (size_t i = 0; i < owner->len; i++) {
		if (owner->at[i] == ';')
			owner->at[i] = ':';
		else if (owner->at[i] == ' ' && builder->style.tidy)
			owner->at[i] = '_';
	}
	return profile_add_name(builder->profile, buf_view(owner));
}

/* Adds the calls of a stack that is known to have the same frames, or else names them. */
static void add_calls(struct builder *builder, const struct view *fields, uint32_t twin)
{
	struct profile *profile = builder->profile;

	ARRAY_RESERVE(profile->calls, 1);
	if (twin != NO_KEY) {
		for (size_t i = 0; i < profile->stacks.at[twin].depth; i++)
			ARRAY_PUSH(profile->calls,
				   stack_calls(profile, &profile->stacks.at[twin])[i]);
	} else if (fields[FIELD_DETAIL].len > 0) {
		add_call(builder, fields[FIELD_DETAIL]);
	} else if (fields[FIELD_STACK].len > 0) {
		add_frames(builder, fields);
	}
}

/* Different fields can give the same names. */
static uint32_t add_stack(struct builder *builder, const struct view *fields, uint32_t twin)
{
	struct profile *profile = builder->profile;
	struct stack stack = { number_of_integer(0), profile->calls.len,
			       .run = (uint32_t)profile->runs.len,
			       .owner = owner_of(builder, fields) };

	add_calls(builder, fields, twin);
	stack.depth = (uint32_t)(profile->calls.len - stack.first);

	struct view key[] = { KEY_OF(stack.owner),
			      { (const char *)stack_calls(profile, &stack),
				stack.depth * sizeof(uint32_t) } };
	uint32_t *place = digests_find(&builder->by_calls, digest_of(key, LENGTH_OF(key)));

	if (*place == NO_KEY) {
		if (profile->stacks.len == NO_KEY)
			die("too many distinct stacks");
		*place = (uint32_t)profile->stacks.len;
		ARRAY_PUSH(profile->stacks, stack);
	} else {
		profile->calls.len = stack.first;
	}
	return *place;
}

/* Threads share their frames, so those are named once for all owners. */
size_t builder_find(struct builder *builder, const struct view fields[FIELDS])
{
	builder->style.is_java = is_java(fields[FIELD_COMM]);

	digest frames = digest_of(fields + FIELD_STACK, FIELDS - FIELD_STACK) +
			builder->style.is_java + 2 * builder->style.tidy;
	uint32_t *place = NULL;

	if (builder->options->per != PER_NONE) {
		place = digests_find(&builder->by_fields, digest_more(frames, fields, FIELD_STACK));
		if (*place != NO_KEY)
			return *place;
	}

	uint32_t *twin = digests_find(&builder->by_frames, frames);

	if (place)
		*twin = *place = add_stack(builder, fields, *twin);
	else if (*twin == NO_KEY)
		*twin = add_stack(builder, fields, NO_KEY);
	return *twin;
}
