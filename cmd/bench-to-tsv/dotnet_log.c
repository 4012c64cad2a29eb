/* BenchmarkDotNet's console output or log file, the only format that says why a benchmark failed.
 */
#include <math.h>

#include "cmd/bench-to-tsv/dotnet.h"
#include "cmd/bench-to-tsv/formats.h"

struct log {
	struct reader *reader;
	struct results *results;

	/* Of the whole run. */
	bool started;
	double announced;

	/* Of the current benchmark. */
	struct benchmark *benchmark;
	struct buf cause;
	bool in_diagnostic_run, killed_after_results;
};

static const char NEVER_RAN[] = "it was listed but never ran";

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
	if (log->benchmark && !log->benchmark->first)
		fail_current(log, VIEW("it gave no workload results"));
	log->benchmark = NULL;
	log->cause.len = 0;
	log->in_diagnostic_run = log->killed_after_results = false;
}

static void end_log_run(struct log *log)
{
	struct results *results = log->results;
	size_t count = results->benchmarks.len - results->run_start;

	if (log->benchmark && log->started)
		fail_current(log, VIEW("the log ends before the run does"));
	end_benchmark(log);
	end_run(results);
	if ((double)count < log->announced) {
		struct benchmark *rest =
			get_benchmark(results, view_of(results->input->name), VIEW(""));

		fail_benchmark(results, rest,
			       results_format(results, "the log has only %zu of %.0f benchmarks",
					      count, log->announced));
		end_run(results);
	}
	log->announced = 0;
}

static void on_start(struct log *log)
{
	end_log_run(log);
	log->started = true;
}

static void on_total(struct log *log)
{
	log->announced = captured_real(log->reader, "count");
}

/* A listed benchmark counts as failed until it starts. */
static void on_listed(struct log *log)
{
	struct display_name display =
		parse_display_name(log->reader, captured(log->reader, "name"));
	struct view name = name_of(log, display);

	if (!log->benchmark && !find_benchmark(log->results, name, display.job))
		fail_benchmark(log->results, get_benchmark(log->results, name, display.job),
			       view_of(NEVER_RAN));
}

static void on_benchmark(struct log *log)
{
	struct display_name display =
		parse_display_name(log->reader, captured(log->reader, "name"));
	struct benchmark *listed;

	end_benchmark(log);
	listed = find_benchmark(log->results, name_of(log, display), display.job);
	if (listed && view_is(listed->message, NEVER_RAN)) {
		listed->status = STATUS_PASS;
		listed->message = VIEW("");
		log->benchmark = listed;
	} else {
		log->benchmark = add_benchmark(log->results, name_of(log, display), display.job);
	}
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
	struct sample *shared = &log->benchmark->shared;
	double operations = captured_real(log->reader, "operations");

	if (captured(log->reader, "bytes").len > 0)
		set_named(log->results, shared, "allocated_bytes",
			  nearbyint(captured_real(log->reader, "bytes") / operations));
	for (int generation = 0; generation < 3; generation++)
		set_collections(log->results, shared, generation,
				captured_real(log->reader, groups[generation]) / operations);
}

/* Inner exceptions come later, and the innermost is the cause. */
static void on_cause(struct log *log)
{
	log->cause.len = 0;
	buf_add(&log->cause, view_trim(captured(log->reader, "cause")));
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

/* The first rule that matches a line handles it. */
static const struct {
	bool within_benchmark;
	const char *regex;
	void (*handle)(struct log *log);
} RULES[] = {
	{ false, "^// \\*+ BenchmarkRunner: Start", on_start },
	{ false, "^// \\*+ BenchmarkRunner: Finish", end_benchmark },
	{ false, "^// \\*+ Found (?<count>\\d+) benchmark\\(s\\) in total", on_total },
	{ false, "^//   (?<name>\\S.*: .*)", on_listed },
	{ false, "^// Benchmark: (?<name>.+)", on_benchmark },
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
};

void read_dotnet_log(struct reader *reader)
{
	struct log log = { .reader = reader, .results = reader->results };

	do {
		for (size_t i = 0; i < LENGTH_OF(RULES); i++) {
			if ((log.benchmark || !RULES[i].within_benchmark) &&
			    line_matches(reader, RULES[i].regex)) {
				RULES[i].handle(&log);
				break;
			}
		}
	} while (next_line(reader));
	end_log_run(&log);
	buf_free(&log.cause);
}
