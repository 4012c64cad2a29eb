#include "common/profile/reader.h"

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/profile/digests.h"
#include "common/profile/source.h"
#include "common/stream/result.h"

/* Far above any real weight, and low enough that sums stay finite. */
static const double max_weight = 1e30;

/* What a stack is made from. Any may be empty. */
enum { PID, TID, COMM, STACK, MODULES, DETAIL, FIELDS };

struct reader {
	struct profile *profile;
	const struct profile_options *options;
	size_t first_stack; /* of the run */
	struct run run;
	struct event_filter events;
	struct digests by_fields, by_calls; /* to a place in `stacks` */
	ARRAY(bool) is_hidden;              /* by name */
	struct buf text;

	const struct input *in;
	struct name_style style;
};

struct columns {
	size_t field[FIELDS], weight, event, state, detail, comm, traits, status;
	bool has_periods;
};

static void add_call(struct reader *reader, struct view text)
{
	struct profile *profile = reader->profile;
	struct pattern *hide = reader->options->hide;
	uint32_t name = profile_add_name(profile, text);

	while (hide && reader->is_hidden.len <= name)
		ARRAY_PUSH(reader->is_hidden,
			   pattern_matches(hide, profile_name(profile, reader->is_hidden.len)));
	if (!hide || !reader->is_hidden.at[name])
		ARRAY_PUSH(profile->calls, name);
}

static void add_frames(struct reader *reader, const struct view *fields)
{
	struct view symbols = fields[STACK], modules = fields[MODULES], symbol, name;
	bool has_modules = modules.len > 0;

	reader->style.is_java = view_starts_with(fields[COMM], "java");
	while (view_split(&symbols, ';', &symbol)) {
		struct view module = VIEW("");

		if (has_modules && !view_split(&modules, ';', &module))
			die_at_line(reader->in, "modules: fewer entries than stack has frames");
		if (reader->options->by == BY_MODULE) {
			add_call(reader, module.len > 0 ? module : VIEW("[unknown]"));
			continue;
		}
		reader->text.len = 0;
		add_frame_name(&reader->text, symbol, module, &reader->style);
		for (struct view names = buf_view(&reader->text);
		     names.len > 0 && view_split(&names, ';', &name);)
			add_call(reader, name);
	}
	if (has_modules && modules.at)
		die_at_line(reader->in, "modules: more entries than stack has frames");
}

static void add_id(struct buf *owner, const char *separator, struct view id)
{
	buf_separate(owner, separator);
	buf_add(owner, id.len > 0 ? id : VIEW("?"));
}

static uint32_t owner_of(struct reader *reader, const struct view *fields)
{
	enum owner per = reader->options->per;
	struct buf *owner = &reader->text;

	owner->len = 0;
	if (per >= PER_COMM)
		buf_add(owner, fields[COMM]);
	if (per >= PER_PROCESS)
		add_id(owner, "-", fields[PID]);
	if (per == PER_THREAD)
		add_id(owner, "/", fields[TID]);
	for (size_t i = 0; i < owner->len; i++) {
		if (owner->at[i] == ';')
			owner->at[i] = ':';
		else if (owner->at[i] == ' ' && reader->style.tidy)
			owner->at[i] = '_';
	}
	return profile_add_name(reader->profile, buf_view(owner));
}

/* The place of the stack with these fields. Different fields can give the same names. */
static size_t name_stack(struct reader *reader, const struct view *fields)
{
	struct profile *profile = reader->profile;
	struct stack stack = { number_of_integer(0), profile->calls.len,
			       .run = (uint32_t)profile->runs.len,
			       .owner = owner_of(reader, fields) };

	ARRAY_RESERVE(profile->calls, 1);
	if (fields[DETAIL].len > 0)
		add_call(reader, fields[DETAIL]);
	else if (fields[STACK].len > 0)
		add_frames(reader, fields);
	stack.depth = (uint32_t)(profile->calls.len - stack.first);

	struct view key[] = { KEY_OF(stack.owner),
			      { (const char *)stack_calls(profile, &stack),
				stack.depth * sizeof(uint32_t) } };
	size_t *place = digests_find(&reader->by_calls, digest_of(key, LENGTH_OF(key)));

	if (*place == NOT_FOUND) {
		*place = profile->stacks.len;
		ARRAY_PUSH(profile->stacks, stack);
	} else {
		profile->calls.len = stack.first;
	}
	return *place;
}

static void add_weight(struct reader *reader, size_t place, struct number weight)
{
	struct number *sum = &reader->profile->stacks.at[place].weight;

	*sum = number_add(*sum, weight);
	reader->run.total += weight.real;
}

/* False if the stack is to be left out. */
static bool parse_weight(const struct reader *reader, const char *column, struct view text,
			 struct number *weight)
{
	if (reader->options->count_samples)
		text = VIEW("1");
	if (!parse_number(text, weight) || weight->real < 0 || weight->real > max_weight)
		die_at_line(reader->in, "%s: %s is not a number from 0 to 1e30", column,
			    quoted(text));
	return weight->real > 0 || reader->options->keep_weightless;
}

/* Weights without a unit may be of any, as the folded format has no place for one. */
static void note_unit(struct reader *reader, enum unit unit)
{
	enum unit *known = &reader->run.unit;

	if (reader->options->count_samples)
		return;
	if (reader->profile->stacks.len == reader->first_stack)
		*known = unit;
	else if (unit == UNIT_NONE || reader->options->event.merge)
		*known = unit == *known ? unit : UNIT_NONE;
	else if (*known != UNIT_NONE && *known != unit)
		die_at_line(reader->in, "a weight in %s cannot be added to weights in %s",
			    unit_name(unit), unit_name(*known));
}

static void read_folded(struct reader *reader, struct input *in)
{
	const struct profile_options *options = reader->options;
	size_t lines = 0;
	bool two_weights = true;
	struct view line, text;
	struct number weight;

	while (read_line(in, &line)) {
		struct view fields[FIELDS] = { [STACK] = line };

		if (memchr(line.at, '\r', line.len))
			die_at_line(in, "lines end in a lone CR; convert them with tr '\\r' '\\n'");
		if (is_folded_comment(line))
			continue;
		if (!take_folded_weight(&fields[STACK], &text))
			die_at_line(in, "%s is neither folded text (\"main;work 12\") nor %s",
				    quoted(line), "the tab-separated rows of stack-fold");
		if (options->by != BY_FUNCTION || options->per > PER_COMM)
			die_at_line(in, "folded text has no modules, details or ids");
		if (parse_weight(reader, "weight", text, &weight)) {
			note_unit(reader, UNIT_NONE);
			add_weight(reader, name_stack(reader, fields), weight);
		}
		lines++;
		two_weights = two_weights && take_folded_weight(&fields[STACK], &text) &&
			      fields[STACK].len > 0;
	}
	if (lines == 0)
		die("%s: no stacks, and no header", in->name);
	if (lines > 1 && two_weights)
		warning("%s: every line ends in two numbers, and the first is read as part of a "
			"name; to compare two profiles, use --base or stack-diff",
			in->name);
}

static struct columns find_columns(const struct tsv_reader *in,
				   const struct profile_options *options)
{
	bool by_detail = options->by == BY_DETAIL;
	struct columns at = {
		.weight = tsv_find(in, "period"),
		.event = tsv_find(in, "event"),
		.state = tsv_find(in, "state"),
		.detail = tsv_find(in, "detail"),
		.comm = tsv_find(in, "comm"),
		.traits = schema_find_traits(&in->header),
		.status = result_find_status(in),
	};

	at.field[STACK] = by_detail ? NOT_FOUND : tsv_require(in, "stack");
	at.field[DETAIL] = by_detail ? tsv_require(in, "detail") : NOT_FOUND;
	at.field[MODULES] = by_detail ? NOT_FOUND : tsv_find(in, "modules");
	if (options->by == BY_MODULE)
		tsv_require(in, "modules");
	/* Tidying needs the comm only to know Java. */
	at.field[COMM] = options->per != PER_NONE || options->style.tidy ? at.comm : NOT_FOUND;
	at.field[PID] = options->per >= PER_PROCESS ? tsv_require(in, "pid") : NOT_FOUND;
	at.field[TID] = options->per == PER_THREAD ? tsv_require(in, "tid") : NOT_FOUND;
	at.has_periods = at.weight != NOT_FOUND;
	if (!at.has_periods)
		at.weight = options->keep_folded_names && at.event == NOT_FOUND
				    ? tsv_require(in, "weight")
				    : tsv_find(in, "weight");
	return at;
}

/* Samples without a `state` have other signs: perf's idle task, and .NET's native code. */
static bool has_wanted_state(const struct reader *reader, const struct tsv_reader *in,
			     const struct columns *at)
{
	enum thread_state wanted = reader->options->state;
	struct view state = tsv_cell(in, at->state);

	if (wanted == STATE_ANY)
		return true;
	/* A CPU view is not asked of an event that is nothing but a wait. */
	if (wanted == STATE_RUNNING && event_is_wait(tsv_cell(in, at->event)))
		return true;
	if (state.len > 0)
		return view_is(state, "waiting") == (wanted == STATE_WAITING);
	return (view_is(tsv_cell(in, at->detail), "external") ||
		view_is(tsv_cell(in, at->comm), "swapper")) == (wanted == STATE_WAITING);
}

static void forget_stacks(struct reader *reader)
{
	struct profile *profile = reader->profile;

	if (profile->stacks.len > reader->first_stack)
		profile->calls.len = profile->stacks.at[reader->first_stack].first;
	profile->stacks.len = reader->first_stack;
	reader->run = (struct run){ 0 };
	digests_free(&reader->by_fields);
	digests_free(&reader->by_calls);
}

static void add_row(struct reader *reader, const struct tsv_reader *in, const struct columns *at)
{
	struct view column = at->has_periods ? VIEW("period") : VIEW("weight");
	struct view text = tsv_cell(in, at->weight), stated = tsv_cell(in, at->traits);
	struct number weight = number_of_integer(1);
	struct view fields[FIELDS];

	if (text.len == 0 && (at->has_periods || at->weight == NOT_FOUND))
		note_unit(reader, UNIT_NONE);
	else if (!parse_weight(reader, column.at, text, &weight))
		return;
	else if (stated.len > 0 || !at->has_periods)
		note_unit(reader, schema_traits(column, stated).unit);
	else
		note_unit(reader, event_filter_unit(&reader->events));

	for (size_t i = 0; i < FIELDS; i++)
		fields[i] = at->field[i] == NOT_FOUND ? VIEW("") : in->raw[at->field[i]];

	size_t *place = digests_find(&reader->by_fields, digest_of(fields, FIELDS));

	if (*place == NOT_FOUND) {
		for (size_t i = 0; i < FIELDS; i++)
			fields[i] = tsv_cell(in, at->field[i]);
		*place = name_stack(reader, fields);
	}
	add_weight(reader, *place, weight);
}

static void read_rows(struct reader *reader, struct input *input)
{
	struct tsv_reader *in = tsv_open_input(input);
	struct columns at = find_columns(in, reader->options);

	if (at.event != NOT_FOUND)
		reader->style = reader->options->style;
	while (tsv_next(in)) {
		if (!result_is_sample(in, at.status))
			continue;

		enum event_use use = event_filter_consider(&reader->events, tsv_cell(in, at.event));

		if (use == EVENT_REPLACES)
			forget_stacks(reader);
		if (use != EVENT_SKIPPED && has_wanted_state(reader, in, &at))
			add_row(reader, in, &at);
	}
	tsv_close(in);
}

static void read_text_of(struct reader *reader, struct input *in)
{
	const struct profile_options *options = reader->options;

	reader->in = in;
	reader->style = options->keep_folded_names ? (struct name_style){ 0 } : options->style;
	if (has_header(in))
		read_rows(reader, in);
	else
		read_folded(reader, in);
}

static struct reader start_run(struct profile *profile, const struct profile_options *options)
{
	return (struct reader){ profile, options, profile->stacks.len,
				.events.wish = options->event };
}

static void end_run(struct reader *reader)
{
	struct profile *profile = reader->profile;

	reader->run.event = profile_name(
		profile, profile_add_name(profile, event_filter_taken(&reader->events)));
	event_filter_finish(&reader->events, profile->runs.len == 0);
	ARRAY_PUSH(profile->runs, reader->run);
	digests_free(&reader->by_fields);
	digests_free(&reader->by_calls);
	free(reader->is_hidden.at);
	buf_free(&reader->text);
}

void profile_read(struct profile *profile, struct cli_words paths,
		  const struct profile_options *options)
{
	struct reader reader = start_run(profile, options);

	for (size_t i = 0; i < paths.len; i++) {
		struct profile_source source = profile_source_open(paths.at[i]);

		read_text_of(&reader, source.text);
		profile_source_close(&source);
	}
	reader.events.source = paths.len == 1 && strcmp(paths.at[0], "-") != 0 ? paths.at[0] : NULL;
	end_run(&reader);
}

void profile_read_input(struct profile *profile, struct input *in,
			const struct profile_options *options)
{
	struct reader reader = start_run(profile, options);

	read_text_of(&reader, in);
	end_run(&reader);
}
