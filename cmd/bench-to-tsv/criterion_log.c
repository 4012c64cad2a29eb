/* What cargo bench prints: Criterion's own report, or the lines of --output-format bencher. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

/* An estimate between the bounds of its confidence interval. */
#define ESTIMATE " +\\[[\\d.]+ \\S+ (?<amount>[\\d.]+) (?<unit>\\S+) [\\d.]+ \\S+\\]"
#define BENCHER                                                                                   \
	"bench: +(?<amount>[\\d,.]+) (?<unit>\\S+)/iter \\(\\+/- [\\d,.]+\\)(?: = (?<rate>\\d+) " \
	"MB/s)?"

/* The program that cargo starts, without the hash of its build. */
#define TARGET "^ +Running .*?(?<target>[^/ ]+?)(?:-[[:xdigit:]]{16})?\\)?$"

#define A_RESULT "a result as Criterion prints it"

struct log {
	struct reader *reader;
	struct view target;
	struct buf previous;       /* the last line that no rule knew */
	struct benchmark *running; /* it has started, and has no result yet */
	struct benchmark *last;    /* with a result */
	struct buf cause;
	bool panic_goes_on, has_failure;
};

/* A program has each name once, so a name that comes again is from another launch. */
static struct benchmark *benchmark_named(struct log *log, struct view name)
{
	struct benchmark *benchmark = get_benchmark(name, log->target);

	benchmark->fork++;
	return benchmark;
}

static void end_running(struct log *log)
{
	struct view message = buf_view(&log->cause);

	if (message.len == 0)
		message = results_format("it has no result by line %ju",
					 (uintmax_t)log->reader->input->line);
	if (log->running)
		fail_benchmark(log->running, message);
	else if (log->cause.len > 0)
		fail_file(message);
	log->has_failure |= log->running || log->cause.len > 0;
	log->running = NULL;
	log->cause.len = 0;
}

static void on_target(struct log *log)
{
	end_running(log);
	log->target = kept("target");
}

static void on_start(struct log *log)
{
	end_running(log);
	log->running = benchmark_named(log, captured("name"));
}

/* A measurement of the user's own, such as of cycles, has another unit. */
static void add_result(struct log *log, struct benchmark *benchmark)
{
	struct view unit = captured("unit");
	struct number amount;

	if (!parse_local_number(captured("amount"), '.', &amount))
		refuse_line(log->reader, A_RESULT);
	if (isnan(nanoseconds_in(unit)) && text_matches(unit, "[^ -~]s$|\\?"))
		refuse_line(log->reader, "in a known unit; is the text UTF-8?");
	if (isnan(nanoseconds_in(unit)))
		set_counter(add_sample(benchmark), unit, amount.real);
	else
		add_rounded_timing(benchmark, amount.real * nanoseconds_in(unit));
	if (captured("rate").len > 0)
		set_own(benchmark->last, "bytes_per_s", captured_real("rate") * 1e6);
	log->last = benchmark;
	log->cause.len = 0;
	if (log->running == benchmark)
		log->running = NULL;
	end_running(log);
}

/* A long name has the line before to itself. */
static void on_result(struct log *log)
{
	struct view name = captured("name");

	add_result(log, benchmark_named(log, name.len > 0 ? name : buf_view(&log->previous)));
	log->previous.len = 0;
}

/* What a benchmark prints comes between its name and this. */
static void on_late_result(struct log *log)
{
	add_result(log, log->running);
}

/* As GiB/s, MB/s, Kelem/s, or Gb/s for bits. */
static void on_throughput(struct log *log)
{
	double amount = captured_real("amount");
	const char *column;

	if (!log->last || !text_matches(captured("unit"),
					"^(?:(?<prefix>[KMG])(?<binary>i)?)?(?<kind>B|b|elem)/s$"))
		return;
	column = view_is(captured("kind"), "B") ? "bytes_per_s" : "bits_per_s";
	set_own(log->last->last, view_is(captured("kind"), "elem") ? "items_per_s" : column,
		amount * prefix_scale(captured("prefix"), captured("binary").len ? 1024 : 1000));
}

/* Since Rust 1.73 the message is on the next line. */
static void on_panic(struct log *log)
{
	buf_set(&log->cause, captured("cause"));
	log->panic_goes_on = view_ends_with(log->reader->line, ":");
}

static void on_failed_run(struct log *log)
{
	if (!log->has_failure && log->cause.len == 0)
		buf_add(&log->cause, log->reader->line);
	end_running(log);
}

static void on_other(struct log *log)
{
	if (log->panic_goes_on)
		buf_printf(&log->cause, " %.*s", VIEW_ARGS(log->reader->line));
	log->panic_goes_on = false;
	buf_set(&log->previous, log->reader->line);
}

static const struct rule RULES[] = {
	{ "^(?<name>.*?) *time:" ESTIMATE, .handle = on_result },
	{ "^ +thrpt:" ESTIMATE, .handle = on_throughput },
	{ "^(?:.* )?(?:time:   |thrpt:  )\\[(?!\\S+% .*\\])", .is_not = A_RESULT },
	{ "^test (?<name>.+?) +\\.\\.\\. +" BENCHER, .handle = on_result },
	{ BENCHER, on_late_result, .within_benchmark = true },
	{ "^(?:test .* )?bench: ", .is_not = A_RESULT },
	{ "^test .* \\.\\.\\. (?:ok|ignored)\\b", .handle = end_running },
	{ "^(?|Benchmarking (?<name>.+): Warming up for |test (?<name>.+?) +\\.\\.\\.(?: |$))",
	  .handle = on_start },
	{ TARGET, .handle = on_target },
	{ "^thread '.*' (?:\\(\\d+\\) )?(?<cause>panicked at .*|has overflowed its stack)",
	  .handle = on_panic },
	{ "^error: (?:bench failed|could not compile|process didn't exit successfully)",
	  .handle = on_failed_run },
	{ "\\S", .handle = on_other },
	{ 0 },
};

void read_criterion_log(struct reader *reader)
{
	struct log log = { .reader = reader, .target = VIEW("") };
	struct view started = { 0 };

	FOR_FIELDS (line, buf_view(&reader->preface), '\n') {
		if (text_matches(line, "^test (?<name>.+?) +\\.\\.\\.(?! ok| ignored)"))
			started = captured("name");
		if (text_matches(line, TARGET))
			on_target(&log);
		buf_set(&log.previous, line);
	}
	if (started.len > 0 && line_matches(reader, "^bench: "))
		log.running = benchmark_named(&log, started);
	follow_rules(reader, RULES, &log, &log.running);
	end_running(&log);
	buf_free(&log.previous);
	buf_free(&log.cause);
}
