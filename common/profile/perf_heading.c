/*
 * A thread's name is any bytes, so it can look like the fields after it. Each word in turn is
 * tried as the first field, and the reading that best fits perf's print formats wins. They are in
 * perf_sample__fprintf_start and process_event, in tools/perf/builtin-script.c.
 */
#include "common/profile/perf_heading.h"

#include "common/profile/perf_extras.h"
#include "common/profile/perf_word.h"

enum {
	KERNEL_COMM_LENGTH = 15,
	MAX_COMM_LENGTH = 255, /* other producers of this format allow more than the kernel */
	PADDED_COMM_WIDTH = 16,
	OLD_ID_WIDTH = 5,
	NEW_ID_WIDTH = 7,
	LATENCY_CPU_WIDTH = 3,
	MISC_WIDTH = 5,
	TIME_WIDTH = 12,
	PERIOD_WIDTH = 10,
};

/* What speaks for a reading. A known layout outweighs any one field but the time. */
enum {
	MISALIGNED_SCORE = 1,
	FIELD_SCORE = 3,
	EVENT_SCORE = 4,
	COMM_SCORE = 4,
	LAYOUT_SCORE = 4,
	TIME_SCORE = 8,
};

struct reading {
	struct heading heading;
	int score;
	bool has_padded_comm;
	struct word word;  /* the next field, perhaps; its width excludes the separating blank */
	struct view after; /* what follows that word */
	size_t slack;      /* how many of its blanks may belong to a left-aligned field before it */
};

static void advance(struct reading *reading)
{
	reading->heading.rest = reading->after;
	reading->word = take_word(&reading->after);
	reading->word.width -= reading->word.width > 0;
	reading->slack = 0;
}

static void accept(struct reading *reading, unsigned field, bool is_aligned, int score)
{
	reading->heading.layout |= field;
	reading->heading.is_aligned &= is_aligned;
	reading->score += is_aligned ? score : MISALIGNED_SCORE;
	advance(reading);
}

static size_t count_digits(struct view text)
{
	size_t count = 0;

	while (count < text.len && is_digit(text.at[count]))
		count++;
	return count;
}

static bool is_number(struct view text)
{
	return text.len > 0 && count_digits(text) == text.len;
}

/* The length of the id that starts the text. A thread that has exited can be -1. */
static size_t id_length(struct view text)
{
	size_t sign = view_take(&text, "-");
	size_t digits = count_digits(text);

	return digits > 0 ? sign + digits : 0;
}

static bool is_time(struct view text)
{
	size_t seconds = count_digits(text);

	if (seconds == 0 || text.len < seconds + 3 || text.at[seconds] != '.')
		return false;
	return text.at[text.len - 1] == ':' &&
	       count_digits(view_after(text, seconds + 1)) == text.len - seconds - 2;
}

static bool is_event(struct view text)
{
	if (text.len < 2 || text.at[text.len - 1] != ':' || is_time(text) || is_trailer(text))
		return false;
	/* "cpu-clock/freq=99/:" is one, but "comm=a:" starts a tracepoint's text. */
	return !view_find(text, "=") || view_find(text, "/");
}

static bool precedes_cpu_or_time(const struct reading *reading)
{
	struct view next = first_word(reading->after).text;

	return is_time(next) || (next.len > 1 && next.at[0] == '[' && is_digit(next.at[1]));
}

static void read_ids(struct reading *reading)
{
	struct heading *heading = &reading->heading;
	struct view id = view_first(reading->word.text, id_length(reading->word.text));
	struct view tid = view_after(reading->word.text, id.len);
	size_t width = reading->word.width - tid.len;

	if (id.len == 0)
		return;
	if (heading->comm.len == 0 && width >= PADDED_COMM_WIDTH + OLD_ID_WIDTH)
		width -= PADDED_COMM_WIDTH;

	bool is_aligned = width >= OLD_ID_WIDTH && width <= NEW_ID_WIDTH + (heading->comm.len == 0);

	if (tid.len == 0 && (width < PERIOD_WIDTH || precedes_cpu_or_time(reading))) {
		heading->tid = id;
		accept(reading, HAS_ID, is_aligned, FIELD_SCORE);
	} else if (view_take(&tid, "/") && tid.len > 0 && id_length(tid) == tid.len) {
		heading->pid = id;
		heading->tid = tid;
		accept(reading, HAS_ID | HAS_PID, is_aligned, FIELD_SCORE);
		reading->slack = NEW_ID_WIDTH - 1;
	}
}

static void read_cpu(struct reading *reading)
{
	struct view cpu = reading->word.text;

	if (view_take(&cpu, "[") && view_ends_with(cpu, "]")) {
		cpu.len--;
		if (cpu.len == 0 || id_length(cpu) < cpu.len)
			return;
	} else {
		/* perf script --Latency prints "%3d", without brackets. */
		if (reading->word.width != LATENCY_CPU_WIDTH || !is_number(cpu) ||
		    !reading->heading.layout || !reading->heading.is_aligned ||
		    !is_time(first_word(reading->after).text))
			return;
	}

	bool is_aligned = reading->word.text.at[0] != '[' || reading->word.text.len >= 5;

	reading->heading.cpu = cpu;
	accept(reading, HAS_CPU, is_aligned, FIELD_SCORE);
}

/* Letters such as U for user mode, padded on the right. */
static void skip_misc(struct reading *reading)
{
	struct view misc = reading->word.text;

	if (misc.len == 0 || misc.len >= MISC_WIDTH)
		return;
	for (size_t i = 0; i < misc.len; i++)
		if (!strchr("KUHGgMESp", misc.at[i]))
			return;
	if (reading->after.len - without_leading_blanks(reading->after).len + misc.len <=
	    MISC_WIDTH)
		return;
	accept(reading, 0, true, MISALIGNED_SCORE);
	reading->slack = MISC_WIDTH;
}

/* 2026-01-31 23:59:59.000000 */
static void skip_time_of_day(struct reading *reading)
{
	struct view date = reading->word.text;

	if (date.len != 10 || date.at[4] != '-' || date.at[7] != '-' || count_digits(date) != 4)
		return;
	advance(reading);
	accept(reading, 0, true, FIELD_SCORE);
}

static void read_time(struct reading *reading)
{
	struct view time = reading->word.text;

	if (!is_time(time))
		return;
	reading->heading.time = view_first(time, time.len - 1);
	accept(reading, HAS_TIME, reading->word.width > TIME_WIDTH, TIME_SCORE);
}

static void read_period(struct reading *reading)
{
	struct word word = reading->word;

	if (!is_number(word.text))
		return;

	bool is_padded = word.width > word.text.len;
	bool is_aligned = word.width >= PERIOD_WIDTH &&
			  (!is_padded || word.width <= PERIOD_WIDTH + reading->slack + 1);
	bool is_before_event = is_event(first_word(reading->after).text);

	/* In "name 12 250000 event:", only its width can show that the last number is a period. */
	if (!is_aligned && !(is_before_event && (reading->heading.layout & HAS_TIME)))
		return;
	if (word.text.len >= ADDRESS_WIDTH && !is_before_event)
		return;
	reading->heading.period = word.text;
	accept(reading, HAS_PERIOD, is_aligned, FIELD_SCORE);
}

static void read_event(struct reading *reading)
{
	const char *start = reading->word.text.at;

	if (view_starts_with(reading->word.text, "PERF_RECORD_")) {
		reading->heading.is_side_record = true;
		reading->score += EVENT_SCORE;
		return;
	}
	/* The one name with a blank in it: "raw 0x3c:". */
	if (view_is(reading->word.text, "raw") && is_event(first_word(reading->after).text))
		advance(reading);
	if (!is_event(reading->word.text))
		return;
	reading->heading.event = view_between(start, reading->after.at - 1);
	accept(reading, HAS_EVENT, true, EVENT_SCORE);
}

static bool is_certain(const struct reading *reading)
{
	const struct heading *heading = &reading->heading;
	unsigned layout = heading->layout;
	int fields = __builtin_popcount(layout) + reading->has_padded_comm;

	if (heading->is_side_record)
		return true;
	if (heading->is_aligned)
		return fields >= 2 || (layout & HAS_TIME);
	if (layout & HAS_TIME)
		return layout & (HAS_ID | HAS_CPU);
	return (layout & HAS_ID) && (layout & (HAS_CPU | HAS_EVENT));
}

/* Nearly any text could be a name and a field or two, so more than that must look right. */
static bool is_plausible(const struct reading *reading)
{
	const struct heading *heading = &reading->heading;

	if (heading->is_certain && (heading->is_side_record || (heading->layout & HAS_TIME)))
		return true;
	if (heading->comm.len > KERNEL_COMM_LENGTH && !heading->is_certain)
		return false;
	if (reading->word.text.len == 0) /* perf ends every field with a blank */
		return heading->is_certain || heading->rest.len > 0;
	if (is_wide_address(first_word(heading->rest)) ||
	    (heading->layout && is_trailer(heading->rest)))
		return true;
	if (heading->is_certain && heading->is_aligned && !is_number(reading->word.text))
		return true;
	/* Tracepoints, which are followed by free text, are named "group:name". */
	return heading->event.len > 0 && memchr(heading->event.at, ':', heading->event.len);
}

/* Reads what follows `comm` as the fields. The score is negative if that makes no heading. */
static void read_fields(struct reading *reading, struct view line, struct view comm)
{
	size_t comm_end = comm.len > 0 ? (size_t)(comm.at + comm.len - line.at) : 0;
	struct view fields = view_after(line, comm_end);

	*reading = (struct reading){ .heading = { .comm = comm, .is_aligned = true } };
	/* Where no stack follows, the name is right-aligned. */
	reading->has_padded_comm = comm_end == PADDED_COMM_WIDTH && comm.len < comm_end;
	reading->score = reading->has_padded_comm ? COMM_SCORE : 0;
	reading->after = fields;
	advance(reading);
	if (comm.len == 0) /* no blank separates the first field from nothing */
		reading->word.width = first_word(fields).width;

	read_ids(reading);
	read_cpu(reading);
	if (reading->heading.layout || comm.len > 0)
		skip_misc(reading);
	skip_time_of_day(reading);
	read_time(reading);
	read_period(reading);
	read_event(reading);

	reading->heading.is_certain = is_certain(reading);
	if (!is_plausible(reading))
		reading->score = -1;
}

bool heading_is_beyond_doubt(const struct heading *heading, const struct layouts *layouts)
{
	return heading->is_aligned && (heading->layout & HAS_ID) && (heading->layout & HAS_TIME) &&
	       layouts->seen[heading->layout];
}

bool heading_parse(struct view line, const struct layouts *layouts, struct heading *heading)
{
	const char *start = without_leading_blanks(line).at;
	struct view comm = { start, 0 };
	struct view fields = line;
	int best = -1;

	while (comm.len <= MAX_COMM_LENGTH) {
		struct reading reading;

		/* A tracepoint's text can look like fields too, so a long name is the last resort.
		 */
		if (comm.len > KERNEL_COMM_LENGTH && best >= 0 && heading->is_certain)
			break;
		read_fields(&reading, line, comm);
		if (reading.score >= 0 && layouts->seen[reading.heading.layout])
			reading.score += LAYOUT_SCORE;
		if (reading.score > best) {
			best = reading.score;
			*heading = reading.heading;
			if (heading_is_beyond_doubt(heading, layouts))
				break;
		}
		if (take_word(&fields).text.len == 0)
			break;
		comm = view_between(start, fields.at);
	}
	return best >= 0;
}
