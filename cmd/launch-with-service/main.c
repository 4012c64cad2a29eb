/* launch-with-service: start a service, wait until it is ready, run a load on it, and stop it. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/launch-with-service/service.h"
#include "common/io/cli.h"
#include "common/io/output.h"
#include "common/proc/stop.h"

static struct pattern *ready;
static double ready_timeout = 60;

static const struct cli_option options[] = {
	{ "ready", 0, "RE", "the line of SERVICE's output that says it is ready; required",
	  CLI_PATTERN(&ready) },
	{ "ready-timeout", 0, "DURATION", "wait this long for that line (default 60s; 0: no limit)",
	  CLI_SECONDS(&ready_timeout) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "launch-with-service",
	.summary = "run a load against a service that is started for it",
	.operands = "SERVICE LOAD",
	.min_operands = 2,
	.max_operands = 2,
	.details =
		"Both are run by sh -c. LOAD gets RE's named groups and service_pid as variables.",
	.example = "launch-with-service --ready 'on (?<url>http\\S+)' ./serve 'wrk \"$url\"'",
	.options = options,
};

enum event { NOTHING, SERVICE_ENDED, LOAD_ENDED, TOLD_TO_STOP };

/* Passes on the service's output while it waits. `load` may be NULL. */
static enum event await_event(struct service *service, const struct child *load, double deadline)
{
	enum { OUTPUT, SERVICE, LOAD, STOP, COUNT };
	struct pollfd events[COUNT] = {
		[OUTPUT] = { service->output, POLLIN, 0 },
		[SERVICE] = { service->child.fd, POLLIN, 0 },
		[LOAD] = { load ? load->fd : -1, POLLIN, 0 },
		[STOP] = { stop_lifeline(), POLLIN, 0 },
	};

	poll_until(events, COUNT, deadline);
	service_read(service);
	if (stop_signal())
		return TOLD_TO_STOP;
	return events[SERVICE].revents ? SERVICE_ENDED
	       : events[LOAD].revents  ? LOAD_ENDED
				       : NOTHING;
}

static int signal_to_end_with(void)
{
	return stop_signal() ? stop_signal() : SIGTERM;
}

static _Noreturn void die_of_end(const char *who, int wait_status, const char *when)
{
	static struct buf how;

	process_describe(&how, wait_status);
	die("the %s %s%s", who, buf_str(&how), when);
}

static void await_ready(struct service *service)
{
	double deadline = ready_timeout > 0 ? now() + ready_timeout : INFINITY;
	enum event event = NOTHING;

	while (event == NOTHING && !service->is_ready && now() < deadline)
		event = await_event(service, NULL, deadline);
	if (event == NOTHING && service->is_ready)
		return;

	int wait_status = service_finish(service, signal_to_end_with());

	stop_die_if_signalled();
	if (event == SERVICE_ENDED)
		die_of_end("service", wait_status,
			   service->is_ready ? " before the load began" : " before it was ready");
	die("the service was not ready after %.9g s: no line of its output matched /%s/",
	    ready_timeout, ready->source);
}

/* A crash at the last request may be seen only once we have begun to stop the service. */
static bool is_crash(int wait_status, double stopping_s)
{
	int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : SIGTERM;

	return number != SIGTERM && (number != SIGKILL || stopping_s < GRACE_S);
}

static void run_load(struct service *service, const char *script)
{
	enum event event = NOTHING;
	struct child load;

	child_start_script(&load, script, (struct process_streams){ INHERIT, INHERIT, INHERIT });
	while (event == NOTHING)
		event = await_event(service, &load, INFINITY);

	int load_status = child_finish(&load, signal_to_end_with());
	double stopping = now();
	int service_status = service_finish(service, signal_to_end_with());

	stop_die_if_signalled();
	if (event == SERVICE_ENDED || is_crash(service_status, now() - stopping))
		die_of_end("service", service_status, " under the load");
	if (load_status != 0) {
		trouble_status = shell_status(load_status);
		die_of_end("load", load_status, "");
	}
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);

	if (!ready)
		cli_usage_error("--ready is required");
	stop_watch(4 * GRACE_S);

	struct service service = service_start(operands.at[0], ready);

	await_ready(&service);
	run_load(&service, operands.at[1]);
	return cli_finish(EXIT_FINE);
}
