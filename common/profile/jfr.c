/* Java Flight Recorder's files, through `jfr print --json`, whose output is also read as it is. */
#include <errno.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/io/folder.h"
#include "common/pipe/spool.h"
#include "common/proc/process.h"
#include "common/profile/import.h"
#include "common/profile/json_walk.h"

enum { MAX_GAP_MS = 1000, DEFAULT_PERIOD_MS = 20, NS_PER_MS = 1000000, MAX_MESSAGE = 400 };

enum kind { CPU, ALLOCATION, TLAB_ALLOCATION, WAIT, KINDS };

/* `weight` and `detail` name fields. */
static const struct event_type {
	const char *name;
	enum kind kind;
	const char *weight, *detail;
} types[] = {
	{ "jdk.ExecutionSample", CPU, "", "" },
	{ "jdk.ObjectAllocationSample", ALLOCATION, "weight", "objectClass" },
	{ "jdk.ObjectAllocationInNewTLAB", TLAB_ALLOCATION, "tlabSize", "objectClass" },
	{ "jdk.ObjectAllocationOutsideTLAB", TLAB_ALLOCATION, "allocationSize", "objectClass" },
	{ "jdk.JavaMonitorEnter", WAIT, "duration", "monitorClass" },
	{ "jdk.JavaMonitorWait", WAIT, "duration", "monitorClass" },
	{ "jdk.ThreadPark", WAIT, "duration", "parkedClass" },
	{ "jdk.ThreadSleep", WAIT, "duration", "" },
	{ "jdk.SocketRead", WAIT, "duration", "" },
	{ "jdk.SocketWrite", WAIT, "duration", "" },
	{ "jdk.FileRead", WAIT, "duration", "" },
	{ "jdk.FileWrite", WAIT, "duration", "" },
	{ "jdk.FileForce", WAIT, "duration", "" },
};

/* The samples wait in spools, since their period is known only at the end, and CPU is to come
 * first. */
struct jfr {
	struct import *import;
	struct spool spools[KINDS];
	struct intern threads;
	ARRAY(double) last_sampled;    /* by thread, in seconds */
	uint64_t gaps[MAX_GAP_MS + 1]; /* between a thread's samples, by their length */
	struct buf name, file;
};

static bool starts_as_jfr(struct view start)
{
	return view_equal(view_first(start, 4), VIEW("FLR\0"));
}

static bool starts_as_jfr_json(struct view start)
{
	return starts_as_json_with(view_first(start, 32), "\"recording\"");
}

static void add_class(struct buf *to, struct json class)
{
	for (const char *at = member_text(class, "name").at; *at; at++)
		buf_add_char(to, (char)(*at == '/' ? '.' : *at));
}

/* The recording names no file, but javac wants it named after the outermost class. */
static uint32_t frame_of(struct jfr *jfr, struct json frame)
{
	struct json method = json_member(frame, "method"), class = json_member(method, "type");
	const char *path = member_text(class, "name").at;

	jfr->name.len = jfr->file.len = 0;
	add_class(&jfr->name, class);
	buf_add(buf_separate(&jfr->name, "."), member_text(method, "name"));
	buf_add(&jfr->file, (struct view){ path, strcspn(path, "$") });
	buf_separate(&jfr->file, ".java");
	return import_frame(
		jfr->import,
		(struct frame){
			buf_view(&jfr->name),
			member_text(json_member(json_member(class, "package"), "module"), "name"),
			buf_view(&jfr->file),
			(uint64_t)MAX(json_integer(json_member(frame, "lineNumber")), 0) });
}

/* Since 1970, from ISO 8601. The JVM is told to print it in UTC. */
static double seconds_of(struct view time)
{
	struct tm parts = { 0 };
	const char *rest = strptime(time.at, "%Y-%m-%dT%H:%M", &parts);
	double seconds = 0;

	if (rest && *rest == ':')
		parse_real((struct view){ rest + 1, strspn(rest + 1, "0123456789.") }, &seconds);
	return rest ? (double)timegm(&parts) + seconds : 0;
}

/* From Java's text of a Duration, such as PT1M0.25S. */
static double nanoseconds_of(const struct jfr *jfr, struct view duration)
{
	struct view rest = duration;
	double sum = 0, part;

	for (bool is_valid = view_take(&rest, "PT"); rest.len > 0 || !is_valid;) {
		size_t len = strcspn(rest.at, "HMS");

		if (!is_valid || len == rest.len || !parse_real(view_first(rest, len), &part))
			die("%s: %s is not a duration", jfr->import->in->name, quoted(duration));
		sum += part * (rest.at[len] == 'H' ? 3600e9 : rest.at[len] == 'M' ? 60e9 : 1e9);
		rest = view_after(rest, len + 1);
	}
	return sum;
}

static void note_gap(struct jfr *jfr, int64_t tid, double time)
{
	size_t thread = intern_add(&jfr->threads, KEY_OF(tid));

	if (thread == jfr->last_sampled.len)
		ARRAY_PUSH(jfr->last_sampled, -INFINITY);

	double gap = round((time - jfr->last_sampled.at[thread]) * 1000);

	if (gap >= 1 && gap <= MAX_GAP_MS)
		jfr->gaps[(size_t)gap]++;
	jfr->last_sampled.at[thread] = time;
}

/* The sampler is often late and hardly ever early, so its period is about the shortest gap. */
static uint64_t period_ms(const struct jfr *jfr)
{
	uint64_t all = 0, shorter = 0;

	for (size_t gap = 1; gap <= MAX_GAP_MS; gap++)
		all += jfr->gaps[gap];
	for (size_t gap = 1; gap <= MAX_GAP_MS; gap++)
		if ((shorter += jfr->gaps[gap]) > all / 20)
			return gap;
	return DEFAULT_PERIOD_MS;
}

static void spool_event(struct jfr *jfr, const struct json_walk *walk,
			const struct event_type *type, struct json values)
{
	struct json thread =
		json_member(values, type->kind == CPU ? "sampledThread" : "eventThread");
	struct spool *spool = &jfr->spools[type->kind];
	struct json frames = json_member(json_member(values, "stackTrace"), "frames");
	double time = seconds_of(member_text(values, "startTime"));
	double weight = type->kind == CPU ? 0
			: type->kind == WAIT
				? nanoseconds_of(jfr, member_text(values, type->weight))
				: walk_number(walk, json_member(values, type->weight));

	if (type->kind == CPU)
		note_gap(jfr, json_integer(json_member(thread, "javaThreadId")), time);
	spool_put_number(spool, (uint64_t)llround(MIN(MAX(weight, 0), 1e18)));
	spool_put_number(spool, (uint64_t)llround(MIN(MAX(time * 1e6, 0), 1e18)));
	spool_put_number(spool, (uint64_t)json_integer(json_member(thread, "osThreadId")));
	spool_put_number(spool, json_count(frames));
	for (size_t i = json_count(frames); i-- > 0;)
		spool_put_number(spool, frame_of(jfr, json_item(frames, i)));
	spool_put_cell(spool, member_text(thread, "javaName"));
	jfr->name.len = 0;
	add_class(&jfr->name, json_member(values, type->detail));
	spool_put_cell(spool, buf_view(&jfr->name));
}

static void read_events(struct jfr *jfr, struct json_walk *walk)
{
	for (walk_into(walk, '['); walk_item(walk);) {
		struct json event = walk_take(walk);

		for (size_t i = 0; i < LENGTH_OF(types); i++)
			if (view_is(member_text(event, "type"), types[i].name))
				spool_event(jfr, walk, &types[i], json_member(event, "values"));
	}
}

static void read_recording(struct json_walk *walk, void *jfr)
{
	while (walk_member(walk))
		for (walk_into(walk, '{'); walk_member(walk);)
			walk_is_at(walk, "events") ? read_events(jfr, walk) : (void)walk_take(walk);
}

static void deliver_event(struct jfr *jfr, enum kind kind, uint64_t period_ns)
{
	static const char *const events[] = { "cpu", "alloc_space", "alloc_space", "delay" };
	struct spool *spool = &jfr->spools[kind];
	uint64_t weight = spool_take_number(spool);
	char time[NUMBER_ROOM], tid[NUMBER_ROOM];
	struct imported_sample sample = { view_of(events[kind]), .count = 1,
					  .is_waiting = kind == WAIT };

	sample.period = number_of_integer(kind == CPU ? period_ns : weight);
	sample.unit = kind == CPU || kind == WAIT ? UNIT_NS : UNIT_BYTES;
	sample.time_s =
		view_between(time, format_fixed(time, (double)spool_take_number(spool) / 1e6, 6));
	sample.tid = view_between(tid, format_uint(tid, spool_take_number(spool)));
	jfr->import->stack.len = 0;
	for (uint64_t depth = spool_take_number(spool); depth > 0; depth--)
		import_push(jfr->import, (uint32_t)spool_take_number(spool));
	buf_set(&jfr->name, spool_take_cell(spool));
	sample.comm = buf_view(&jfr->name);
	sample.detail = spool_take_cell(spool);
	import_deliver(jfr->import, &sample);
}

static void read_all_events(void *context)
{
	struct jfr *jfr = context;

	walk_json(jfr->import->in, read_recording, jfr);

	uint64_t period_ns = period_ms(jfr) * NS_PER_MS;
	bool has_sampled_allocations = false; /* then those in TLABs would count the bytes again */

	for (enum kind kind = CPU; kind < KINDS; kind++) {
		spool_rewind(&jfr->spools[kind]);
		has_sampled_allocations |= kind == ALLOCATION && spool_has_more(&jfr->spools[kind]);
		while (spool_has_more(&jfr->spools[kind]) &&
		       !(kind == TLAB_ALLOCATION && has_sampled_allocations))
			deliver_event(jfr, kind, period_ns);
	}
}

static void read_jfr_json(struct import *import)
{
	struct jfr jfr = { .import = import };

	for (size_t kind = 0; kind < KINDS; kind++)
		jfr.spools[kind] = spool_open();

	bool has_failed = attempt(read_all_events, &jfr);

	for (size_t kind = 0; kind < KINDS; kind++) {
		if (!jfr.spools[kind].reader)
			spool_rewind(&jfr.spools[kind]);
		spool_close(&jfr.spools[kind]);
	}
	intern_free(&jfr.threads);
	free(jfr.last_sampled.at);
	buf_free(&jfr.name);
	buf_free(&jfr.file);
	if (has_failed)
		die_again();
}

/* jfr has to seek, and wants a name that ends in .jfr. The link in `path` leads to a nameless copy.
 */
static int copy_recording(struct input *in, struct buf *path)
{
	int copy = open_temporary();

	for (struct view bytes; (bytes = input_peek(in, 1)).len > 0; input_skip(in, bytes.len))
		if (!write_all(copy, bytes))
			die_errno("cannot copy %s for jfr", in->name);
	make_temporary_folder(path);
	buf_add_str(path, "/recording.jfr");
	if (symlink("/dev/stdin", buf_str(path)) != 0)
		die_errno("%s", path->at);
	return copy;
}

/* Returns -1 with errno set if it cannot be run. */
static pid_t start_jfr(char *path, struct process_streams streams)
{
	struct buf events = { 0 };

	for (size_t i = 0; i < LENGTH_OF(types); i++)
		buf_add_str(buf_separate(&events, ","), types[i].name);

	pid_t pid = process_start((char *[]){ "jfr", "-J-Duser.timezone=UTC", "-J-XX:+UseSerialGC",
					      "-J-XX:TieredStopAtLevel=1", "print", "--json",
					      "--stack-depth", "2048", "--events", buf_str(&events),
					      path, NULL },
				  NULL, streams);

	buf_free(&events);
	return pid;
}

static void read_printed(void *import)
{
	read_jfr_json(import);
}

static void read_jfr(struct import *import)
{
	struct input *recording = import->in;
	struct buf path = { 0 };
	int copy = copy_recording(recording, &path), messages = open_temporary(), ends[2];
	char said[MAX_MESSAGE + 1] = "";

	process_pipe(ends);

	pid_t pid = start_jfr(path.at, (struct process_streams){ copy, ends[1], messages });
	int error = errno;

	close(ends[1]);
	import->in = input_from_fd(ends[0], recording->name);
	input_peek(import->in, 1); /* so it has opened the file, or given up */
	*strrchr(path.at, '/') = '\0';
	remove_all(path.at);
	if (pid < 0)
		die("%s: reading JFR needs the JDK's jfr (Debian's default-jdk-headless), which "
		    "cannot be run: %s",
		    recording->name, strerror(error));

	bool has_failed = attempt(read_printed, import);

	input_close(import->in);
	import->in = recording;
	if (process_wait(pid) != 0 && pread(messages, said, MAX_MESSAGE, 0) >= 0)
		die("%s: jfr could not read the recording; is it cut? %.*s", recording->name,
		    (int)strcspn(said, "\n"), said);
	if (has_failed)
		die_again();
	close(copy);
	close(messages);
	buf_free(&path);
}

const struct profile_format jfr_format = { starts_as_jfr, read_jfr };
const struct profile_format jfr_json_format = { starts_as_jfr_json, read_jfr_json };
