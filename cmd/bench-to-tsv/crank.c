/* crank's --json: the results of each of a scenario's jobs, such as the server and its load. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

enum { MIB = 1 << 20 };

static const char OF_LOAD[] = "^(?<tool>http|wrk2?|bombardier|httpclient|h2load)/(?<name>.*)";

/* The others describe the build or the machine, or grow with the requests that were served. */
static const struct {
	const char *name, *column;
	double scale;
} FIGURES[] = {
	{ "rps/mean", "requests_per_s", 1 },
	{ "throughput", "bytes_per_s", MIB },
	{ "firstrequest", "first_request_ns", 1e6 },
	{ "benchmarks/working-set", "max_rss_bytes", MIB },
	{ "benchmarks/private-memory", "private_bytes", MIB },
	{ "benchmarks/start-time", "start_ns", 1e6 },
	{ "benchmarks/published-size", "published_bytes", 1024 },
};

/* Latencies are in milliseconds, but bombardier's were once in microseconds. */
static double latency_scale(struct json job, const char *key)
{
	struct json metadata = json_member(job, "metadata");

	if (json_object_is_type(metadata.value, json_type_array))
		FOR_ITEMS (about, metadata)
			if (view_is(member_text(about, "name"), key) &&
			    text_matches(member_text(about, "description"),
					 "\\((?<unit>[num]?s)\\)"))
				return nanoseconds_in(captured("unit"));
	return view_starts_with(view_of(key), "bombardier/") ? 1e3 : 1e6;
}

static void set_figure(struct sample *sample, struct view name, double value)
{
	for (size_t i = 0; i < LENGTH_OF(FIGURES); i++)
		if (view_is(name, FIGURES[i].name))
			set_own(sample, FIGURES[i].column, value * FIGURES[i].scale);
}

/* A load generator gives most results twice: under its own name, and under http. */
static void add_load_result(struct benchmark *benchmark, struct json job, struct json result)
{
	struct view name = captured("name");
	double value = json_real(result);

	if (!view_is(captured("tool"), "http") &&
	    json_has(json_member(job, "results"), results_format("http/%s", name.at).at))
		return;
	if (view_is(name, "rps/mean") ? value == 0
				      : value > 0 && text_matches(name, "(?:badresponses|errors)$"))
		fail_benchmark(benchmark, results_format("%s is %.0f", result.key, value));
	set_figure(benchmark->last, name, value);
	if (view_take(&name, "latency/") && text_matches(name, "^(?:mean|max|\\d+)$")) {
		value *= latency_scale(job, result.key);
		set_own(benchmark->last,
			results_format("latency_%s%s_ns", name.at[0] == 'm' ? "" : "p", name.at).at,
			value > 0 ? value : NAN);
	}
}

static bool is_load(struct json job)
{
	FOR_MEMBERS (result, json_member(job, "results"))
		if (text_matches(view_of(result.key), OF_LOAD))
			return true;
	return false;
}

/* What tells scenarios apart is in the properties and in a job's variables, if anywhere. */
static struct view settings_of(struct json properties, struct json job)
{
	struct buf lines = { 0 };

	FOR_MEMBERS (property, properties)
		if (strcmp(property.key, "command-line") != 0)
			buf_printf(&lines, "%s=%s\n", property.key, json_shown(property));
	FOR_MEMBERS (variable, json_member(job, "variables"))
		if (!json_has(properties, variable.key))
			buf_printf(&lines, "%s=%s\n", variable.key, json_shown(variable));
	return results_keep(results_take(&lines));
}

static void add_job(struct json properties, struct json job)
{
	struct benchmark *benchmark =
		add_benchmark(view_of(job.key), member_text(properties, "scenario"));
	struct sample *sample = add_sample(benchmark);
	bool is_server = !is_load(job);

	benchmark->settings = settings_of(properties, job);
	FOR_MEMBERS (result, json_member(job, "results")) {
		struct view name = view_of(result.key);

		if (!json_is_number(result))
			continue;
		if (text_matches(name, OF_LOAD))
			add_load_result(benchmark, job, result);
		else if (!view_starts_with(name, "benchmarks/") && !view_find(name, "-counter/"))
			set_counter(sample, name, json_real(result));
		else if (is_server)
			set_figure(sample, name, json_real(result));
	}
}

/* A job that runs BenchmarkDotNet passes on a part of its brief report. */
static void add_dotnet_benchmarks(struct json reports)
{
	FOR_ITEMS (report, reports) {
		struct json statistics = json_member(report, "statistics");
		struct benchmark *benchmark =
			add_benchmark(member_text(report, "fullName"), VIEW(""));

		if (isnan(member_real(statistics, "mean")))
			continue;
		add_timings(benchmark, (struct json){ 0 }, json_member(statistics, "median"),
			    json_member(statistics, "mean"), 1);
		set_own(benchmark->last, "allocated_bytes",
			member_real(json_member(report, "memory"), "bytesAllocatedPerOperation"));
	}
}

void read_crank_json(struct reader *reader)
{
	struct json all = json_member(reader->document, "jobResults");
	struct json reports = json_member(reader->document, "benchmarks");

	add_dotnet_benchmarks(reports);
	FOR_MEMBERS (job, json_member(all, "jobs")) {
		if (json_count(reports) == 0)
			add_dotnet_benchmarks(json_member(job, "benchmarks"));
		add_job(json_member(all, "properties"), job);
	}
	if (json_integer(json_member(reader->document, "returnCode")) == 0)
		return;
	FOR_EACH (benchmark, current_run())
		fail_benchmark(*benchmark, VIEW("crank's returnCode says that a job failed"));
}
