/*
 * speedscope's JSON, as py-spy, rbspy and dotnet-trace write it. The frames may come last, and a
 * profile's unit after its samples, so the distinct stacks are summed and delivered at the end.
 */
#include "common/profile/import.h"
#include "common/profile/json_walk.h"

/* One of the file's profiles, which is usually a thread. */
struct thread {
	char *name, *unit;
};

struct sum {
	double weight;
	uint64_t count;
};

struct speedscope {
	struct import *import;
	frame_list frames; /* by their place in the file */
	ARRAY(struct thread) threads;
	struct intern stacks; /* each is a thread's place, and then those of frames */
	ARRAY(struct sum) sums;
	frame_list stack;   /* the current one */
	frame_list samples; /* of the current thread: their stacks */
	ARRAY(double) weights;
};

static bool starts_as_speedscope(struct view start)
{
	return starts_as_json_with(start, "speedscope.app") ||
	       starts_as_json_with(start, "\"shared\"") ||
	       starts_as_json_with(start, "\"profiles\"");
}

static _Noreturn void refuse(const struct speedscope *file, const char *cause)
{
	die("%s: the speedscope profile cannot be read: %s", file->import->in->name, cause);
}

static uint32_t frame_place(const struct speedscope *file, struct json value)
{
	int64_t place = json_integer(value);

	if (!json_is_number(value) || place < 0 || place > UINT32_MAX)
		refuse(file, "a frame is not given by its number");
	if (file->stack.len > IMPORT_MAX_DEPTH)
		refuse(file, "a stack has more than 10000 frames");
	return (uint32_t)place;
}

static uint32_t current_stack(struct speedscope *file)
{
	size_t place =
		intern_add(&file->stacks, (struct view){ (const char *)file->stack.at,
							 file->stack.len * sizeof(uint32_t) });

	if (place == file->sums.len)
		ARRAY_PUSH(file->sums, (struct sum){ 0 });
	return (uint32_t)place;
}

static void read_events(struct speedscope *file, struct json_walk *walk)
{
	double before = 0;

	file->stack.len = 1;
	for (walk_into(walk, '['); walk_item(walk);) {
		struct json event = walk_take(walk);
		double at = walk_number(walk, json_member(event, "at"));
		uint32_t frame = frame_place(file, json_member(event, "frame"));

		if (file->stack.len > 1 && at < before)
			refuse(file, "its events are not in the order of time");
		if (file->stack.len > 1 && at > before) {
			uint32_t stack = current_stack(file);

			file->sums.at[stack].weight += at - before;
		}
		if (view_is(member_text(event, "type"), "O"))
			ARRAY_PUSH(file->stack, frame);
		else if (file->stack.len == 1 || file->stack.at[--file->stack.len] != frame)
			refuse(file, "an event closes a frame that is not the innermost");
		before = at;
	}
	if (file->stack.len > 1)
		refuse(file, "a frame is never closed");
}

static void read_samples(struct speedscope *file, struct json_walk *walk)
{
	for (walk_into(walk, '['); walk_item(walk);) {
		struct json item = walk_take(walk);

		if (MAX(file->samples.len, file->weights.len) > IMPORT_MAX_SAMPLES)
			refuse(file, "a thread has more than 20000000 samples");
		if (walk_is_at(walk, "weights")) {
			ARRAY_PUSH(file->weights, walk_number(walk, item));
			continue;
		}
		file->stack.len = 1;
		FOR_ITEMS (frame, item)
			ARRAY_PUSH(file->stack, frame_place(file, frame));
		ARRAY_PUSH(file->samples, current_stack(file));
	}
}

static void read_thread(struct speedscope *file, struct json_walk *walk)
{
	struct thread thread = { 0 };

	file->stack.len = file->samples.len = file->weights.len = 0;
	ARRAY_PUSH(file->stack, (uint32_t)file->threads.len);
	for (walk_into(walk, '{'); walk_member(walk);) {
		char **text = walk_is_at(walk, "name") ? &thread.name : &thread.unit;

		if (walk_is_at(walk, "events"))
			read_events(file, walk);
		else if (walk_is_at(walk, "samples") || walk_is_at(walk, "weights"))
			read_samples(file, walk);
		else if ((walk_is_at(walk, "name") || walk_is_at(walk, "unit")) && !*text)
			*text = view_dup(json_text(walk_take(walk)));
		else
			walk_take(walk);
	}
	ARRAY_PUSH(file->threads, thread);
	if (file->samples.len != file->weights.len)
		refuse(file, "samples and weights differ in length");
	for (size_t i = 0; i < file->samples.len; i++) {
		if (file->weights.at[i] < 0)
			refuse(file, "a weight is negative");
		file->sums.at[file->samples.at[i]].weight += file->weights.at[i];
		file->sums.at[file->samples.at[i]].count++;
	}
}

static void read_frames(struct speedscope *file, struct json_walk *walk)
{
	for (walk_into(walk, '['); walk_item(walk);) {
		struct json item = walk_take(walk);
		struct frame frame = { member_text(item, "name"), .file = member_text(item, "file"),
				       .line = (uint64_t)MAX(
					       json_integer(json_member(item, "line")), 0) };

		ARRAY_PUSH(file->frames, import_frame(file->import, frame));
	}
}

static void read_members(struct json_walk *walk, void *file)
{
	while (walk_member(walk)) {
		if (walk_is_at(walk, "profiles")) {
			for (walk_into(walk, '['); walk_item(walk);)
				read_thread(file, walk);
		} else if (walk_is_at(walk, "shared")) {
			for (walk_into(walk, '{'); walk_member(walk);)
				walk_is_at(walk, "frames") ? read_frames(file, walk)
							   : (void)walk_take(walk);
		} else {
			walk_take(walk);
		}
	}
}

static void deliver_stack(struct speedscope *file, struct view places, struct sum sum)
{
	uint32_t place;

	memcpy(&place, places.at, sizeof place);

	struct thread thread = file->threads.at[place];
	struct imported_sample sample = { .comm = view_of(thread.name), .count = sum.count };

	file->import->stack.len = 0;
	while ((places = view_after(places, sizeof place)).len > 0) {
		memcpy(&place, places.at, sizeof place);
		if (place >= file->frames.len)
			refuse(file, "it refers to a frame that it does not have");
		import_push(file->import, file->frames.at[place]);
	}
	import_weigh(&sample, number_of_real(sum.weight), view_of(thread.unit));
	sample.event = sample.unit == UNIT_BYTES ? VIEW("alloc_space") : VIEW("cpu");
	import_deliver(file->import, &sample);
}

static void read_speedscope(struct import *import)
{
	struct speedscope file = { .import = import };

	walk_json(import->in, read_members, &file);
	for (size_t i = 0; i < file.sums.len; i++)
		deliver_stack(&file, intern_key(&file.stacks, i), file.sums.at[i]);
	for (size_t i = 0; i < file.threads.len; i++) {
		free(file.threads.at[i].name);
		free(file.threads.at[i].unit);
	}
	free(file.frames.at);
	free(file.threads.at);
	intern_free(&file.stacks);
	free(file.sums.at);
	free(file.stack.at);
	free(file.samples.at);
	free(file.weights.at);
}

const struct profile_format speedscope_format = { starts_as_speedscope, read_speedscope };
