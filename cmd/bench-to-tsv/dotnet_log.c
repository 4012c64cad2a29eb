/* BenchmarkDotNet's console output or log file, the only format that says why a benchmark failed.
 */
#include <math.h>

#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

struct log {
	struct reader *reader;
	struct results *results;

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

static const char NEVER_RAN[] = "it was listed but never ran";

static void add_sentence(struct buf *message, struct view text)
{
	enum { LONG_ENOUGH = 1000 };

	if (message->len < LONG_ENOUGH) {
		buf_separate(message, " ");
		buf_add(message, view_trim(text));
	}
}

static struct view name_of(struct log *log, struct display_name display)
{
	return results_format(log->results, "%.*s%.*s", VIEW_ARGS(display.method),
			      VIEW_ARGS(display.parameters));
}

/* The cause that the log gave, if it gave one, says more than the symptom. */
static void fail_current(struct log *log, struct view symptom)
{
	fail_benchmark(log->results, log->benchmark,
		       log->cause.len ? buf_view(&log->cause) : symptom);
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
	struct results *results = log->results;
	size_t count = results->benchmarks.len - results->run_start;

	if (log->benchmark && log->started)
		fail_current(log, VIEW("the log ends before the run does"));
	end_benchmark(log);
	end_dotnet_run(results);
	if ((double)count < log->announced)
		fail_file(results,
			  results_keep(results,
				       results_format(results,
						      "the log has only %zu of %.0f benchmarks",
						      count, log->announced)));
	else if (count == 0 && log->complaints.len > 0)
		fail_file(results, buf_view(&log->complaints));
	end_run(results);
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
	log->announced = captured_real(log->reader, "count");
}

/* A benchmark that is named counts as failed until it starts. */
static struct benchmark *announce(struct log *log)
{
	struct display_name display =
		parse_display_name(log->reader, captured(log->reader, "name"));
	struct benchmark *benchmark =
		find_benchmark(log->results, name_of(log, display), display.job);

	if (benchmark)
		return benchmark;
	benchmark = add_benchmark(log->results, name_of(log, display), display.job);
	benchmark->is_due = true;
	fail_benchmark(log->results, benchmark, view_of(NEVER_RAN));
	return with_settings(log->reader, benchmark, display.settings);
}

static void on_listed(struct log *log)
{
	if (!log->benchmark)
		announce(log);
}

static void on_invalid(struct log *log)
{
	if (log->validating)
		log->invalid = announce(log);
}

/* Not every complaint stops the run. */
static void on_complaint(struct log *log)
{
	struct view text = captured(log->reader, "text");

	if (log->validating && log->invalid)
		log->invalid->message = results_keep(log->results, text);
	else if (log->validating)
		add_sentence(&log->complaints, text);
	log->invalid = NULL;
}

static void on_benchmark(struct log *log)
{
	struct display_name display =
		parse_display_name(log->reader, captured(log->reader, "name"));
	struct benchmark *benchmark;

	end_benchmark(log);
	benchmark = find_benchmark(log->results, name_of(log, display), display.job);
	if (!benchmark || !benchmark->is_due)
		benchmark = add_benchmark(log->results, name_of(log, display), display.job);
	benchmark->is_due = log->validating = false;
	benchmark->status = STATUS_PASS;
	log->benchmark = with_settings(log->reader, benchmark, display.settings);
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
		add_timing(log->results, log->benchmark,
			   captured_real(log->reader, "ns") /
				   captured_real(log->reader, "operations"));
}

static void on_unreadable_result(struct log *log)
{
	die_at_line(log->reader->input, "a WorkloadResult lacks its operations or nanoseconds");
}

static void on_gc(struct log *log)
{
	static const char *const groups[] = { "gen0", "gen1", "gen2" };
	double operations = captured_real(log->reader, "operations");

	if (captured(log->reader, "bytes").len > 0)
		set_own(log->results, &log->benchmark->once, "allocated_bytes",
			nearbyint(captured_real(log->reader, "bytes") / operations));
	for (int generation = 0; generation < 3; generation++)
		set_collections(log->results, log->benchmark, generation,
				captured_real(log->reader, groups[generation]), operations);
}

/* Inner exceptions come later, and the innermost is the cause. */
static void on_cause(struct log *log)
{
	if (!log->has_error)
		log->cause.len = 0;
	add_sentence(&log->cause, captured(log->reader, "cause"));
}

/* As when a cleanup threw, after which the process exits 0. */
static void on_error(struct log *log)
{
	log->has_error = true;
	add_sentence(&log->cause, captured(log->reader, "text"));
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
		fail_current(log, results_format(log->results, "its process exited with code %.*s",
						 VIEW_ARGS(captured(log->reader, "code"))));
}

static const struct rule RULES[] = {
	{ false, "^// Validating benchmarks", on_validating },
	{ false, "^// \\*+ BenchmarkRunner: Start", on_start },
	{ false, "^// \\*+ BenchmarkRunner: Finish", end_benchmark },
	{ false, "^// \\*+ Found (?<count>\\d+) benchmark\\(s\\) in total", on_total },
	{ false, "^//   (?<name>\\S.*: .*)", on_listed },
	{ false, "^// Benchmark: (?<name>.+)", on_benchmark },
	{ true, "^// Launch: ", on_launch },
	{ true, "^// ERROR: (?<text>.*)", on_error },
	{ true, "^// Run, Diagnostic", on_diagnostic_run },
	{ true, "^(?:Workload)?Result +\\d+: (?<operations>\\d+) op, (?<ns>\\S+) ns", on_result },
	{ true, "^WorkloadResult ", on_unreadable_result },
	{ true,
	  "^(?:// )?GC: +(?<gen0>\\d+) (?<gen1>\\d+) (?<gen2>\\d+) (?:(?<bytes>\\d+)|\\?) "
	  "(?<operations>[1-9]\\d*)",
	  on_gc },
	{ true,
	  "^(?:.*---> |Unhandled [Ee]xception[.:] )?(?<cause>[\\w.+`]*Exception\\b(?:$|:| \\().*)",
	  on_cause },
	{ true, "^(?:// )?(?<cause>(?:Build Error|Generate Exception): .*|Stack overflow.*)",
	  on_cause },
	{ true, "(?<cause>\\berror [A-Z]+\\d+: .*)", on_cause },
	{ true, "^No Workload Results were obtained", on_no_results },
	{ true, "^// The benchmarking process did not quit", on_forced_kill },
	{ true, "^// Benchmark Process \\d+ has exited with code (?<code>-?[1-9]\\d*)",
	  on_bad_exit },
	{ false, "^// Benchmark (?<name>\\S+: .*|\\S+'.*': .*)", on_invalid },
	{ false, "^(?:// +\\* |(?!//))(?<text>\\S.*)", on_complaint },
	{ 0 },
};

void read_dotnet_log(struct reader *reader)
{
	struct log log = { .reader = reader, .results = reader->results };

	follow_rules(reader, RULES, &log, &log.benchmark);
	end_log_run(&log);
	buf_free(&log.cause);
	buf_free(&log.complaints);
}
