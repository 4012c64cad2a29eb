/* Builds one run of a profile from samples, whatever their format. */
#pragma once

#include "common/io/input.h"
#include "common/profile/digests.h"
#include "common/profile/options.h"
#include "common/profile/profile.h"

/* What a stack is made from. Any may be empty. */
enum {
	FIELD_PID,
	FIELD_TID,
	FIELD_COMM,
	FIELD_STACK,
	FIELD_MODULES,
	FIELD_DETAIL,
	FIELD_SOURCES,
	FIELDS
};

/* Numbers in the profile's `names` and `origin_texts`. */
struct call {
	uint32_t name, origin;
};

typedef ARRAY(struct call) call_list;

/* The calls that frames stand for: tidying and hiding can make that none, or several. */
struct named_frames {
	call_list calls;
	ARRAY(size_t) ends; /* of each frame's */
};

struct builder {
	struct profile *profile;
	const struct profile_options *options;
	const struct input *in;  /* for messages */
	struct name_style style; /* for that input */
	struct event_filter events;

	/* The rest is private. */
	size_t first_stack;
	struct run run;
	struct digests by_fields, by_frames, by_calls; /* to a place in `stacks` */
	ARRAY(bool) is_hidden;                         /* by name */
	call_list calls;                               /* of the stack that is being added */
	size_t latest;        /* the place of the stack last added to, from 1 */
	struct intern frames; /* to a place in `named` */
	struct named_frames named;
	struct buf text, origin;
};

struct builder builder_start(struct profile *profile, const struct profile_options *options);

/* Adds the run to the profile, and frees the rest. */
void builder_finish(struct builder *builder);

/* Whether the options need that field. The others must be left empty. */
bool is_field_needed(const struct profile_options *options, size_t field);

static inline bool is_java(struct view comm)
{
	return view_starts_with(comm, "java");
}

/* Without a `state`, a sample has other signs of waiting: perf's idle task, and .NET's native code.
 */
static inline bool seems_waiting(struct view comm, struct view detail)
{
	return view_is(comm, "swapper") || view_is(detail, "external");
}

/* Whether a sample is wanted. Once an event is no longer, the places of its stacks are void. */
bool builder_wants(struct builder *builder, struct view event, bool is_waiting);

/* Settles a sample's weight, before builder_find. False if the sample is to be left out.
 * Where samples are counted, it stands for one, unless it is weighed in UNIT_SAMPLES.
 */
bool builder_weighs(struct builder *builder, struct number *weight, enum unit unit);

/* The place of the stack with these fields, which is added if it is new. */
size_t builder_find(struct builder *builder, const struct view fields[FIELDS]);

/* Names the next frame. They count from 0. */
void named_frames_add(struct named_frames *named, struct builder *builder,
		      struct frame_cells frame);

static inline void named_frames_copy(const struct named_frames *named, size_t frame, call_list *to)
{
	for (size_t i = frame > 0 ? named->ends.at[frame - 1] : 0; i < named->ends.at[frame]; i++)
		ARRAY_PUSH(*to, named->calls.at[i]);
}

static inline void named_frames_free(struct named_frames *named)
{
	free(named->calls.at);
	free(named->ends.at);
}

/* As builder_find, for frames that have been named. */
size_t builder_find_calls(struct builder *builder, const struct view fields[FIELDS],
			  const call_list *calls);

#define NO_COUNTS "the profile does not count its samples; leave out --weight count"

/* Adds a file that is_importable. */
void add_imported(struct builder *builder, struct input *in);

/* Adds the text of `perf script`. Dies if it is bad, or has no samples. */
void add_perf_text(struct builder *builder, struct input *in);

static inline void builder_add(struct builder *builder, size_t place, struct number weight)
{
	struct number *sum = &builder->profile->stacks.at[place].weight;

	*sum = number_add(*sum, weight);
	builder->run.total += weight.real;
	if (weight.real < builder->run.lightest || builder->run.lightest == 0)
		builder->run.lightest = weight.real;
	builder->latest = place + 1;
}
