/*
 * Places each line. A sample is a heading that may end in one frame, or a heading, a line for each
 * frame and a blank line. Both kinds can alternate, among comments and records that are no samples.
 */
#include "common/profile/perf_script.h"

#include <inttypes.h>

#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/profile/perf_extras.h"
#include "common/profile/perf_frame.h"
#include "common/profile/perf_word.h"

static void reject(struct script *script, struct view line, const char *cause)
{
	if (!script->options.partial)
		die_at_line(script->in, "%s: %s", cause, quoted(line));
	if (script->counts.skipped_lines++ == 0)
		warning("%s:%" PRIu64 ": %s: %s", script->in->name, script->in->line, cause,
			quoted(line));
}

static bool is_in_sample(const struct script *script)
{
	return script->place != BETWEEN_SAMPLES && script->place != IN_SIDE_RECORD;
}

static void push_frame(struct script *script, struct view frame)
{
	if (!stack_add(&script->stack, frame))
		die_at_line(script->in, "a stack has more than %d frames or %d MiB", MAX_FRAMES,
			    MAX_STACK_TEXT >> 20);
}

/* Only the next line shows whether a heading has a stack, or ends in a frame of its own. */
static void take_lone_frame(struct script *script)
{
	struct view frame;

	if (script->place != AFTER_HEADING)
		return;
	script->detail = split_rest(script->rest, &frame);
	if (frame.len > 0)
		push_frame(script, frame);
	script->place = AFTER_LONE_FRAME;
}

struct perf_frames perf_sample_frames(const struct perf_sample *sample)
{
	struct script *script = sample->script;
	struct perf_stack *stack = &script->stack;
	uint8_t modules_were = script->hints.modules_are;
	struct perf_frame frame;

	/* Most samples of one line end in a frame that needs no care. */
	if (script->place == AFTER_HEADING && script->rest.len <= MAX_STACK_TEXT &&
	    parse_plain_frame(script->rest, &frame) &&
	    !is_named_by_address(&script->options.style, &frame)) {
		script->hints.modules_are = MODULES_SHOWN;
		return (struct perf_frames){ frame.symbol, frame.module, VIEW(""),
					     modules_were != MODULES_SHOWN };
	}
	take_lone_frame(script);
	stack_join(stack, &script->options.style, &script->hints.modules_are);
	return (struct perf_frames){ buf_view(&stack->names), buf_view(&stack->modules),
				     script->detail, modules_were != script->hints.modules_are };
}

void perf_sample_sources(const struct perf_sample *sample, struct view sources[PERF_SOURCES])
{
	const struct script *script = sample->script;

	sources[0] = script->place == AFTER_HEADING ? script->rest : script->detail;
	sources[1] = buf_view(&script->stack.text);
	sources[2] = KEY_OF(script->hints.modules_are);
}

void script_end_sample(struct script *script)
{
	if (is_in_sample(script)) {
		script->sample.script = script;
		script->deliver(script->receiver, &script->sample);
		script->counts.samples++;
		deepest_add(&script->counts.deepest, stack_clear(&script->stack), 1);
	}
	script->place = BETWEEN_SAMPLES;
}

/* A sample without a time, among samples with one, shows 2^64 - 1 nanoseconds. */
static struct view time_cell(struct view time)
{
	return view_starts_with(time, "18446744073.709551") ? VIEW("") : time;
}

static struct view cpu_cell(struct view cpu)
{
	while (cpu.len > 1 && cpu.at[0] == '0')
		cpu = view_after(cpu, 1);
	return view_starts_with(cpu, "-") ? VIEW("") : cpu;
}

/* The line is copied, since the sample can go on after the input's window has moved. */
static void start_sample(struct script *script, struct view line, struct heading *heading)
{
	bool swap_ids = script->options.lone_id_is_pid && heading->pid.len == 0;
	struct view *cells = script->sample.cells;

	script_end_sample(script);

	char *copy = buf_room(&script->heading, line.len + 2) + 1;

	copy[-1] = ' ';
	*(char *)mempcpy(copy, line.at, line.len) = '\n';
	move_heading(heading, line.at, copy);
	script->rest = moved(heading->rest, line.at, copy);
	if (!heading->layout &&
	    heading->comm.len == 0) /* a blank, as would have followed a field */
		script->rest = view_between(copy - 1, copy + line.len);
	cells[PERF_TIME] = time_cell(heading->time);
	cells[PERF_PID] = swap_ids ? heading->tid : heading->pid;
	cells[PERF_TID] = swap_ids ? heading->pid : heading->tid;
	cells[PERF_CPU] = cpu_cell(heading->cpu);
	cells[PERF_COMM] = heading->comm;
	cells[PERF_EVENT] = heading->event;
	cells[PERF_PERIOD] = heading->period;
	script->hints.has_begun = true;
	script->place = AFTER_HEADING;
}

static void add_frame(struct script *script, struct view line)
{
	/* With only frames chosen, perf prints an empty heading. */
	if (script->place == BETWEEN_SAMPLES && !script->hints.has_certain_headings)
		start_sample(script, VIEW(""), &(struct heading){ 0 });
	if (script->place == AFTER_HEADING) {
		script->detail = split_rest(script->rest, NULL);
		script->hints.tabs_lead_frames = line.at[0] == '\t';
		script->place = IN_STACK;
	}
	if (script->place == IN_STACK)
		push_frame(script, view_after(line, line.at[0] == '\t'));
	else
		reject(script, line, "a frame outside any sample");
}

/* simpleperf follows the frames with "tracing data:", and a line "name : value" for each field. */
static void add_tracing_data(struct script *script, struct view line)
{
	struct buf *data = &script->tracing_data;
	const char *colon = view_find(line, " : ");

	if (script->place != IN_TRACING_DATA) {
		take_lone_frame(script);
		data->len = 0;
		script->place = IN_TRACING_DATA;
	} else if (colon && data->len < MAX_STACK_TEXT) {
		buf_add(buf_separate(data, " "), view_trim(view_between(line.at, colon)));
		buf_add_char(data, '=');
		buf_add(data, view_between(colon + strlen(" : "), line.at + line.len));
	}
	script->detail = buf_view(data);
}

static void start_side_record(struct script *script, struct view record)
{
	uint64_t count;

	script_end_sample(script);
	script->place = IN_SIDE_RECORD;
	if (view_starts_with(view_word(&record), "PERF_RECORD_LOST") &&
	    view_is(view_word(&record), "lost") && parse_uint(view_word(&record), &count))
		script->counts.lost_records += count;
}

static void add_heading(struct script *script, struct view line, struct heading *heading)
{
	/* `-F +metric` repeats a sample's heading, with "metric:" for the event. */
	if (heading->is_side_record || view_is(heading->event, "metric")) {
		start_side_record(script, heading->rest);
		return;
	}
	if (heading->is_certain && !script->hints.has_certain_headings && script->hints.has_begun &&
	    !script->options.partial)
		die_at_line(script->in, "the lines above are not whole samples, as this one is: %s",
			    quoted(line));
	script->hints.has_certain_headings |= heading->is_certain;
	script->hints.layouts.seen[heading->layout] = true;
	start_sample(script, line, heading);
}

/* Whether a line that can be read as a heading is one, given what came before. */
static bool is_heading(const struct script *script, struct view line, const struct heading *heading)
{
	bool has_time = heading->layout & HAS_TIME;
	bool is_known = script->hints.layouts.seen[heading->layout];

	if (heading->is_side_record)
		return true;
	if (heading->is_aligned && (has_time || (is_known && heading->layout)))
		return true;
	if (script->hints.in_comment_block)
		return false;
	if (view_starts_with(line, "# "))
		return heading->is_certain && heading->is_aligned;
	if (!heading->is_certain)
		return !script->hints.has_certain_headings && line.at[0] != '\t' &&
		       (is_known || !is_in_sample(script));
	/* "401000 Stub: name" is a frame. */
	return has_time || is_known || !is_in_sample(script) || !is_address(first_word(line).text);
}

static bool is_frame(const struct script *script, struct view line)
{
	if (line.at[0] == '\t')
		return looks_like_frame(line);
	if (script->place == IN_STACK && script->hints.tabs_lead_frames)
		return false;
	return is_in_sample(script) && is_address(first_word(line).text);
}

static bool is_passed_over(const struct script *script, struct view line)
{
	if (line.at[0] == '#' ||
	    script->hints.in_comment_block) /* a command line there can span lines */
		return true;
	if (script->place == IN_SIDE_RECORD && is_blank(line.at[0]))
		return true;
	return script->hints.has_begun && is_listing(line);
}

static void place_other_line(struct script *script, struct view line)
{
	if (view_starts_with(line, "# ========"))
		script->hints.in_comment_block = !script->hints.in_comment_block;
	if (is_passed_over(script, line))
		return;

	if (is_in_sample(script) && view_is(line, "\ttracing data:")) {
		add_tracing_data(script, line);
	} else if (is_frame(script, line)) {
		add_frame(script, line);
	} else if (is_in_sample(script) && (is_trailer(line) || has_branch(line))) {
		script_end_sample(script); /* it stands where the blank line would */
	} else if (is_in_sample(script) && is_source_line(line)) {
		take_lone_frame(script);
		if (!stack_add_source(&script->stack, line, &script->options.style))
			reject(script, line, "a source line without a frame");
	} else {
		reject(script, line, "not a line of perf script output");
	}
}

static void place_line(struct script *script, struct view line)
{
	struct heading heading;

	line = without_guest(line);
	if (script->place == IN_TRACING_DATA && view_starts_with(line, "\t\t")) {
		add_tracing_data(script, line);
	} else if (is_in_sample(script) && line.at[0] == '\t' &&
		   starts_with_wide_address(view_after(line, 1))) {
		add_frame(script, line);
	} else if (without_trailing_blanks(line).len == 0) {
		if (script->place != AFTER_HEADING) /* its stack may yet follow */
			script_end_sample(script);
	} else if (heading_cache_parse(&script->cache, line, &script->hints.layouts, &heading) &&
		   is_heading(script, line, &heading)) {
		script->hints.in_comment_block = false;
		add_heading(script, line, &heading);
	} else {
		place_other_line(script, line);
	}
}

static bool is_cut_frame(const struct script *script, struct view frame)
{
	return stack_expects_modules(&script->stack, script->hints.modules_are) &&
	       !view_ends_with(view_trim(frame), ")");
}

static bool is_cut_heading(const struct script *script, const struct heading *heading)
{
	struct view frame;

	if (heading->is_side_record)
		return false;
	if (!(heading->layout & HAS_EVENT) && !script->hints.layouts.seen[heading->layout])
		return script->hints.has_certain_headings;
	split_rest(heading->rest, &frame);
	return is_address(first_word(heading->rest).text) && is_cut_frame(script, frame);
}

/* The last line may lack its line end, but then it must end as the lines before it do. */
static bool is_cut(const struct script *script, struct view line)
{
	const struct input *in = script->in;
	struct heading heading;

	if (in->window.len > 0 || in->window.at[-1] == '\n' || line.len == 0)
		return false;
	if (heading_parse(line, &script->hints.layouts, &heading) && heading.is_certain)
		return is_cut_heading(script, &heading);
	if (line.at[0] != '\t' && (is_trailer(line) || !is_address(first_word(line).text)))
		return false;
	return is_cut_frame(script, line);
}

void script_read(struct script *script, struct input *in)
{
	struct view line;

	script->in = in;
	while (in->window.len > 0 && read_line(in, &line)) {
		if (in->line == 1 && view_find(line, "\r") && view_find(line, ": "))
			die_at_line(in, "lines end in CR alone; convert them with tr '\\r' '\\n'");
		if (is_cut(script, line))
			reject(script, line, "the input ends in the middle of a line");
		else
			place_line(script, line);
		if (script->place == IN_STACK)
			stack_read_frames(&script->stack, in);
	}
}

bool is_sure_heading(struct view line)
{
	struct heading heading;

	return line.len > 0 && line.at[0] != '\t' &&
	       heading_parse(line, &(struct layouts){ 0 }, &heading) && heading.is_aligned &&
	       (heading.layout & HAS_ID) && (heading.layout & HAS_TIME);
}

void script_free(struct script *script)
{
	heading_cache_free(&script->cache);
	stack_free(&script->stack);
	buf_free(&script->heading);
	buf_free(&script->tracing_data);
}
