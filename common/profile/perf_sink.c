/* Most samples have the same text as an earlier one, so each thread names only those new to it. */
#include "common/profile/builder.h"

#include "common/profile/perf_text.h"

/* A thread that knows this many kinds forgets them, so that memory follows the named stacks. */
enum { MAX_KINDS = 1 << 17 };

/* Samples that differ only in what is not summed by, such as their time. */
struct kind {
	size_t place;    /* of its stack; NOT_FOUND until that is known */
	uint32_t fields; /* the place of its own, until the next commit */
	uint32_t event : 31, is_waiting : 1;
};

struct weighed {
	uint64_t period;
	uint32_t kind;
	bool has_period;
};

struct receiver {
	struct builder *builder;
	bool needs[FIELDS], has_owners;
	struct digests digests; /* to a place in `kinds` */
	ARRAY(struct kind) kinds;
	struct intern events;
	ARRAY(struct weighed) samples; /* since the last commit, as are the next two */
	ARRAY(size_t) field_ends;
	struct buf fields;
};

static void *start(void *builder, struct output *out)
{
	struct receiver *receiver = allocate(1, sizeof *receiver);

	(void)out;
	receiver->builder = builder;
	for (size_t i = 0; i < FIELDS; i++)
		receiver->needs[i] = is_field_needed(receiver->builder->options, i);
	receiver->has_owners = receiver->builder->options->per != PER_NONE;
	ARRAY_PUSH(receiver->field_ends, 0);
	return receiver;
}

/* Returns whether later samples with the same text can be taken for this kind. */
static bool add_kind(struct receiver *receiver, const struct perf_sample *sample)
{
	const struct view *cells = sample->cells;
	struct perf_frames frames = perf_sample_frames(sample);
	struct view fields[FIELDS] = { cells[PERF_PID], cells[PERF_TID], cells[PERF_COMM],
				       frames.stack,    frames.modules,  frames.detail };
	struct kind kind = { NOT_FOUND, (uint32_t)receiver->field_ends.len - 1,
			     intern_add(&receiver->events, cells[PERF_EVENT]) & INT32_MAX,
			     seems_waiting(cells[PERF_COMM], VIEW("")) };

	for (size_t i = 0; i < FIELDS; i++) {
		if (receiver->needs[i])
			buf_add(&receiver->fields, fields[i]);
		ARRAY_PUSH(receiver->field_ends, receiver->fields.len);
	}
	ARRAY_PUSH(receiver->kinds, kind);
	return !frames.changed_hints;
}

static void add(void *context, const struct perf_sample *sample)
{
	struct receiver *receiver = context;
	const struct view *cells = sample->cells;
	bool is_comm_telling = receiver->has_owners || is_java(cells[PERF_COMM]) ||
			       seems_waiting(cells[PERF_COMM], VIEW(""));
	struct view sources[PERF_SOURCES + 4] = {
		[PERF_SOURCES] = is_comm_telling ? cells[PERF_COMM] : VIEW(""),
		cells[PERF_EVENT],
		receiver->needs[FIELD_PID] ? cells[PERF_PID] : VIEW(""),
		receiver->needs[FIELD_TID] ? cells[PERF_TID] : VIEW(""),
	};
	struct weighed weighed = { .period = 1, .has_period = cells[PERF_PERIOD].len > 0 };

	perf_sample_sources(sample, sources);

	uint32_t *known = digests_find(&receiver->digests, digest_of(sources, LENGTH_OF(sources)));

	weighed.kind = *known == NO_KEY ? (uint32_t)receiver->kinds.len : *known;
	if (*known == NO_KEY && add_kind(receiver, sample))
		*known = weighed.kind;
	if (weighed.has_period && !parse_uint(cells[PERF_PERIOD], &weighed.period))
		die("%s: the period %.*s is too large", receiver->builder->in->name,
		    VIEW_ARGS(cells[PERF_PERIOD]));
	ARRAY_PUSH(receiver->samples, weighed);
}

static size_t find_stack(const struct receiver *receiver, const struct kind *kind)
{
	const size_t *ends = receiver->field_ends.at + kind->fields;
	struct view fields[FIELDS];

	for (size_t i = 0; i < FIELDS; i++)
		fields[i] =
			view_after(view_first(buf_view(&receiver->fields), ends[i + 1]), ends[i]);
	return builder_find(receiver->builder, fields);
}

static void forget_kinds(struct receiver *receiver)
{
	digests_free(&receiver->digests);
	receiver->kinds.len = 0;
}

static void commit(void *context)
{
	struct receiver *receiver = context;
	struct builder *builder = receiver->builder;
	bool has_weightless = false;

	/* In a loop of their own, the cache misses overlap. */
	for (size_t i = 0; i < receiver->samples.len; i++) {
		size_t place = receiver->kinds.at[receiver->samples.at[i].kind].place;

		if (place < builder->profile->stacks.len)
			__builtin_prefetch(&builder->profile->stacks.at[place]);
	}
	FOR_EACH (sample, receiver->samples) {
		struct kind *kind = &receiver->kinds.at[sample->kind];
		struct number weight = number_of_integer(sample->period);

		if (!builder_wants(builder, intern_key(&receiver->events, kind->event),
				   kind->is_waiting))
			continue;
		if (!builder_weighs(builder, &weight,
				    sample->has_period ? event_filter_unit(&builder->events)
						       : UNIT_NONE)) {
			has_weightless |=
				kind->place == NOT_FOUND; /* its fields are needed again */
			continue;
		}
		if (kind->place == NOT_FOUND)
			kind->place = find_stack(receiver, kind);
		builder_add(builder, kind->place, weight);
	}
	receiver->samples.len = receiver->fields.len = 0;
	receiver->field_ends.len = 1;
	if (has_weightless || receiver->kinds.len > MAX_KINDS)
		forget_kinds(receiver);
}

static void stop(void *context)
{
	struct receiver *receiver = context;

	digests_free(&receiver->digests);
	intern_free(&receiver->events);
	buf_free(&receiver->fields);
	free(receiver->kinds.at);
	free(receiver->samples.at);
	free(receiver->field_ends.at);
	free(receiver);
}

void add_perf_text(struct builder *builder, struct input *in)
{
	if (read_perf_text(in,
			   &(struct script_options){ .style.source_lines =
							     builder->options->keep_origins },
			   (struct sample_sink){ builder, start, add, commit, stop }) == 0)
		die("%s: no samples", in->name);
}
