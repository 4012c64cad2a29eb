/*
 * A doubtful line is settled by hints from earlier ones. The start of a file gives those hints, and
 * threads then take pieces that begin and end at sure headings, each piece with the same hints.
 * Text that cannot be cut so is read in order.
 */
#include "common/profile/perf_text.h"

#include <inttypes.h>

#include "common/io/lines.h"
#include "common/io/parallel.h"

struct reading {
	struct input *in;
	struct sample_sink sink;
	struct script in_order; /* it has the counts of all */
};

struct worker {
	struct reading *reading;
	struct script script;
	struct input *piece;
};

/* The bytes of the window before its last sure heading; 0 if it has none after the first line. */
static size_t whole_samples(struct input *in)
{
	struct view text = input_peek(in, INPUT_BLOCK);
	const char *end = memrchr(text.at, '\n', text.len);

	for (const char *at; end && (at = memrchr(text.at, '\n', (size_t)(end - text.at)));
	     end = at)
		if (is_sure_heading(view_between(at + 1, end)))
			return (size_t)(at + 1 - text.at);
	return 0;
}

static void start(void *context, struct output *out)
{
	struct worker *worker = context;
	const struct reading *reading = worker->reading;

	worker->script =
		(struct script){ reading->in_order.options, reading->sink.add,
				 .receiver = reading->sink.start(reading->sink.context, out) };
	worker->piece = input_from_memory(VIEW(""), reading->in->name);
}

static bool take(void *context)
{
	struct worker *worker = context;
	struct input *in = worker->reading->in;

	return take_lines(in, whole_samples(in), worker->piece);
}

static void work(void *context)
{
	struct worker *worker = context;

	worker->script.hints = worker->reading->in_order.hints;
	worker->script.counts = (struct script_counts){ 0 };
	script_read(&worker->script, worker->piece);
	script_end_sample(&worker->script);
}

static void commit(const struct sample_sink *sink, const struct script *script)
{
	if (sink->commit)
		sink->commit(script->receiver);
}

static void finish(void *context)
{
	struct worker *worker = context;
	struct script_counts *all = &worker->reading->in_order.counts, own = worker->script.counts;

	commit(&worker->reading->sink, &worker->script);
	all->samples += own.samples;
	all->lost_records += own.lost_records;
	deepest_add(&all->deepest, own.deepest.depth, own.deepest.samples);
}

static void stop(void *context)
{
	struct worker *worker = context;

	worker->reading->sink.stop(worker->script.receiver);
	script_free(&worker->script);
	input_close(worker->piece);
}

uint64_t read_perf_text(struct input *in, const struct script_options *options,
			struct sample_sink sink)
{
	struct reading reading = { in,
				   sink,
				   { *options, sink.add,
				     .receiver = sink.start(sink.context, &standard_output) } };
	struct worker model = { .reading = &reading };
	struct script *script = &reading.in_order;
	const struct script_counts *counts = &script->counts;
	struct input *piece = input_from_memory(VIEW(""), in->name);

	/* A pipe must stay live, and the warnings of --partial must come in order. */
	start_text(in);
	if (in->file_size > 0 && !options->partial && take_lines(in, whole_samples(in), piece)) {
		script_read(script, piece);
		script_end_sample(script);
		commit(&sink, script);
		if (script->hints.has_begun)
			work_in_order((struct ordered_work){ &model, sizeof model, start, take,
							     work, finish, stop },
				      threads_for(in));
	}
	while (take_lines(in, whole_lines(in), piece)) {
		script_read(script, piece);
		commit(&sink, script);
	}
	script_end_sample(script);
	commit(&sink, script);
	sink.stop(script->receiver);
	script_free(script);
	input_close(piece);

	if (counts->skipped_lines > 1)
		warning("%s: skipped %" PRIu64 " lines in all", in->name, counts->skipped_lines);
	if (counts->lost_records > 0)
		warning("%s: perf lost %" PRIu64 " records; a larger --mmap-pages would keep them",
			in->name, counts->lost_records);
	warn_of_cut_stacks(counts->deepest, PERF_MAX_DEPTH, in->name);
	return counts->samples;
}
