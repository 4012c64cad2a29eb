/* nettrace-record: attach to a running .NET process and write its trace. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "cmd/nettrace-record/session.h"
#include "cmd/nettrace-record/target.h"
#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/io/cli.h"
#include "common/io/output.h"
#include "common/proc/child.h"
#include "common/proc/stop.h"

/* The runtime holds a whole heap snapshot, and answers only once it has been taken. */
enum { BUFFER_MB = 256, SNAPSHOT_BUFFER_MB = 1024, LARGEST_BUFFER_MB = 4095 };
enum { TIMEOUT_S = 20, SNAPSHOT_TIMEOUT_S = 120 };

/* However much comes, a shorter trace would not show a slow request from start to end. */
enum { SHORTEST_S = 2 };

static uint64_t pid, buffer_mb;
static double size_mb = INFINITY;
static struct cli_words words, meters;
static const char *path;
static double duration_s = NAN, timeout_s = NAN;
static bool lists, is_full, is_cut_short;

static const struct cli_option options[] = {
	{ "pid", 'p', "PID", "the process to trace", CLI_COUNT(&pid, 1, INT32_MAX) },
	{ "trace", 0, "LIST", "what to record: presets and providers", CLI_NAMES(&words),
	  .choices = PRESET_WORDS },
	{ "meter", 0, "NAME", "also record this Meter's instruments", CLI_NAMES(&meters) },
	{ "output", 'o', "FILE", "write the trace here, not to standard output", CLI_TEXT(&path) },
	{ "duration", 0, "DURATION", "stop after this time", CLI_SECONDS(&duration_s) },
	{ "size", 0, "MB", "end the trace, but not COMMAND, once it is this large",
	  CLI_REAL(&size_mb) },
	{ "buffer", 0, "MB", "let events wait in this much of the process's memory",
	  CLI_COUNT(&buffer_mb, 1, LARGEST_BUFFER_MB) },
	{ "timeout", 0, "DURATION", "wait this long for the trace to start, and to end",
	  CLI_SECONDS(&timeout_s) },
	{ "list", 0, NULL, "list the processes that can be traced", CLI_FLAG(&lists) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "nettrace-record",
	.summary = "attach to a running .NET process and write its trace",
	.operands = "[-- COMMAND...]",
	.details = "Presets: " PRESET_WORDS,
	.example = "nettrace-record --pid 4242 --trace requests --duration 30s | span-filter",
	.options = options,
	.options_first = true,
};

static struct trace_config read_config(void)
{
	struct trace_config config = { .is_for_socket = true };

	for (size_t i = 0; i < words.len; i++)
		if (!trace_config_add(&config, view_trim(view_of(words.at[i]))))
			cli_usage_error(
				"--trace: %s is not PROVIDER:HEX_KEYWORDS:LEVEL or one of: %s",
				quoted(view_of(words.at[i])), PRESET_WORDS);
	if (meters.len > 0)
		trace_config_add_meters(&config, meters.at, meters.len);
	if (config.providers.len == 0)
		cli_usage_error("say what to record with --trace or --meter");
	return config;
}

static void set_defaults(bool has_snapshot, bool has_command)
{
	if (buffer_mb == 0)
		buffer_mb = has_snapshot ? SNAPSHOT_BUFFER_MB : BUFFER_MB;
	if (isnan(timeout_s))
		timeout_s = has_snapshot ? SNAPSHOT_TIMEOUT_S : TIMEOUT_S;
	if (timeout_s == 0)
		timeout_s = INFINITY;
	if (isnan(duration_s))
		duration_s = has_snapshot && !has_command ? 0 : INFINITY;
}

static bool check_size(const struct session *session)
{
	double seconds = now() - session->started_at;

	is_full = (double)session->total > size_mb * 1e6 && seconds > SHORTEST_S;
	if (is_full)
		warning("ending the trace after %.1f s, as it has reached %g MB", seconds, size_mb);
	return !is_full;
}

/* True if the recording is over; false if only the child has ended. */
static bool record_until(struct session *session, double deadline, struct child *child)
{
	while (now() < deadline && !stop_signal() && check_size(session) && session_step(session))
		if (child && child_await(child, 0) == ENDED_BY_ITSELF)
			return false;
	is_cut_short = session->is_behind && !session->has_ended;
	return true;
}

/* An observed counter's first report only sets the level from which it counts. */
static void await_meters(struct session *session)
{
	/* None comes while another tool reads the meters. */
	double deadline = now() + 5 * COUNTER_INTERVAL_S;

	while (session->awaits_meters && now() < deadline && !stop_signal())
		if (!session_step(session))
			return;
}

static void record(struct session *session, double deadline)
{
	record_until(session, deadline, NULL);

	bool target_ended = session->has_ended;

	session_finish(session);
	if (target_ended)
		warning("process %d has ended; its trace is whole", session->target.id);
}

static void record_command(struct session *session, double deadline, char **command,
			   bool has_counters)
{
	/* Counters tell of the command's last moments only in their next report. */
	double linger_s = has_counters ? 1.5 * COUNTER_INTERVAL_S : 0;
	int out = session->out == STDOUT_FILENO ? STDERR_FILENO : INHERIT;
	static struct buf ending;
	struct child child;

	if (!child_start(&child, command, NULL,
			 (struct process_streams){ INHERIT, out, INHERIT })) {
		int error = errno;

		session_finish(session);
		die("cannot run %s: %s", quoted(view_of(command[0])), strerror(error));
	}
	if (!record_until(session, deadline, &child))
		record_until(session, MIN(deadline, now() + linger_s), NULL);

	/* It may be the command that ended the process, and then it has its own time to end. */
	bool goes_on = session->has_ended || is_full;

	session_finish(session);

	bool ran_out = child_await(&child, goes_on ? deadline : 0) == ENDED_BY_ITSELF;
	int status = child_finish(&child, SIGTERM);

	process_describe(&ending, status);
	if (!ran_out)
		warning("stopped %s, as the recording is over", command[0]);
	else if (status != 0)
		die("%s %s", command[0], buf_str(&ending));
}

int main(int argc, char **argv)
{
	struct cli_words command = cli_parse(&program, argc, argv);

	if (lists) {
		if (argc > 2)
			cli_usage_error("--list takes nothing else");
		list_targets();
		return cli_finish(EXIT_FINE);
	}
	if (pid == 0)
		cli_usage_error("--pid is missing; --list shows the processes");

	struct trace_config config = read_config();
	bool to_file = path && strcmp(path, "-") != 0;
	struct session session = { 0 };

	if (!to_file && isatty(STDOUT_FILENO))
		cli_usage_error("a trace is not text: give --output, or pipe it to a filter");
	set_defaults(config.has_snapshot, command.len > 0);
	session.fd = target_connect((pid_t)pid, &session.target);

	/* Only now, so that a wrong --pid does not empty an earlier trace. */
	struct output *output = to_file ? output_create(path) : &standard_output;

	session.out = output->fd;
	session.out_name = output->name;
	session.timeout_s = timeout_s;
	session.buffer_mb = (uint32_t)buffer_mb;
	session.awaits_meters = meters.len > 0 && command.len > 0;
	stop_watch(0);
	session_start(&session, &config);
	session.started_at = now();
	await_meters(&session);
	if (command.len > 0)
		record_command(&session, now() + duration_s, command.at, config.has_counters);
	else
		record(&session, now() + duration_s);
	if (is_cut_short)
		die("%s: the reader fell %" PRIu64 " MB behind, so the trace was ended early",
		    output->name, buffer_mb);
	output->started = true;
	if (to_file)
		output_close(output);
	return cli_finish(EXIT_FINE);
}
