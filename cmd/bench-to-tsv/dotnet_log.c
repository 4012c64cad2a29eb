/* BenchmarkDotNet's console output or log file, the only format that says why a benchmark failed.
 */
#include <math.h>

#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

struct log {
	struct reader *reader;

	/* Of the whole run. */
	bool validating, started;
	struct benchmark *invalid; /* the one that the next complaint is about */
	struct buf complaints;     /* about the run as a whole */
	double announced;

	/* Of the current benchmark. */
	struct benchmark *benchmark;
	struct buf cause;
	bool in_diagnostic_run, killed_after_results, has_error;
};

static void add_sentence(struct buf *message, struct view text)
{
	enum { LONG_ENOUGH = 1000 };

	if (message->len < LONG_ENOUGH)
		buf_add(buf_separate(message, " "), view_trim(text));
}

/* The cause that the log gave, if it gave one, says more than the symptom. */
static void fail_current(struct log *log, struct view symptom)
{
	fail_benchmark(log->benchmark, log->cause.len ? buf_view(&log->cause) : symptom);
}

static void end_benchmark(struct log *log)
{
	if (log->benchmark && (!log->benchmark->first || log->has_error))
		fail_current(log, VIEW("it gave no workload results"));
	log->benchmark = NULL;
	log->cause.len = 0;
	log->in_diagnostic_run = log->killed_after_results = log->has_error = false;
}

static void end_log_run(struct log *log)
{
	size_t count = current_run().len;

	if (log->benchmark && log->started)
		fail_current(log, VIEW("the log ends before the run does"));
	end_benchmark(log);
	end_dotnet_run();
	if ((double)count < log->announced)
		fail_file(results_format("the log has only %zu of %.0f benchmarks", count,
					 log->announced));
	else if (count == 0 && log->complaints.len > 0)
		fail_file(buf_view(&log->complaints));
	end_run();
	log->announced = 0;
	log->complaints.len = 0;
	log->invalid = NULL;
}

static void on_validating(struct log *log)
{
	end_log_run(log);
	log->validating = true;
}

static void on_start(struct log *log)
{
	if (!log->validating)
		end_log_run(log);
	log->validating = false;
	log->started = true;
}

static void on_total(struct log *log)
{
	log->announced = captured_real("count");
}

/* A benchmark that is named counts as failed until it starts. */
static struct benchmark *announce(void)
{
	struct display_name display = parse_display_name(captured("name"));
	struct benchmark *benchmark = find_benchmark(full_name(display), display.job);

	if (benchmark)
		return benchmark;
	benchmark = add_benchmark(full_name(display), display.job);
	benchmark->is_due = true;
	fail_benchmark(benchmark, VIEW("it was listed but never ran"));
	return with_settings(benchmark, display.settings);
}

static void on_listed(struct log *log)
{
	if (!log->benchmark)
		announce();
}

static void on_invalid(struct log *log)
{
	if (log->validating)
		log->invalid = announce();
}

/* Not every complaint stops the run. */
static void on_complaint(struct log *log)
{
	struct view text = captured("text");

	if (log->validating && log->invalid)
		log->invalid->message = results_keep(text);
	else if (log->validating)
		add_sentence(&log->complaints, text);
	log->invalid = NULL;
}

static void on_benchmark(struct log *log)
{
	struct display_name display = parse_display_name(captured("name"));
	struct benchmark *benchmark;

	end_benchmark(log);
	benchmark = find_benchmark(full_name(display), display.job);
	if (!benchmark || !benchmark->is_due)
		benchmark = add_benchmark(full_name(display), display.job);
	benchmark->is_due = log->validating = false;
	benchmark->status = STATUS_PASS;
	log->benchmark = with_settings(benchmark, display.settings);
}

/* The toolchain InProcess has launches too, but only one process. */
static void on_launch(struct log *log)
{
	log->benchmark->fork += !view_find(log->benchmark->settings, "InProcess");
}

/* A diagnoser's extra run is slowed by the diagnoser, and is not among the results. */
static void on_diagnostic_run(struct log *log)
{
	log->in_diagnostic_run = true;
}

static void on_result(struct log *log)
{
	if (!log->in_diagnostic_run)
		add_timing(log->benchmark, captured_real("ns") / captured_real("operations"));
}

static void on_unreadable_result(struct log *log)
{
	die_at_line(log->reader->input, "a WorkloadResult lacks its operations or nanoseconds");
}

static void on_gc(struct log *log)
{
	static const char *const groups[] = { "gen0", "gen1", "gen2" };
	double operations = captured_real("operations");

	if (captured("bytes").len > 0)
		set_own(&log->benchmark->once, "allocated_bytes",
			nearbyint(captured_real("bytes") / operations));
	for (int generation = 0; generation < 3; generation++)
		set_collections(log->benchmark, generation, captured_real(groups[generation]),
				operations);
}

/* Inner exceptions come later, and the innermost is the cause. */
static void on_cause(struct log *log)
{
	if (!log->has_error)
		log->cause.len = 0;
	add_sentence(&log->cause, captured("cause"));
}

/* As when a cleanup threw, after which the process exits 0. */
static void on_error(struct log *log)
{
	log->has_error = true;
	add_sentence(&log->cause, captured("text"));
}

/* Another launch of the same benchmark may have given results. */
static void on_no_results(struct log *log)
{
	fail_current(log, log->reader->line);
}

static void on_forced_kill(struct log *log)
{
	log->killed_after_results = true;
}

static void on_bad_exit(struct log *log)
{
	if (!log->killed_after_results)
		fail_current(log, results_format("its process exited with code %.*s",
						 VIEW_ARGS(captured("code"))));
}

static const struct rule RULES[] = {
	{ "^// Validating benchmarks", .handle = on_validating },
	{ "^// \\*+ BenchmarkRunner: Start", .handle = on_start },
	{ "^// \\*+ BenchmarkRunner: Finish", .handle = end_benchmark },
	{ "^// \\*+ Found (?<count>\\d+) benchmark\\(s\\) in total", .handle = on_total },
	{ "^//   (?<name>\\S.*: .*)", .handle = on_listed },
	{ "^// Benchmark: (?<name>.+)", .handle = on_benchmark },
	{ "^// Launch: ", on_launch, .within_benchmark = true },
	{ "^// ERROR: (?<text>.*)", on_error, .within_benchmark = true },
	{ "^// Run, Diagnostic", on_diagnostic_run, .within_benchmark = true },
	{ "^(?:Workload)?Result +\\d+: (?<operations>\\d+) op, (?<ns>\\S+) ns", on_result,
	  .within_benchmark = true },
	{ "^WorkloadResult ", on_unreadable_result, .within_benchmark = true },
	{ "^(?:// )?GC: +(?<gen0>\\d+) (?<gen1>\\d+) (?<gen2>\\d+) (?:(?<bytes>\\d+)|\\?) "
	  "(?<operations>[1-9]\\d*)",
	  on_gc, .within_benchmark = true },
	{ "^(?:.*---> |Unhandled [Ee]xception[.:] )?(?<cause>[\\w.+`]*Exception\\b(?:$|:| \\().*)",
	  on_cause, .within_benchmark = true },
	{ "^(?:// )?(?<cause>(?:Build Error|Generate Exception): .*|Stack overflow.*)", on_cause,
	  .within_benchmark = true },
	{ "(?<cause>\\berror [A-Z]+\\d+: .*)", on_cause, .within_benchmark = true },
	{ "^No Workload Results were obtained", on_no_results, .within_benchmark = true },
	{ "^// The benchmarking process did not quit", on_forced_kill, .within_benchmark = true },
	{ "^// Benchmark Process \\d+ has exited with code (?<code>-?[1-9]\\d*)", on_bad_exit,
	  .within_benchmark = true },
	{ "^// Benchmark (?<name>\\S+: .*|\\S+'.*': .*)", .handle = on_invalid },
	{ "^(?:// +\\* |(?!//))(?<text>\\S.*)", .handle = on_complaint },
	{ 0 },
};

void read_dotnet_log(struct reader *reader)
{
	struct log log = { .reader = reader };

	follow_rules(reader, RULES, &log, &log.benchmark);
	end_log_run(&log);
	buf_free(&log.cause);
	buf_free(&log.complaints);
}
