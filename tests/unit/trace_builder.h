/*
 * Builds small traces and converts them. Bytes are spelled as blank-separated words:
 *
 *   1:N 2:N 3:N 4:N 8:N   an integer of that many bytes      v:N      a varuint
 *   t:TEXT                the bytes of TEXT                  s:TEXT   likewise, after their length
 *   w:TEXT                ASCII as UTF-16, then a zero       z:N      N zeros
 *   (2 ... )  (4 ... )    what is inside, after its size in that many bytes
 *
 * Every trace starts at tick 0 with 1000 ticks a second, in process 7.
 */
#pragma once

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cmd/nettrace-to-tsv/convert.h"
#include "common/base/arena.h"
#include "common/io/output.h"
#include "tests/unit/unit.h"

#define RUNTIME "Microsoft-Windows-DotNETRuntime"
#define START_TIME "2:2025 2:2 2:1 2:3 2:4 2:5 2:6 2:7"

enum { END, TRACE, EVENTS, METADATA, SEQUENCE_POINT, STACKS, THREADS, REMOVED_THREADS, LABELS };

static struct buf trace;
static int version;

static inline void add_integer(uint64_t value, size_t size)
{
	buf_add(&trace, (struct view){ (const char *)&value, size });
}

static inline void add_varuint(uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		add_integer(value | 0x80, 1);
	add_integer(value, 1);
}

static inline void set_size(size_t place, size_t width, size_t start)
{
	uint64_t size = trace.len - start;

	memcpy(trace.at + place, &size, width);
}

static inline void add_word(char kind, struct view text)
{
	uint64_t number = strtoull(text.at, NULL, 0);

	if (kind == 's')
		add_varuint(text.len);
	if (kind == 's' || kind == 't')
		buf_add(&trace, text);
	else if (kind == 'v')
		add_varuint(number);
	else if (kind == 'z')
		while (number-- > 0)
			add_integer(0, 1);
	else if (kind == 'w')
		for (size_t i = 0; i <= text.len; i++)
			add_integer(i < text.len ? (uint8_t)text.at[i] : 0, 2);
	else
		add_integer(number, (size_t)(kind - '0'));
}

static inline void add_words(struct view *rest)
{
	for (struct view word; (word = view_word(rest)).len > 0 && word.at[0] != ')';) {
		if (word.at[0] != '(') {
			add_word(word.at[0], view_after(word, 2));
			continue;
		}

		size_t width = (size_t)(word.at[1] - '0'), place = trace.len;

		add_integer(0, width);
		add_words(rest);
		set_size(place, width, place + width);
	}
}

/* The words, formatted as by printf. They last as long as the program. */
static inline PRINTF_LIKE(1) const char *words(const char *format, ...)
{
	static struct arena results;
	char result[4096];
	va_list arguments;

	va_start(arguments, format);
	assert_in_range(vsnprintf(result, sizeof result, format, arguments), 0, sizeof result - 1);
	va_end(arguments);
	return arena_copy(&results, view_of(result)).at;
}

static inline void add(const char *spelling)
{
	struct view rest = view_of(spelling);

	add_words(&rest);
}

static inline size_t size_of(const char *spelling)
{
	size_t start = trace.len;

	add(spelling);

	size_t size = trace.len - start;

	trace.len = start;
	return size;
}

static inline void add_object_type(const char *name, int object_version)
{
	int begin = version == 3 ? 4 : 5;

	add(words("1:%d 1:%d 1:1 4:%d 4:%d (4 t:%s ) 1:6", begin, begin, object_version,
		  object_version, name));
}

static inline void add_object(const char *name, const char *body)
{
	add_object_type(name, 2);

	size_t place = trace.len;

	add(words("4:0 z:%zu", -place % 4));

	size_t start = trace.len;

	add(body);
	set_size(place, 4, start);
	add("1:6");
}

static inline void add_block(int type, const char *body)
{
	static const char *const names[256] = { [EVENTS] = "EventBlock",
						[METADATA] = "MetadataBlock",
						[SEQUENCE_POINT] = "SPBlock",
						[STACKS] = "StackBlock" };
	size_t place = trace.len;

	if (version < 6) {
		add_object(names[type] ? names[type] : "", body);
		return;
	}
	add_integer((uint64_t)type << 24, 4);
	add(body);
	set_size(place, 3, place + 4);
}

/* A trace of version 6 gets thread 1, whose id is 1 too. */
static inline void start_trace(int trace_version, int pointer_size)
{
	trace.len = 0;
	version = trace_version;
	if (version >= 6) {
		add(words("t:Nettrace 4:0 4:%d 4:9", version));
		add_block(TRACE,
			  words(START_TIME " 8:0 8:1000 4:%d 4:1 s:ProcessId s:7", pointer_size));
		add_block(THREADS, "(2 v:1 1:3 v:1 )");
		return;
	}
	add(words("%s (4 t:!FastSerialization.1 )", version > 3 ? "t:Nettrace" : ""));
	add_object_type("Trace", version);
	add(words(START_TIME " 8:0 8:1000 4:%d 4:7 4:2 4:1000000 1:6", pointer_size));
}

static inline void end_trace(void)
{
	add(version >= 6 ? "4:0" : "1:1");
}

/* The header of a block of events whose own headers are compressed. */
#define COMPRESSED "2:20 2:1 z:16 "

/* Defines metadata 1. */
static inline void define_event(const char *provider, int id, int event_version, const char *fields)
{
	if (version >= 6) {
		add_block(METADATA, words("2:0 (2 v:1 s:%s v:%d s:E %s (2 1:9 1:%d ) )", provider,
					  id, fields, event_version));
		return;
	}

	const char *payload =
		words("4:1 w:%s 4:%d w:E 8:0 4:%d 4:4 %s", provider, id, event_version, fields);

	add_block(METADATA, words(COMPRESSED "1:0x80 v:0 v:%zu %s", size_of(payload), payload));
}

struct test_event {
	int thread, sequence, time_ms, stack, labels;
	bool is_oldest;
	const char *payload;
};

/* An event of metadata 1, in a block of its own. */
static inline void add_event(struct test_event event)
{
	add_block(EVENTS,
		  words(COMPRESSED "1:%d v:1 v:%u v:%d v:0 v:%d v:%d v:%lu %s v:%zu %s",
			0x9F | event.is_oldest << 6, (unsigned)event.sequence - 1, event.thread,
			event.thread, event.stack, (unsigned long)event.time_ms,
			version >= 6 ? words("v:%d", event.labels) : "z:16", size_of(event.payload),
			event.payload ? event.payload : ""));
}

static struct buf rows;

struct job {
	struct input *in;
	struct settings settings;
};

static inline void run_job(void *context)
{
	struct job *job = context;

	convert(job->in, &job->settings);
}

/* Fills `rows` from the first `size` bytes, and returns the message if that fails, or "". */
static inline const char *convert_bytes(size_t size, struct settings settings)
{
	struct job job = { input_from_memory(view_first(buf_view(&trace), size), "t"), settings };

	standard_output = (struct output){ .fd = memfd_create("rows", 0), .name = "rows" };

	const char *failure = attempt(run_job, &job);

	output_flush(&standard_output);

	size_t written = (size_t)lseek(standard_output.fd, 0, SEEK_CUR);

	rows.len = 0;
	assert_int_equal(pread(standard_output.fd, buf_room(&rows, written), written, 0), written);
	rows.len = written;
	output_close(&standard_output);
	input_close(job.in);
	return failure ? failure : "";
}

static inline const char *convert_trace(void)
{
	return convert_bytes(SIZE_MAX, default_settings());
}

enum {
	TIME,
	PID,
	TID,
	CPU,
	PROVIDER,
	EVENT,
	ID,
	VERSION,
	PAYLOAD,
	STACK,
	ACTIVITY = STACK,
	OPCODE
};

/* One column of the rows, joined by blanks, without the header, TraceStart and TraceEnd. */
static inline const char *column(int wanted)
{
	static struct buf joined;
	struct view rest = buf_view(&rows), line, cell = { 0 };

	joined.len = 0;
	view_split(&rest, '\n', &line);
	while (view_split(&rest, '\n', &line) && line.len > 0) {
		if (view_find(line, "\tperfpipe\tTrace"))
			continue;
		for (int i = 0; i <= wanted; i++)
			assert_true(view_split(&line, '\t', &cell));
		buf_separate(&joined, " ");
		buf_add(&joined, cell);
	}
	return buf_str(&joined);
}

static inline void assert_contains(const char *text, const char *part)
{
	if (!strstr(text, part))
		fail_msg("\"%s\" lacks \"%s\"", text, part);
}
