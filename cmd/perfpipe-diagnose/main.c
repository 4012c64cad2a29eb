/* perfpipe-diagnose: why is this .NET process slow or stuck? */
#include <math.h>
#include <sys/stat.h>
#include <time.h>

#include "cmd/perfpipe-diagnose/connections.h"
#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/dotnet/locks.h"
#include "common/git/git.h"
#include "common/io/folder.h"
#include "common/proc/pipeline.h"
#include "common/proc/procfs.h"
#include "common/stream/result.h"

#define TRACE "trace.nettrace"
#define HEAP_BEFORE "heap-before.nettrace"
#define HEAP_AFTER "heap-after.nettrace"
#define STEPS "diagnose-steps" /* a folder of tables that hold whole URLs, and so are not kept */
#define FILES "findings.tsv report.html " STEPS

#define PLUMBING "^System[.](Runtime[.]CompilerServices|Threading[.]ExecutionContext)[.]"

enum { DURATION_S = 10, MOST_SHOWN = 5 };

/* Each megabyte costs the process about a tenth of a second of CPU. */
static const double MB_PER_S = 0.6;

static double duration_s = NAN;
static const char *out, *trace;
static bool records_all, walks_heap, has_trouble;
static struct tally tally;

static const struct cli_option options[] = {
	{ "duration", 0, "DURATION", "record this long (default 10s, or while LOAD runs)",
	  CLI_SECONDS(&duration_s) },
	{ "all", 0, NULL, "do not stop early when the process is busy", CLI_FLAG(&records_all) },
	{ "heap", 0, NULL, "pause the process twice, to find leaks and older hangs",
	  CLI_FLAG(&walks_heap) },
	{ "out", 0, "DIR", "where the files go (default: see the summary)", CLI_TEXT(&out) },
	DRY_RUN_OPTION,
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "perfpipe-diagnose",
	.summary = "tell why a .NET process is slow or stuck",
	.operands = "PID|TRACE [-- LOAD...]",
	.min_operands = 1,
	.details = "nettrace-record --list shows the processes.",
	.example = "perfpipe-diagnose 4242 -- wrk -d 10s http://127.0.0.1:5000/orders",
	.options = options,
};

static const char *step(const char *name)
{
	return text_printf("%s/" STEPS "/%s", out, name);
}

static bool run(struct pipeline *pipeline)
{
	const char *name = pipeline->words.at[0];
	bool is_quiet = pipeline->is_quiet, has_failed = pipeline_run(pipeline) != EXIT_FINE;

	if (has_failed && is_quiet && !has_trouble)
		warning("the steps from %s on failed; --dry-run shows them", name);
	has_trouble |= has_failed;
	return !has_failed;
}

static bool has_rows(const char *path)
{
	struct tsv_reader *in = is_dry_run ? NULL : tsv_open_path(path);
	bool has = !in || tsv_next(in);

	tsv_close(in);
	return has;
}

/* One word of LOAD is a script, and several are a program and its arguments. */
static bool record(const char *pid, struct cli_words load)
{
	struct pipeline pipeline = { .to = "/dev/null" };
	double seconds = isnan(duration_s) ? DURATION_S : duration_s;

	STAGE(&pipeline, "nettrace-record", "--pid", pid, "--trace",
	      "requests,waits,cpu,exceptions", "--output", trace);
	if (!records_all)
		ARGUMENTS(&pipeline, "--size",
			  text_printf("%g", MB_PER_S * fmax(seconds, DURATION_S)));
	if (load.len == 0 || !isnan(duration_s))
		ARGUMENTS(&pipeline, "--duration", text_printf("%g", seconds));
	if (load.len > 0)
		ARGUMENTS(&pipeline, "--", "sh", "-c", "exec \"$@\" >&2", "load");
	if (load.len == 1)
		ARGUMENTS(&pipeline, "sh", "-ec");
	pipeline_pass(&pipeline, load);
	if (!is_dry_run)
		warning("recording process %s %s", pid,
			load.len > 0 ? "while the load runs" : text_printf("for %g s", seconds));
	return run(&pipeline);
}

static void draw(struct pipeline *page, const char *name, const char *title)
{
	const char *stacks = step(text_printf("%s.tsv", name));
	struct pipeline pipeline = { .to = step(text_printf("%s.svg", name)) };
	const char *graph = pipeline.to;

	if (!has_rows(stacks))
		return;
	STAGE(&pipeline, "flame-emit", "--icicle", "--hide", PLUMBING, "--title", title, stacks);
	if (run(&pipeline))
		ARGUMENTS(page, "--flame", graph);
}

static void add_evidence(struct pipeline *page)
{
	struct pipeline spans = { .to = step("spans.tsv"), .is_quiet = true };
	struct pipeline running = { .to = step("running.tsv"), .is_quiet = true };
	struct pipeline waiting = { .to = step("waiting.tsv") };

	if (has_rows(step("requests.tsv"))) {
		STAGE(&spans, "span-filter", "--partial", "--", trace);
		if (run(&spans))
			ARGUMENTS(page, "--requests", step("requests.tsv"), "--spans",
				  step("spans.tsv"));
	}
	STAGE(&running, "stack-symbolize", "--partial", "--event", "^ThreadSample$", "--", trace);
	STAGE(&running, "stack-fold", "--state", "running");
	if (run(&running))
		draw(page, "running", "Running");
	STAGE(&waiting, "tsv-where", "part~^(queue|call|sql|lock|blocked|await|gc_pause)$",
	      step("causes.tsv"));
	if (run(&waiting))
		draw(page, "waiting", "Waiting");
}

/* The runtime ends the trace a moment before the process ends. */
static bool has_ended(pid_t pid)
{
	struct task task;

	nanosleep(&(struct timespec){ .tv_nsec = 200000000 }, NULL);
	return !read_task(pid, &task) || task.state == 'Z';
}

static bool take_snapshot(const char *pid, const char *name)
{
	struct pipeline pipeline = { .to = "/dev/null" };

	STAGE(&pipeline, "nettrace-record", "--pid", pid, "--trace", "heap", "--output",
	      in_out(name));
	return run(&pipeline);
}

static bool compare_heaps(const char *pid)
{
	struct pipeline pipeline = { .to = step("heap.tsv") };

	if (!take_snapshot(pid, HEAP_AFTER))
		return false;
	STAGE(&pipeline, "heap-filter", "--since", in_out(HEAP_BEFORE), in_out(HEAP_AFTER));
	return run(&pipeline);
}

/* What began to wait before the recording has no event in it, but the kernel knows of it. */
static void add_old_waits(struct pipeline *explain, pid_t pid, lock_waits before, double since)
{
	lock_waits after = read_lock_waits(pid);
	struct unanswered clients = find_unanswered(pid, now() - since);

	FOR_EACH (wait, after) {
		const struct lock_wait *earlier = lock_wait_of(before, wait->waiter);

		if (earlier && earlier->sleeps == wait->sleeps)
			ARGUMENTS(explain, "--lock",
				  text_printf("%d:%d", wait->waiter, wait->owner));
	}
	if (clients.connections > 0)
		ARGUMENTS(explain, "--unjudged",
			  text_printf(
				  "Requests from before the recording may hang: %zu connection%s "
				  "had no answer, on port %u for %.0f s.%s",
				  clients.connections, clients.connections == 1 ? " has" : "s have",
				  clients.port, clients.longest_s,
				  walks_heap ? "" : " --heap shows where they await."));
}

/* Records the process, and gives span-explain what the trace lacks. False if there is no trace. */
static bool observe(struct pipeline *explain, const char *target, pid_t pid, struct cli_words load)
{
	bool has_heap = walks_heap && take_snapshot(target, HEAP_BEFORE);
	lock_waits locks = read_lock_waits(pid);
	double start = now();
	bool is_whole = record(target, load);
	const char *doubt = NULL;
	struct stat file;

	if (!is_whole && (stat(trace, &file) != 0 || file.st_size == 0))
		return false;
	if (!is_dry_run && has_ended(pid)) {
		doubt = "The process ended while it was recorded, so the rest could not be judged.";
		has_heap = false;
	} else if (!is_whole) {
		doubt = "The load or the recording failed, so the trace may lack what was to be "
			"judged.";
	}
	pipeline_option(explain, "--unjudged", doubt);
	if (!is_dry_run)
		add_old_waits(explain, pid, locks, start);
	if (has_heap && compare_heaps(target))
		ARGUMENTS(explain, "--with", step("heap.tsv"));
	else if (walks_heap)
		ARGUMENTS(explain, "--unjudged",
			  "Leaks and older hangs could not be judged, as a heap snapshot is "
			  "missing.");
	return true;
}

static int summarize(bool is_live)
{
	struct tsv_reader *in = tsv_open_path(in_out("findings.tsv"));
	size_t status_column = result_require(in);
	struct buf *to = &standard_output.buf;

	while (tsv_next(in)) {
		enum status status = result_status(in, status_column);

		if (++tally.count[status] > MOST_SHOWN && status == STATUS_FAIL)
			continue;
		if (status != STATUS_PASS)
			buf_printf(to, "%-11.*s", VIEW_ARGS(tsv_cell(in, 0)));
		text_add_printable(to, tsv_cell(in, status_column + 1));
		buf_add_char(to, '\n');
	}
	if (tally.count[STATUS_FAIL] > MOST_SHOWN)
		buf_printf(to, "%zu smaller findings are in the report.\n",
			   tally.count[STATUS_FAIL] - MOST_SHOWN);
	if (tally.count[STATUS_PASS] > 0 && is_live && !walks_heap)
		buf_add_str(
			to,
			"Only --heap finds leaks, and older hangs whose clients have given up.\n");
	buf_printf(to, "report: %s\n", in_out("report.html"));
	output_commit(&standard_output);
	return tally.count[STATUS_PASS] > 0 || tally.no_fail ? EXIT_FINE : EXIT_BAD_RESULT;
}

static void diagnose(const char *target, bool is_live, pid_t pid, struct cli_words load)
{
	struct pipeline page = { .to = in_out("report.html"), .is_quiet = true };
	struct pipeline explain = { .to = step("requests.tsv") };

	STAGE(&explain, "span-explain", "--partial", "--findings", in_out("findings.tsv"),
	      "--causes", step("causes.tsv"));

	bool has_trace = !is_live || observe(&explain, target, pid, load);

	ARGUMENTS(&explain, "--", trace);
	STAGE(&page, "html-emit", "--no-fail", "--title",
	      text_printf("Diagnosis of %s%s", is_live ? "process " : "", target));
	if (has_trace && run(&explain))
		add_evidence(&page);
	else
		file_write(in_out("findings.tsv"),
			   VIEW("finding\tstatus\tmessage\twhere\tcost_ms\nunjudged\terror\t"
				"Nothing could be judged, as there is no trace that can be "
				"read.\t\t\n"));
	ARGUMENTS(&page, in_out("findings.tsv"));
	run(&page);
}

int main(int argc, char **argv)
{
	int all = argc;
	char **command = cli_take_command(&argc, argv);
	struct cli_words operands = cli_parse(&program, argc, argv);
	const char *target = operands.at[0];
	struct cli_words load = { command, command ? (size_t)(all - argc - 1) : 0 };
	uint64_t pid = 0;
	bool is_live = parse_uint(view_of(target), &pid);
	struct stat file;

	if (operands.len > 1)
		cli_usage_error("extra operand %s", quoted(view_of(operands.at[1])));
	if (command && load.len == 0)
		cli_usage_error("LOAD is missing after --");
	if (!is_live && (load.len > 0 || !isnan(duration_s) || records_all || walks_heap))
		cli_usage_error(
			"LOAD, --duration, --all and --heap are for a process, not a trace");
	if (!is_live && stat(target, &file) != 0)
		die_errno("%s", target);
	if (!is_live && !S_ISREG(file.st_mode))
		die("%s: a trace is read several times, so it must be a file", target);
	out = report_folder(out, "diagnose",
			    is_live ? FILES " " TRACE " " HEAP_BEFORE " " HEAP_AFTER : FILES);
	trace = is_live ? in_out(TRACE) : target;
	pipeline_show("mkdir -p ", in_out(STEPS));
	if (!is_dry_run)
		make_folders(in_out(STEPS));
	diagnose(target, is_live, (pid_t)pid, load);
	pipeline_show("rm -r ", in_out(STEPS));
	if (is_dry_run)
		return cli_finish(EXIT_FINE);
	remove_all(in_out(STEPS));

	int status = summarize(is_live);

	return cli_finish(has_trouble ? EXIT_TROUBLE : status);
}
