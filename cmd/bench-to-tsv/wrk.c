/* The report of wrk, and of wrk2, which adds percentiles. Each report is one sample. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

#define AMOUNT "(?<amount>\\d+\\.\\d\\d)"
#define TIME AMOUNT "(?<unit>us|ms|s|m|h)"
#define A_LINE "a line of a report as wrk prints it"
#define LOOPBACK "(?:localhost|127[\\d.]+|\\[::1\\])"

/* The kernel picks ports from 32768 up, and another one for each launch of a service. */
static const char PICKED_PORT[] = "^(?<host>\\w+://" LOOPBACK ":)"
				  "(?:3[3-9]\\d{3}|32[89]\\d\\d|327[7-9]\\d|3276[89]|[4-6]\\d{4})"
				  "(?<path>(?:[/?].*)?)$";

struct log {
	struct reader *reader;
	struct view url;          /* of the report that has not ended yet, or empty */
	struct benchmark *target; /* known from the report's second line */
	struct buf errors;
	double planned_ns, duration_ns, threads, connections, latency_ns, rate;
	bool has_latency, has_requests, has_rate;
	bool is_paced; /* wrk2 leaves connections idle to keep to its rate */
};

static struct benchmark *benchmark_of(struct log *wrk, struct view job)
{
	struct view name = wrk->url;

	if (text_matches(name, PICKED_PORT))
		name = results_format("%.*s*%.*s", VIEW_ARGS(captured("host")),
				      VIEW_ARGS(captured("path")));
	return get_benchmark(name, job);
}

static void end_report(struct log *wrk)
{
	if (wrk->url.len > 0) {
		struct benchmark *target = wrk->target ? wrk->target : benchmark_of(wrk, VIEW(""));

		fail_benchmark(target, results_format("its report lacks figures by line %ju",
						      (uintmax_t)wrk->reader->input->line));
	}
	end_run();
	buf_free(&wrk->errors);
	*wrk = (struct log){ .reader = wrk->reader };
}

static void on_start(struct log *wrk)
{
	end_report(wrk);
	wrk->url = kept("url");
	wrk->planned_ns = captured_time("amount", "unit");
}

static void on_load(struct log *wrk)
{
	wrk->threads = captured_real("threads");
	wrk->connections = captured_real("connections");
	if (wrk->url.len == 0 || wrk->target)
		refuse_line(wrk->reader, "in its place in a report of wrk");
	wrk->target = benchmark_of(
		wrk, results_keep(results_format("-t%.0f -c%.0f", wrk->threads, wrk->connections)));
	add_sample(wrk->target);
}

/* wrk prints 0.00us for a latency that it could not work out, as with pipelined requests. */
static double latency_ns(const char *amount, const char *unit)
{
	double time_ns = captured_time(amount, unit);

	return time_ns > 0 ? time_ns : NAN;
}

static void on_latency(struct log *wrk)
{
	wrk->latency_ns = latency_ns("amount", "unit");
	set_own(wrk->target->last, "latency_mean_ns", wrk->latency_ns);
	set_own(wrk->target->last, "latency_max_ns", latency_ns("max", "max_unit"));
	wrk->has_latency = true;
}

static void on_percentile(struct log *wrk)
{
	struct view name = results_format("latency p%g ns", captured_real("share"));
	struct measure *measure = counter_measure(name, name);

	/* wrk2 -U goes on to those without its correction. */
	if (!find_value(wrk->target->last, measure))
		set_value(wrk->target->last, measure, latency_ns("amount", "unit"));
}

static void on_requests(struct log *wrk)
{
	if (captured_real("count") == 0)
		buf_add_str(&wrk->errors, "no request was answered");
	wrk->duration_ns = captured_time("amount", "unit");
	wrk->has_requests = true;
}

static void on_errors(struct log *wrk)
{
	buf_add_part(&wrk->errors, "; ", view_trim(wrk->reader->line));
}

static void on_rate(struct log *wrk)
{
	wrk->rate = captured_real("amount");
	set_own(wrk->target->last, "requests_per_s", wrk->rate);
	wrk->has_rate = true;
}

static void on_pace(struct log *wrk)
{
	wrk->is_paced = true;
}

/*
 * wrk counts a timeout only when the answer comes, so a connection that hangs leaves no error. But
 * latency times rate is the number of connections that awaited a counted answer (Little's law), and
 * wrk keeps all busy. Where wrk itself is the limit, about half are; then each is idle only
 * briefly. So is one that connects anew for each request, if that is to this machine.
 */
static void check_connections(struct log *wrk)
{
	double per_thread = floor(wrk->connections / wrk->threads),
	       open = per_thread * wrk->threads;
	double busy = wrk->latency_ns * (wrk->rate / 1e9 + open / wrk->duration_ns);
	double idle_ns = open * 1e9 / wrk->rate - wrk->latency_ns;
	bool is_surely_idle =
		idle_ns > 1e6 + 5e4 * per_thread && text_matches(wrk->url, "^http://" LOOPBACK);

	if (!wrk->is_paced && !wrk->reader->accepts_idle &&
	    busy < open * (is_surely_idle ? 0.8 : 0.45))
		buf_printf(&wrk->errors,
			   "latency times rate shows only %.1f of %.0f connections at work, so the "
			   "others hung; if a script delays its requests, pass --idle-ok",
			   busy, open);
}

static void on_transfer(struct log *wrk)
{

	set_own(wrk->target->last, "bytes_per_s",
		captured_real("amount") * prefix_scale(captured("prefix"), 1024));
	/* The first line rounds to whole minutes or hours. */
	if (wrk->errors.len == 0 && wrk->has_requests && wrk->duration_ns < wrk->planned_ns / 2)
		buf_printf(&wrk->errors, "a test of %g s ended after %g s", wrk->planned_ns / 1e9,
			   wrk->duration_ns / 1e9);
	if (wrk->errors.len == 0 && wrk->has_latency && wrk->has_requests && wrk->has_rate)
		check_connections(wrk);
	if (wrk->errors.len > 0)
		fail_benchmark(wrk->target, buf_view(&wrk->errors));
	if (wrk->has_latency && wrk->has_requests && wrk->has_rate)
		wrk->url = VIEW("");
	end_report(wrk);
}

static void on_no_connection(struct log *wrk)
{
	fail_benchmark(get_benchmark(captured("address"), VIEW("")), wrk->reader->line);
}

static const struct rule RULES[] = {
	{ "^Running (?<amount>\\d+)(?<unit>[smh]) test @ (?<url>\\S+)", .handle = on_start },
	{ "^unable to (?:connect to|resolve) (?<address>\\S+:\\S+) ", .handle = on_no_connection },
	{ "^ *(?<threads>\\d+) threads and (?<connections>\\d+) connections *$",
	  .handle = on_load },
	{ "^ *Latency +" TIME " +\\S+ +(?<max>\\d+\\.\\d\\d)(?<max_unit>us|ms|s|m|h) ", on_latency,
	  .within_benchmark = true },
	{ "^ *(?<share>[\\d.]+)% +" TIME " *$", on_percentile, .within_benchmark = true },
	{ "^ *(?<count>\\d+) requests in " TIME, on_requests, .within_benchmark = true },
	{ "^ *(?:Thread calibration: |Req/Sec +-?nan|Latency Distribution \\(Hdr)", on_pace,
	  .within_benchmark = true },
	{ "^ *(?:Socket errors|Non-2xx or 3xx responses):", on_errors, .within_benchmark = true },
	{ "^Requests/sec: *" AMOUNT " *$", on_rate, .within_benchmark = true },
	{ "^Transfer/sec: *" AMOUNT "(?<prefix>[KMGTP]?)B *$", on_transfer,
	  .within_benchmark = true },
	{ "^ *(?:Latency +\\d|[\\d.]+% +\\d)", .is_not = A_LINE, .within_benchmark = true },
	{ "^(?:Requests|Transfer)/sec:", .is_not = A_LINE },
	{ 0 },
};

void read_wrk(struct reader *reader)
{
	struct log wrk = { .reader = reader };

	follow_rules(reader, RULES, &wrk, &wrk.target);
	end_report(&wrk);
}
