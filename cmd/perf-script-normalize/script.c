/*
 * Places each line. A sample is a heading that may end in one frame, or a heading, a line for each
 * frame and a blank line. Both kinds can alternate, among comments and records that are no samples.
 */
#include "cmd/perf-script-normalize/script.h"

#include <inttypes.h>

#include "cmd/perf-script-normalize/extras.h"
#include "cmd/perf-script-normalize/frame.h"
#include "cmd/perf-script-normalize/heading_cache.h"
#include "cmd/perf-script-normalize/padded.h"
#include "cmd/perf-script-normalize/word.h"
#include "common/base/text.h"
#include "common/io/lines.h"

enum place {
	BETWEEN_SAMPLES,
	AFTER_HEADING,
	AFTER_LONE_FRAME, /* the heading's own frame has been moved to the stack */
	IN_STACK,
	IN_SIDE_RECORD,
};

struct reader {
	struct input *in;
	const struct script_options *options;
	struct tsv_writer out; /* an open sample's first cells are already put */
	enum place place;
	bool in_comment_block;
	bool tabs_lead_frames;
	bool has_certain_headings;
	struct layouts layouts;
	struct heading_cache cache;
	struct buf rest;    /* of the open sample's heading */
	struct view detail; /* within `rest` */
	struct stack stack;
	uint64_t samples, skipped_lines, lost_records;
};

static void reject(struct reader *reader, struct view line, const char *cause)
{
	if (!reader->options->partial)
		die_at_line(reader->in, "%s: %s", cause, quoted(line));
	if (reader->skipped_lines++ == 0)
		warning("%s:%" PRIu64 ": %s: %s", reader->in->name, reader->in->line, cause,
			quoted(line));
}

static bool is_in_sample(const struct reader *reader)
{
	return reader->place != BETWEEN_SAMPLES && reader->place != IN_SIDE_RECORD;
}

static bool has_begun(const struct reader *reader)
{
	return reader->samples > 0 || is_in_sample(reader);
}

static void push_frame(struct reader *reader, struct view frame)
{
	if (!stack_add(&reader->stack, frame))
		die_at_line(reader->in, "a stack has more than %d frames or %d MiB", MAX_FRAMES,
			    MAX_STACK_TEXT >> 20);
}

/* Only the next line shows whether a heading has a stack, or ends in a frame of its own. */
static void take_lone_frame(struct reader *reader)
{
	struct view frame;

	if (reader->place != AFTER_HEADING)
		return;
	reader->detail = split_rest(buf_view(&reader->rest), &frame);
	if (frame.len > 0)
		push_frame(reader, frame);
	reader->place = AFTER_LONE_FRAME;
}

static void put_frames_and_detail(struct reader *reader)
{
	if (reader->place == AFTER_HEADING &&
	    stack_put_plain_frame(&reader->stack, &reader->rest, &reader->out))
		return;
	take_lone_frame(reader);
	stack_put(&reader->stack, &reader->out);
	tsv_put(&reader->out, reader->detail);
}

static void end_sample(struct reader *reader)
{
	if (is_in_sample(reader)) {
		put_frames_and_detail(reader);
		tsv_end_row(&reader->out);
		reader->samples++;
	}
	reader->place = BETWEEN_SAMPLES;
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

static void put_heading(struct reader *reader, const struct heading *heading)
{
	bool swap_ids = reader->options->lone_id_is_pid && heading->pid.len == 0;
	const struct view cells[] = {
		time_cell(heading->time),
		swap_ids ? heading->tid : heading->pid,
		swap_ids ? heading->pid : heading->tid,
		cpu_cell(heading->cpu),
		heading->comm,
		heading->event,
		heading->period,
	};

	if (heading->is_plain)
		put_padded(&reader->out, cells, LENGTH_OF(cells));
	else
		for (size_t i = 0; i < LENGTH_OF(cells); i++)
			tsv_put(&reader->out, cells[i]);
}

static void start_sample(struct reader *reader, const struct heading *heading)
{
	end_sample(reader);
	put_heading(reader, heading);
	reader->rest.len = 0;
	if (!heading->layout && heading->comm.len == 0)
		buf_add_char(&reader->rest, ' '); /* as would have followed a field */
	buf_add(&reader->rest, heading->rest);
	reader->place = AFTER_HEADING;
}

static void add_frame(struct reader *reader, struct view line)
{
	/* With only frames chosen, perf prints an empty heading. */
	if (reader->place == BETWEEN_SAMPLES && !reader->has_certain_headings)
		start_sample(reader, &(struct heading){ 0 });
	if (reader->place == AFTER_HEADING) {
		reader->detail = split_rest(buf_view(&reader->rest), NULL);
		reader->tabs_lead_frames = line.at[0] == '\t';
		reader->place = IN_STACK;
	}
	if (reader->place == IN_STACK)
		push_frame(reader, view_after(line, line.at[0] == '\t'));
	else
		reject(reader, line, "a frame outside any sample");
}

static void start_side_record(struct reader *reader, struct view record)
{
	uint64_t count;

	end_sample(reader);
	reader->place = IN_SIDE_RECORD;
	if (view_starts_with(view_word(&record), "PERF_RECORD_LOST") &&
	    view_is(view_word(&record), "lost") && parse_uint(view_word(&record), &count))
		reader->lost_records += count;
}

static void add_heading(struct reader *reader, struct view line, const struct heading *heading)
{
	/* `-F +metric` repeats a sample's heading, with "metric:" for the event. */
	if (heading->is_side_record || view_is(heading->event, "metric")) {
		start_side_record(reader, heading->rest);
		return;
	}
	if (heading->is_certain && !reader->has_certain_headings && has_begun(reader) &&
	    !reader->options->partial)
		die_at_line(reader->in, "the lines above are not whole samples, as this one is: %s",
			    quoted(line));
	reader->has_certain_headings |= heading->is_certain;
	reader->layouts.seen[heading->layout] = true;
	start_sample(reader, heading);
}

/* Whether a line that can be read as a heading is one, given what came before. */
static bool is_heading(const struct reader *reader, struct view line, const struct heading *heading)
{
	bool has_time = heading->layout & HAS_TIME;
	bool is_known = reader->layouts.seen[heading->layout];

	if (heading->is_side_record)
		return true;
	if (heading->is_aligned && (has_time || (is_known && heading->layout)))
		return true;
	if (reader->in_comment_block)
		return false;
	if (view_starts_with(line, "# "))
		return heading->is_certain && heading->is_aligned;
	if (!heading->is_certain)
		return !reader->has_certain_headings && line.at[0] != '\t' &&
		       (is_known || !is_in_sample(reader));
	/* "401000 Stub: name" is a frame. */
	return has_time || is_known || !is_in_sample(reader) || !is_address(first_word(line).text);
}

static bool is_frame(const struct reader *reader, struct view line)
{
	if (line.at[0] == '\t')
		return true;
	if (reader->place == IN_STACK && reader->tabs_lead_frames)
		return false;
	return is_in_sample(reader) && is_address(first_word(line).text);
}

static bool is_passed_over(const struct reader *reader, struct view line)
{
	if (line.at[0] == '#' || reader->in_comment_block) /* a command line there can span lines */
		return true;
	if (reader->place == IN_SIDE_RECORD && is_blank(line.at[0]))
		return true;
	return has_begun(reader) && is_listing(line);
}

static void place_other_line(struct reader *reader, struct view line)
{
	if (view_starts_with(line, "# ========"))
		reader->in_comment_block = !reader->in_comment_block;
	if (is_passed_over(reader, line))
		return;

	if (is_frame(reader, line)) {
		add_frame(reader, line);
	} else if (is_in_sample(reader) && is_trailer(line)) {
		end_sample(reader); /* it stands where the blank line would */
	} else if (is_in_sample(reader) && is_source_line(line)) {
		take_lone_frame(reader);
		if (!stack_add_source(&reader->stack, line))
			reject(reader, line, "a source line without a frame");
	} else {
		reject(reader, line, "not a line of perf script output");
	}
}

static void place_line(struct reader *reader, struct view line)
{
	struct heading heading;

	/* Most lines are a tab, an address and a symbol. */
	if (is_in_sample(reader) && line.at[0] == '\t' &&
	    starts_with_wide_address(view_after(line, 1))) {
		add_frame(reader, line);
	} else if (without_trailing_blanks(line).len == 0) {
		if (reader->place != AFTER_HEADING) /* its stack may yet follow */
			end_sample(reader);
	} else if (heading_cache_parse(&reader->cache, line, &reader->layouts, &heading) &&
		   is_heading(reader, line, &heading)) {
		reader->in_comment_block = false;
		add_heading(reader, line, &heading);
	} else {
		place_other_line(reader, line);
	}
}

static bool is_cut_frame(const struct reader *reader, struct view frame)
{
	return stack_expects_modules(&reader->stack) && !view_ends_with(view_trim(frame), ")");
}

static bool is_cut_heading(const struct reader *reader, const struct heading *heading)
{
	struct view frame;

	if (heading->is_side_record)
		return false;
	if (!(heading->layout & HAS_EVENT) && !reader->layouts.seen[heading->layout])
		return reader->has_certain_headings;
	split_rest(heading->rest, &frame);
	return is_address(first_word(heading->rest).text) && is_cut_frame(reader, frame);
}

/* The last line may lack its line end, but then it must end as the lines before it do. */
static bool is_cut(const struct reader *reader, struct view line)
{
	const struct input *in = reader->in;
	struct heading heading;

	if (in->window.len > 0 || in->window.at[-1] == '\n' || line.len == 0)
		return false;
	if (heading_parse(line, &reader->layouts, &heading) && heading.is_certain)
		return is_cut_heading(reader, &heading);
	if (line.at[0] != '\t' && (is_trailer(line) || !is_address(first_word(line).text)))
		return false;
	return is_cut_frame(reader, line);
}

uint64_t normalize_script(struct input *in, const struct script_options *options)
{
	struct reader reader = { .in = in, .options = options, .stack.style = options->style };
	struct view line;

	reader.out = tsv_stdout_words("time_s pid tid cpu comm event period stack modules detail");
	while (read_line(in, &line)) {
		if (in->line == 1 && view_find(line, "\r") && view_find(line, ": "))
			die_at_line(in, "lines end in CR alone; convert them with tr '\\r' '\\n'");
		if (is_cut(&reader, line))
			reject(&reader, line, "the input ends in the middle of a line");
		else
			place_line(&reader, line);
		if (reader.place == IN_STACK)
			stack_read_frames(&reader.stack, in);
	}
	end_sample(&reader);

	if (reader.skipped_lines > 1)
		warning("%s: skipped %" PRIu64 " lines in all", in->name, reader.skipped_lines);
	if (reader.lost_records > 0)
		warning("%s: perf lost %" PRIu64 " records; a larger --mmap-pages would keep them",
			in->name, reader.lost_records);
	heading_cache_free(&reader.cache);
	stack_free(&reader.stack);
	buf_free(&reader.rest);
	return reader.samples;
}
