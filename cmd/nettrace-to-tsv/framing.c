#include "cmd/nettrace-to-tsv/framing.h"

#include <inttypes.h>

#include "cmd/nettrace-to-tsv/values.h"
#include "common/base/number.h"
#include "common/base/text.h"

#define NETTRACE_MAGIC "Nettrace"
#define SERIALIZER_MAGIC "\x14\0\0\0!FastSerialization.1"

enum { NEWEST_VERSION = 6, NEWEST_OBJECT_BLOCK = 2, NS_PER_SECOND = 1000000000 };

enum { LULL_MS = 500 }; /* five times what the runtime waits between batches */

/* Up to version 5, a trace is a list of FastSerialization objects. */
enum { TAG_NULL = 1, TAG_BEGIN = 4, TAG_BEGIN_PRIVATE = 5, TAG_END = 6 };
enum { MAX_TYPE_NAME = 256, TRACE_OBJECT_SIZE = 48 };

struct object_type {
	uint32_t version, least_reader;
	enum block_type block;
};

/*
 * Good until the next read. Never waits for more than `size` bytes, so that live input flows. After
 * damage there are none, so a caller need only check once it has read all that it wants.
 */
static struct view peek_bytes(struct trace *trace, size_t size)
{
	return is_damaged(trace) ? VIEW("") : view_first(input_peek(trace->in, size), size);
}

static struct view read_bytes(struct trace *trace, size_t size)
{
	struct view bytes = peek_bytes(trace, size);

	if (bytes.len < size)
		damaged_by_cut(trace);
	input_skip(trace->in, bytes.len);
	return bytes;
}

static uint32_t read_uint(struct trace *trace, size_t size)
{
	struct cursor from = cursor_over(read_bytes(trace, size));

	return (uint32_t)take_uint(&from, size);
}

static bool read_if(struct trace *trace, struct view magic)
{
	if (!view_equal(peek_bytes(trace, magic.len), magic))
		return false;
	input_skip(trace->in, magic.len);
	return true;
}

/* A cut block keeps what there is of it, so that its whole events are not lost. */
static void read_block_bytes(struct trace *trace, enum block_type type, size_t size)
{
	struct block *block = &trace->block;

	block->type = type;
	block->offset = input_offset(trace->in);
	block->bytes = peek_bytes(trace, size);
	block->is_cut = block->bytes.len < size;
	input_skip(trace->in, block->bytes.len);
}

static void expect_tag(struct trace *trace, uint32_t wanted)
{
	uint32_t tag = read_uint(trace, 1);

	if (tag != wanted)
		damaged_at_offset(trace, input_offset(trace->in) - 1,
				  "tag %" PRIu32 " stands where tag %" PRIu32 " belongs", tag,
				  wanted);
}

static enum block_type block_named(struct view name)
{
	static const char *const names[BLOCK_UNKNOWN] = {
		[BLOCK_TRACE] = "Trace",
		[BLOCK_EVENTS] = "EventBlock",
		[BLOCK_METADATA] = "MetadataBlock",
		[BLOCK_SEQUENCE_POINT] = "SPBlock",
		[BLOCK_STACKS] = "StackBlock",
	};

	for (enum block_type type = 0; type < BLOCK_UNKNOWN; type++)
		if (names[type] && view_is(name, names[type]))
			return type;
	return BLOCK_UNKNOWN;
}

static struct object_type read_object_type(struct trace *trace)
{
	uint32_t begin = trace->info.is_netperf ? TAG_BEGIN : TAG_BEGIN_PRIVATE;
	struct object_type type;

	expect_tag(trace, begin);
	expect_tag(trace, begin);
	expect_tag(trace, TAG_NULL);
	type.version = read_uint(trace, 4);
	type.least_reader = read_uint(trace, 4);

	uint32_t name_size = read_uint(trace, 4);

	if (name_size > MAX_TYPE_NAME)
		damaged_at_offset(trace, input_offset(trace->in) - 4,
				  "a block's name claims %" PRIu32 " bytes", name_size);
	type.block = block_named(read_bytes(trace, name_size));
	expect_tag(trace, TAG_END);
	return type;
}

/*
 * The runtime sends batches, each newer than the last, but says that one is over only by starting
 * the next. On a live trace, a silence between two blocks has to say it instead.
 */
static void await_block(struct trace *trace)
{
	if (!is_damaged(trace) && input_is_idle(trace->in, LULL_MS))
		trace->handlers.settle(trace->handlers.context, INT64_MAX);
}

static void read_object_block(struct trace *trace)
{
	expect_tag(trace, TAG_END); /* of the object before */
	await_block(trace);
	if (read_if(trace, VIEW("\1"))) {
		trace->block.type = BLOCK_END;
		return;
	}

	uint64_t offset = input_offset(trace->in);
	struct object_type type = read_object_type(trace);
	uint32_t size = read_uint(trace, 4);

	if (type.block != BLOCK_UNKNOWN && type.least_reader > NEWEST_OBJECT_BLOCK)
		damaged_at_offset(trace, offset,
				  "block version %" PRIu32 " is newer than this reader",
				  type.least_reader);
	if (size > MAX_BLOCK)
		damaged_at_offset(trace, offset,
				  "a block of %" PRIu32 " bytes is over the limit, %d MiB", size,
				  MAX_BLOCK >> 20);
	read_bytes(trace, -input_offset(trace->in) % 4);
	read_block_bytes(trace, type.block, size);
}

static void read_sized_block(struct trace *trace)
{
	uint32_t size = read_uint(trace, 3);
	uint32_t type = read_uint(trace, 1);

	read_block_bytes(trace, MIN(type, BLOCK_UNKNOWN), size);
	if (type == BLOCK_END && trace->block.is_cut)
		damaged_by_cut(trace);
}

bool read_next_block(struct trace *trace)
{
	if (trace->info.version >= 6) {
		await_block(trace);
		read_sized_block(trace);
	} else {
		read_object_block(trace);
	}
	return !is_damaged(trace) && trace->block.type != BLOCK_END;
}

/* A version that was not read whole is not to blame. */
static void refuse_version(const struct trace *trace, uint32_t version)
{
	if (!is_damaged(trace))
		die("%s: %s version %" PRIu32
		    " is not supported, only NetPerf 3 and NetTrace 4 to %d",
		    trace->in->name, trace->info.is_netperf ? "NetPerf" : "NetTrace", version,
		    NEWEST_VERSION);
}

static void read_trace_object(struct trace *trace)
{
	struct object_type type = read_object_type(trace);
	bool is_known = trace->info.is_netperf ? type.version == 3
					       : type.version >= 4 && type.least_reader <= 5;

	if (!is_known)
		refuse_version(trace, type.version);
	trace->info.version = MIN(type.version, 5);
	read_block_bytes(trace, type.block, TRACE_OBJECT_SIZE);
}

static void read_versioned_trace_block(struct trace *trace)
{
	trace->info.version = read_uint(trace, 4);
	if (trace->info.version != NEWEST_VERSION)
		refuse_version(trace, trace->info.version);
	read_bytes(trace, 4); /* the minor version, which never matters to a reader */
	read_sized_block(trace);
}

static _Noreturn void refuse_input(const struct trace *trace)
{
	struct input *in = trace->in;
	struct view rest = input_peek(in, MAX_TYPE_NAME);
	struct view line;

	if (rest.len == 0)
		die("%s: %s", in->name, in->damage ? in->damage : "the trace is empty");
	view_split(&rest, '\n', &line);
	relay_failure(in, line);
	die("%s: not a .nettrace or .netperf trace: it starts with %s", in->name,
	    quoted(view_first(line, 16)));
}

static void read_trace_block(struct trace *trace)
{
	if (!read_if(trace, VIEW(NETTRACE_MAGIC))) {
		if (!read_if(trace, VIEW(SERIALIZER_MAGIC)))
			refuse_input(trace);
		trace->info.is_netperf = true;
		read_trace_object(trace);
	} else if (read_if(trace, VIEW("\0\0\0\0"))) {
		read_versioned_trace_block(trace);
	} else if (view_equal(read_bytes(trace, sizeof SERIALIZER_MAGIC - 1),
			      VIEW(SERIALIZER_MAGIC))) {
		read_trace_object(trace);
	} else {
		damaged_at_offset(trace, strlen(NETTRACE_MAGIC),
				  "no known header follows the magic");
	}
}

static void take_properties(struct trace_info *info, struct cursor *from)
{
	info->pid = info->processors = info->sample_period_ns = ABSENT;
	for (uint32_t left = take_u32(from); left > 0 && !from->failed; left--) {
		struct view key = take_string(from);
		uint64_t value;

		if (!parse_uint(take_string(from), &value))
			continue;
		if (view_is(key, "ProcessId"))
			info->pid = value;
		else if (view_is(key, "HardwareThreadCount"))
			info->processors = value;
		else if (view_is(key, "ExpectedCPUSamplingRate"))
			info->sample_period_ns = value;
	}
}

void read_trace_header(struct trace *trace)
{
	struct trace_info *info = &trace->info;

	read_trace_block(trace);
	if (is_damaged(trace))
		return;

	const char *start = trace->block.bytes.at;
	struct cursor from = cursor_over(trace->block.bytes);

	if (trace->block.type != BLOCK_TRACE)
		damaged_at(trace, start, "the first block is not the trace block");
	if (!take_system_time(&from, &info->start_filetime))
		info->start_filetime = ABSENT;
	trace->start_ticks = take_uint(&from, 8);
	trace->ticks_per_second = take_uint(&from, 8);
	info->pointer_size = take_u32(&from);
	if (info->version >= 6) {
		take_properties(info, &from);
	} else {
		info->pid = take_u32(&from);
		info->processors = take_u32(&from);
		info->sample_period_ns = take_u32(&from);
	}
	check_record(trace, &from, start, "the trace block");
	if (info->pointer_size != 4 && info->pointer_size != 8)
		damaged_at(trace, start, "the pointer size is %u, not 4 or 8", info->pointer_size);
	if ((int64_t)trace->ticks_per_second <= 0)
		damaged_at(trace, start, "the clock rate is not positive");
	else if (NS_PER_SECOND % trace->ticks_per_second == 0)
		trace->ns_per_tick = (int64_t)(NS_PER_SECOND / trace->ticks_per_second);
}
