/* V8's .cpuprofile and .heapprofile: Profile and SamplingHeapProfile of the DevTools protocol. */
#include <math.h>

#include "common/profile/import.h"
#include "common/profile/json_walk.h"
#include "common/stats/quantile.h"

#define NO_NODE UINT32_MAX

enum { PERIOD_PERCENTILE = 15 };

struct node {
	uint32_t frame, parent;
	int64_t hits;
	bool is_declared;
};

struct v8 {
	struct import *import;
	struct intern ids; /* to a place in `nodes` */
	ARRAY(struct node) nodes;
	frame_list samples;   /* their nodes */
	ARRAY(double) deltas; /* microseconds since the sample before */
	double start, end;
	struct buf path, name;
};

static bool starts_as_v8(struct view start)
{
	return starts_as_json_with(start, "\"callFrame\"");
}

static _Noreturn void refuse(const struct v8 *v8, const char *cause)
{
	die("%s: the V8 profile is damaged: %s", v8->import->in->name, cause);
}

static struct view path_of(struct buf *path, struct view url)
{
	if (!view_take(&url, "file://"))
		return url;
	path->len = 0;
	for (size_t i = 0; i < url.len; i++) {
		uint64_t byte = (unsigned char)url.at[i];

		if (byte == '%' && i + 2 < url.len &&
		    parse_hex((struct view){ url.at + i + 1, 2 }, &byte))
			i += 2;
		buf_add_char(path, (char)byte);
	}
	return buf_view(path);
}

/* The line is that of the most ticks, or else the function's first. Only the latter counts from 0.
 */
static uint32_t frame_of(struct v8 *v8, struct json node)
{
	struct json call = json_member(node, "callFrame");
	struct view path = path_of(&v8->path, member_text(call, "url"));
	struct frame frame = { member_text(call, "functionName"), path, path,
			       (uint64_t)MAX(json_integer(json_member(call, "lineNumber")), -1) +
				       1 };
	int64_t most = 0;

	if (!call.value)
		refuse(v8, "a node has no callFrame");
	if (frame.name.len == 0) {
		v8->name.len = 0;
		buf_add_str(&v8->name, "<anonymous>");
		buf_separate(&v8->name, path.len > 0 ? " " : "");
		buf_add(&v8->name, file_name(path));
		frame.name = buf_view(&v8->name);
	}
	FOR_ITEMS (position, json_member(node, "positionTicks")) {
		if (json_integer(json_member(position, "ticks")) > most &&
		    json_integer(json_member(position, "line")) > 0) {
			most = json_integer(json_member(position, "ticks"));
			frame.line = (uint64_t)json_integer(json_member(position, "line"));
		}
	}
	return import_frame(v8->import, frame);
}

static uint32_t node_of(struct v8 *v8, int64_t id)
{
	size_t place = intern_add(&v8->ids, KEY_OF(id));

	if (place == v8->nodes.len)
		ARRAY_PUSH(v8->nodes, (struct node){ .parent = NO_NODE });
	return (uint32_t)place;
}

static void add_node(struct v8 *v8, struct json node)
{
	uint32_t place = node_of(v8, json_integer(json_member(node, "id")));

	if (v8->nodes.at[place].is_declared)
		refuse(v8, "two nodes have one id");
	v8->nodes.at[place].is_declared = true;
	v8->nodes.at[place].frame = frame_of(v8, node);
	v8->nodes.at[place].hits = json_integer(json_member(node, "hitCount"));
	FOR_ITEMS (item, json_member(node, "children")) {
		uint32_t child = node_of(v8, json_integer(item));

		v8->nodes.at[child].parent = place;
	}
	if (json_has(node, "parent")) {
		uint32_t parent = node_of(v8, json_integer(json_member(node, "parent")));

		v8->nodes.at[place].parent = parent;
	}
}

static bool is_named(const struct v8 *v8, uint32_t frame, const char *name)
{
	return view_is(import_frame_cells(v8->import, frame).name, name);
}

/* The JSON's own limit on nesting bounds the recursion. */
// NOLINTNEXTLINE(misc-no-recursion)
static void deliver_allocations(struct v8 *v8, const struct json_walk *walk, struct json node)
{
	struct imported_sample sample = { .event = VIEW("alloc_space") };
	size_t depth = v8->import->stack.len;
	uint32_t frame = frame_of(v8, node);

	if (!is_named(v8, frame, "(root)"))
		import_push(v8->import, frame);
	import_weigh(&sample, number_of_real(walk_number(walk, json_member(node, "selfSize"))),
		     VIEW("bytes"));
	if (sample.period.real != 0)
		import_deliver(v8->import, &sample);
	FOR_ITEMS (item, json_member(node, "children"))
		deliver_allocations(v8, walk, item);
	v8->import->stack.len = depth;
}

static void read_list(struct v8 *v8, struct json_walk *walk)
{
	for (walk_into(walk, '['); walk_item(walk);) {
		struct json item = walk_take(walk);

		if (walk_is_at(walk, "nodes"))
			add_node(v8, item);
		else if (walk_is_at(walk, "timeDeltas"))
			ARRAY_PUSH(v8->deltas, walk_number(walk, item));
		else if (!json_has(item, "size")) /* a heap's tree has these too */
			ARRAY_PUSH(v8->samples, node_of(v8, json_integer(item)));
		if (MAX(v8->samples.len, v8->deltas.len) > IMPORT_MAX_SAMPLES)
			die("%s: the profile has more than %d samples", walk->in->name,
			    IMPORT_MAX_SAMPLES);
	}
}

static void read_members(struct json_walk *walk, void *context)
{
	struct v8 *v8 = context;

	while (walk_member(walk)) {
		if (view_is_one_of(buf_view(&walk->key), "nodes samples timeDeltas"))
			read_list(v8, walk);
		else if (walk_is_at(walk, "head"))
			deliver_allocations(v8, walk, walk_take(walk));
		else if (walk_is_at(walk, "startTime"))
			v8->start = walk_number(walk, walk_take(walk));
		else if (walk_is_at(walk, "endTime"))
			v8->end = walk_number(walk, walk_take(walk));
		else
			walk_take(walk);
	}
}

static void deliver_node(struct v8 *v8, uint32_t leaf, struct imported_sample sample, double lasted)
{
	v8->import->stack.len = 0;
	for (uint32_t place = leaf; place != NO_NODE; place = v8->nodes.at[place].parent) {
		if (!v8->nodes.at[place].is_declared)
			refuse(v8, "it refers to a node that it does not have");
		import_push(v8->import, v8->nodes.at[place].frame);
	}
	v8->import->stack.len -=
		is_named(v8, v8->import->stack.at[v8->import->stack.len - 1], "(root)");
	import_reverse(v8->import);
	sample.event = VIEW("cpu");
	sample.is_waiting = is_named(v8, v8->nodes.at[leaf].frame, "(idle)");
	import_weigh(&sample, number_of_real(lasted), VIEW("us"));
	import_deliver(v8->import, &sample);
}

/*
 * A long gap means that the process had to wait for a processor, so every sample weighs the
 * sampler's period. That is not the very shortest gap, since V8 adds a few samples between.
 */
static double period_of(const struct v8 *v8)
{
	double *gaps = allocate(v8->deltas.len, sizeof *gaps);

	memcpy(gaps, v8->deltas.at, v8->deltas.len * sizeof *gaps);

	double period = round(percentile(gaps, v8->deltas.len, PERIOD_PERCENTILE));

	free(gaps);
	return MAX(period, 1);
}

static void deliver_samples(struct v8 *v8)
{
	double time = v8->start, period = period_of(v8);
	struct imported_sample sample = { .count = 1 };
	char text[NUMBER_ROOM];

	for (size_t i = 0; i < v8->samples.len; i++) {
		time += v8->deltas.at[i];
		sample.time_s = view_between(text, format_fixed(text, time / 1e6, 6));
		deliver_node(v8, v8->samples.at[i], sample, period);
	}
}

/* The list of samples is optional. Without it, the hits share the time. */
static void deliver_hits(struct v8 *v8)
{
	double hits = 0;

	for (size_t i = 0; i < v8->nodes.len; i++)
		hits += (double)MAX(v8->nodes.at[i].hits, 0);
	for (uint32_t i = 0; i < v8->nodes.len; i++)
		if (v8->nodes.at[i].hits > 0)
			deliver_node(
				v8, i,
				(struct imported_sample){ .count = (uint64_t)v8->nodes.at[i].hits },
				(v8->end - v8->start) * (double)v8->nodes.at[i].hits / hits);
}

static void read_v8(struct import *import)
{
	struct v8 v8 = { .import = import };

	walk_json(import->in, read_members, &v8);
	if (v8.samples.len != v8.deltas.len)
		refuse(&v8, "samples and timeDeltas differ in length");
	if (v8.samples.len > 0)
		deliver_samples(&v8);
	else
		deliver_hits(&v8);
	intern_free(&v8.ids);
	free(v8.nodes.at);
	free(v8.samples.at);
	free(v8.deltas.at);
	buf_free(&v8.path);
	buf_free(&v8.name);
}

const struct profile_format v8_format = { starts_as_v8, read_v8 };
