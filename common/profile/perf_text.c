/*
 * How a line is read can depend on earlier ones. So a thread reads its piece on the guess that the
 * text's habits are still those that it last saw. If the guess was wrong, or the piece has a fault
 * or cuts a sample in two, the piece is read in its turn by the script that has seen everything.
 */
#include "common/profile/perf_text.h"

#include <inttypes.h>

#include "common/io/lines.h"
#include "common/io/parallel.h"

/* Text that goes further without a sure heading is cut at any line. */
enum { LONG_SAMPLE = 64 << 10 };

struct reading {
	struct input *in;
	struct sample_sink sink;
	struct script in_turn;
	bool is_shared;
	bool is_at_heading; /* the next piece starts with one */
};

struct worker {
	struct reading *reading;
	struct script script;
	struct habits guess;
	struct input *piece;
	bool is_whole, is_read;
};

static bool starts_with_heading(struct view text)
{
	struct view line;

	return view_split(&text, '\n', &line) && text.at && is_sure_heading(line);
}

static size_t before_last_heading(struct view lines)
{
	const char *end = lines.at + lines.len;

	for (const char *at = end - 1; (at = memrchr(lines.at, '\n', (size_t)(at - lines.at)));)
		if (starts_with_heading(view_between(at + 1, end)))
			return (size_t)(at + 1 - lines.at);
	return lines.len < LONG_SAMPLE ? 0 : lines.len;
}

static void start_script(struct worker *worker)
{
	const struct reading *reading = worker->reading;

	worker->script =
		(struct script){ reading->in_turn.options, reading->sink.add,
				 .receiver = reading->sink.start(reading->sink.context, true) };
	worker->script.options.partial = false; /* warnings must come in turn */
}

static void stop_script(struct worker *worker)
{
	worker->reading->sink.stop(worker->script.receiver);
	script_free(&worker->script);
}

static void *start(void *context)
{
	struct worker *worker = allocate(1, sizeof *worker);

	worker->reading = context;
	worker->piece = input_from_memory(VIEW(""), worker->reading->in->name);
	start_script(worker);
	return worker;
}

static bool take(void *context)
{
	struct worker *worker = context;
	struct reading *reading = worker->reading;
	bool has_lines = take_lines(reading->in, worker->piece,
				    reading->is_shared ? before_last_heading : NULL);

	worker->is_whole = reading->is_at_heading;
	reading->is_at_heading = reading->is_shared && starts_with_heading(reading->in->window);
	worker->is_whole &= reading->is_at_heading;
	return has_lines;
}

static void read_on_guess(void *context)
{
	struct worker *worker = context;
	struct input lines =
		*worker->piece; /* whole lines need no fill, so the piece stays as it is */

	worker->script.habits = worker->guess;
	worker->script.counts = (struct script_counts){ 0 };
	script_read(&worker->script, &lines);
	script_end_sample(&worker->script);
}

static void work(void *context)
{
	struct worker *worker = context;

	worker->is_whole &= worker->guess.has_begun;
	worker->is_read = worker->is_whole && !attempt(read_on_guess, worker);
}

static void finish(void *context)
{
	struct worker *worker = context;
	struct sample_sink *sink = &worker->reading->sink;
	struct script *in_turn = &worker->reading->in_turn;
	const struct script_counts *counts = &worker->script.counts;

	if (worker->is_read)
		script_end_sample(in_turn);
	if (worker->is_read &&
	    memcmp(&worker->guess, &in_turn->habits, sizeof worker->guess) == 0) {
		sink->commit(in_turn->receiver);
		sink->commit(worker->script.receiver);
		in_turn->habits = worker->script.habits;
		in_turn->counts.samples += counts->samples;
		in_turn->counts.lost_records += counts->lost_records;
		deepest_add(&in_turn->counts.deepest, counts->deepest.depth,
			    counts->deepest.samples);
	} else {
		if (worker->is_whole) {
			stop_script(worker);
			start_script(worker);
		}
		script_read(in_turn, worker->piece);
		sink->commit(in_turn->receiver);
	}
	worker->guess = in_turn->habits;
}

static void stop(void *context)
{
	struct worker *worker = context;

	stop_script(worker);
	input_close(worker->piece);
	free(worker);
}

uint64_t read_perf_text(struct input *in, const struct script_options *options,
			struct sample_sink sink)
{
	size_t threads = threads_for(in);
	struct reading reading = { in,
				   sink,
				   { *options, sink.add,
				     .receiver = sink.start(sink.context, false) },
				   .is_shared = threads > 1 };
	const struct script_counts *counts = &reading.in_turn.counts;

	work_in_order((struct ordered_work){ &reading, start, take, work, finish, stop }, threads);
	script_end_sample(&reading.in_turn);
	sink.commit(reading.in_turn.receiver);
	sink.stop(reading.in_turn.receiver);
	script_free(&reading.in_turn);

	if (counts->skipped_lines > 1)
		warning("%s: skipped %" PRIu64 " lines in all", in->name, counts->skipped_lines);
	if (counts->lost_records > 0)
		warning("%s: perf lost %" PRIu64 " records; a larger --mmap-pages would keep them",
			in->name, counts->lost_records);
	warn_of_cut_stacks(counts->deepest, PERF_MAX_DEPTH, in->name);
	return counts->samples;
}
