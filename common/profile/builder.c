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
	if (builder->run.unit == UNIT_NONE || builder->run.unit == UNIT_SAMPLES)
		builder->run.lightest = MIN(builder->run.lightest, 1);
	ARRAY_PUSH(profile->runs, builder->run);
	forget_places(builder);
	free(builder->is_hidden.at);
	free(builder->calls.at);
	intern_free(&builder->frames);
	named_frames_free(&builder->named);
	buf_free(&builder->text);
	buf_free(&builder->origin);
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
	case FIELD_SOURCES:
		return options->keep_origins;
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
		builder->latest = 0;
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
		*weight = unit == UNIT_SAMPLES ? *weight : number_of_integer(1);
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

static void add_call(struct builder *builder, struct view text, uint32_t origin, call_list *calls)
{
	struct profile *profile = builder->profile;
	struct pattern *hide = builder->options->hide;
	uint32_t name = profile_add_name(profile, text);

	while (hide && builder->is_hidden.len <= name)
		ARRAY_PUSH(builder->is_hidden,
			   pattern_matches(hide, profile_name(profile, builder->is_hidden.len)));
	if (!hide || !builder->is_hidden.at[name])
		ARRAY_PUSH(*calls, (struct call){ name, origin });
}

static uint32_t origin_of(struct builder *builder, struct frame_cells frame)
{
	if (!builder->options->keep_origins)
		return 0;
	buf_set(&builder->origin, frame.module);
	buf_add_char(&builder->origin, ';');
	buf_add(&builder->origin, frame.source);
	return (uint32_t)intern_add(&builder->profile->origin_texts, buf_view(&builder->origin));
}

static void name_frame(struct builder *builder, struct frame_cells frame, call_list *calls)
{
	if (builder->options->by == BY_MODULE) {
		add_call(builder, frame.module.len > 0 ? frame.module : VIEW("[unknown]"), 0,
			 calls);
		return;
	}
	builder->text.len = 0;
	if (builder->style.comparable)
		add_comparable_name(&builder->text, &frame, &builder->style);
	else
		add_frame_name(&builder->text, frame.name, frame.module, &builder->style);

	uint32_t origin = origin_of(builder, frame);

	for (struct view names = buf_view(&builder->text), name;
	     names.len > 0 && view_split(&names, ';', &name);)
		add_call(builder, name, origin, calls);
}

void named_frames_add(struct named_frames *named, struct builder *builder, struct frame_cells frame)
{
	name_frame(builder, frame, &named->calls);
	ARRAY_PUSH(named->ends, named->calls.len);
}

/* A comparable name takes long to make, so each frame's calls are remembered. */
static void add_frame(struct builder *builder, struct frame_cells frame)
{
	struct buf *key = &builder->text;

	if (!builder->style.comparable) {
		name_frame(builder, frame, &builder->calls);
		return;
	}
	key->len = 0;
	buf_add_char(key, (char)(builder->style.is_java + 2 * builder->style.tidy));
	buf_add(key, frame.name);
	buf_add_char(key, ';');
	buf_add(key, frame.module);
	buf_add_char(key, ';');
	buf_add(key, frame.source);

	size_t number = intern_add(&builder->frames, buf_view(key));

	if (number >= builder->named.ends.len)
		named_frames_add(&builder->named, builder, frame);
	named_frames_copy(&builder->named, number, &builder->calls);
}

static void add_frames(struct builder *builder, const struct view *fields)
{
	static const char *const lists[] = { "modules", "sources" };
	struct view symbols = fields[FIELD_STACK];
	struct view rest[] = { fields[FIELD_MODULES], fields[FIELD_SOURCES] };
	bool is_given[] = { rest[0].len > 0, rest[1].len > 0 };

	for (struct view symbol; view_split(&symbols, ';', &symbol);) {
		struct view entries[] = { VIEW(""), VIEW("") };

		for (size_t i = 0; i < LENGTH_OF(lists); i++)
			if (is_given[i] && (!view_split(&rest[i], ';', &entries[i]) ||
					    (!symbols.at && rest[i].at)))
				die_at_line(builder->in, "%s: %s entries than stack has frames",
					    lists[i], rest[i].at ? "more" : "fewer");
		add_frame(builder, (struct frame_cells){ symbol, entries[0], entries[1] });
	}
}

static void add_id(struct buf *owner, const char *separator, struct view id)
{
	buf_add(buf_separate(owner, separator), id.len > 0 ? id : VIEW("?"));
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
	buf_replace(owner, 0, ';', ':');
	if (builder->style.tidy)
		buf_replace(owner, 0, ' ', '_');
	return profile_add_name(builder->profile, buf_view(owner));
}

static void copy_calls(struct builder *builder, size_t place)
{
	const struct profile *profile = builder->profile;
	const struct stack *stack = &profile->stacks.at[place];

	for (size_t i = stack->first; i < stack->first + stack->depth; i++)
		ARRAY_PUSH(builder->calls,
			   (struct call){ profile->calls.at[i], builder->options->keep_origins
									? profile->origins.at[i]
									: 0 });
}

/* Different fields can give the same names. */
size_t builder_find_calls(struct builder *builder, const struct view fields[FIELDS],
			  const call_list *calls)
{
	struct profile *profile = builder->profile;
	struct stack stack = { number_of_integer(0), profile->calls.len, (uint32_t)calls->len,
			       (uint32_t)profile->runs.len, owner_of(builder, fields) };
	struct view key[] = { KEY_OF(stack.owner),
			      { calls->at ? (const char *)calls->at : "",
				calls->len * sizeof *calls->at } };
	uint32_t *place = digests_find(&builder->by_calls, digest_of(key, LENGTH_OF(key)));

	if (*place != NO_KEY)
		return *place;
	if (profile->stacks.len == NO_KEY)
		die("too many distinct stacks");
	ARRAY_RESERVE(profile->calls, stack.first + stack.depth + 1);
	for (size_t i = 0; i < stack.depth; i++)
		profile->calls.at[profile->calls.len++] = calls->at[i].name;
	profile->origins.len = stack.first;
	for (size_t i = 0; builder->options->keep_origins && i < stack.depth; i++)
		ARRAY_PUSH(profile->origins, calls->at[i].origin);
	*place = (uint32_t)profile->stacks.len;
	ARRAY_PUSH(profile->stacks, stack);
	return *place;
}

/* `twin` is a stack that is known to have the same frames, or NO_KEY. */
static uint32_t add_stack(struct builder *builder, const struct view *fields, uint32_t twin)
{
	builder->calls.len = 0;
	if (twin != NO_KEY)
		copy_calls(builder, twin);
	else if (fields[FIELD_DETAIL].len > 0)
		add_call(builder, fields[FIELD_DETAIL], 0, &builder->calls);
	else if (fields[FIELD_STACK].len > 0)
		add_frames(builder, fields);
	return (uint32_t)builder_find_calls(builder, fields, &builder->calls);
}

/* V8 gives a collection no stack. The sample before it shows what was allocating. */
static size_t find_collection(struct builder *builder, const struct view *fields)
{
	const struct profile *profile = builder->profile;
	struct frame_cells frame = { VIEW(V8_COLLECTION), VIEW(""), VIEW("") };

	builder->calls.len = 0;
	copy_calls(builder, builder->latest - 1);
	if (builder->calls.len == 0 ||
	    !view_equal(profile_name(profile, builder->calls.at[builder->calls.len - 1].name),
			frame.name))
		name_frame(builder, frame, &builder->calls);
	return builder_find_calls(builder, fields, &builder->calls);
}

/* Threads share their frames, so those are named once for all owners. */
size_t builder_find(struct builder *builder, const struct view fields[FIELDS])
{
	builder->style.is_java = is_java(fields[FIELD_COMM]);
	if (builder->options->keep_origins && builder->latest > 0 &&
	    view_is(fields[FIELD_STACK], V8_COLLECTION) &&
	    !view_is(event_filter_taken(&builder->events), ""))
		return find_collection(builder, fields);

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
