/* JMH's -rf json: an array of results, whose rawData has a list of iterations for each fork. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

struct result {
	struct reader *reader;
	struct benchmark *benchmark;
	double threads;
};

/* One benchmark may run in several modes, and on several JVMs. */
static struct benchmark *benchmark_of(struct reader *reader, struct json object, double threads)
{
	struct view mode = member_text(object, "mode");
	struct view jdk = member_text(object, "jdkVersion");
	struct benchmark *benchmark;
	struct buf text = { 0 };

	buf_add(&text, member_text(object, "benchmark"));
	if (text.len == 0)
		die_at_line(reader->input,
			    "this JSON array is not JMH's: an item has no \"benchmark\"");
	add_parameters(&text, json_member(object, "params"), ": ");
	if (threads > 1)
		mode = results_format(reader->results, "%.*s, %.0f threads", VIEW_ARGS(mode),
				      threads);
	benchmark = add_benchmark(reader->results, buf_view(&text), mode);
	text.len = 0;
	buf_printf(&text, "%s%.*s\n", jdk.len > 0 ? "JDK " : "", VIEW_ARGS(jdk));
	FOR_ITEMS (argument, json_member(object, "jvmArgs"))
		buf_printf(&text, "%s%s", argument.number > 1 ? " " : "", json_shown(argument));
	benchmark->settings = results_keep(reader->results, buf_view(&text));
	buf_free(&text);
	return benchmark;
}

/* What makes "us/op" nanoseconds, or "ops/ms" operations a second. NAN for any other unit. */
static double scale_of(struct view unit, bool *is_rate)
{
	*is_rate = view_take(&unit, "ops/");
	if (view_ends_with(unit, "/op"))
		unit.len -= strlen("/op");
	return *is_rate ? 1e9 / nanoseconds_in(unit) : nanoseconds_in(unit);
}

/* In the mode `sample`, an iteration is pairs of a time and its count. Its score is their mean. */
static double mean_of_histogram(struct json pairs)
{
	double sum = 0, count = 0;

	FOR_ITEMS (pair, pairs) {
		sum += json_real(json_item(pair, 0)) * json_real(json_item(pair, 1));
		count += json_real(json_item(pair, 1));
	}
	return sum / count;
}

/* A throughput is that of all threads together. */
static void add_score(const struct result *result, double score, bool is_rate)
{
	struct results *results = result->reader->results;

	if (!isfinite(score) || (is_rate && score == 0))
		fail_benchmark(results, result->benchmark, VIEW("an iteration has no score"));
	else if (is_rate)
		set_own(results,
			add_timing(results, result->benchmark, result->threads * 1e9 / score),
			"ops_per_s", score);
	else
		add_timing(results, result->benchmark, score);
}

static void add_primary(const struct result *result, struct json metric)
{
	struct reader *reader = result->reader;
	struct json histograms = json_member(metric, "rawDataHistogram");
	struct json forks = histograms.value ? histograms : json_member(metric, "rawData");
	struct view unit = member_text(metric, "scoreUnit");
	bool is_rate;
	double scale = scale_of(unit, &is_rate);

	if (isnan(scale))
		die("%s: scoreUnit: %s is not a time or a throughput", reader->input->name,
		    quoted(unit));
	FOR_ITEMS (fork, forks) {
		result->benchmark->fork = (uint32_t)fork.number;
		FOR_ITEMS (score, fork)
			add_score(result,
				  scale * (histograms.value ? mean_of_histogram : json_real)(score),
				  is_rate);
	}
	if (!result->benchmark->first) /* with -Djmh.json.rawData=false */
		add_score(result, member_real(metric, "score") * scale, is_rate);
}

/* Returns whether every sample had a score. Those of a profiler may skip iterations. */
static bool pair_with_samples(const struct result *result, struct json forks)
{
	const struct sample *sample = result->benchmark->first;

	FOR_ITEMS (fork, forks)
		for (size_t count = json_count(fork); count > 0; count--, sample = sample->next)
			if (!sample || sample->fork != fork.number)
				return false;
	return !sample;
}

static void set_secondary(const struct result *result, struct json metric, size_t measure,
			  double scale, bool is_whole)
{
	struct reader *reader = result->reader;
	struct json forks = json_member(metric, "rawData");
	struct sample *sample = result->benchmark->first;
	double score = member_real(metric, "score") * scale;

	if (!pair_with_samples(result, forks)) {
		set_value(reader->results, &result->benchmark->once, measure,
			  is_whole ? round(score) : score);
		return;
	}
	FOR_ITEMS (fork, forks) {
		FOR_ITEMS (one, fork) {
			score = json_real(one) * scale;
			set_value(reader->results, sample, measure,
				  is_whole ? round(score) : score);
			sample = sample->next;
		}
	}
}

/*
 * Before version 1.37, a middle dot marks the names of profilers and percentiles. The GC
 * profiler's other figures are for a stretch of time, so that faster code would look worse.
 */
static void add_secondary(const struct result *result, struct view name, struct json metric)
{
	struct reader *reader = result->reader;
	struct results *results = reader->results;
	struct view unit = member_text(metric, "scoreUnit");
	bool is_rate;
	double scale = scale_of(unit, &is_rate);

	view_take(&name, "\u00B7");
	if (view_is(name, "gc.alloc.rate.norm")) { /* whose fraction is the harness's own */
		set_secondary(result, metric,
			      own_measure(&results->measures, VIEW("allocated_bytes")), 1, true);
		return;
	}
	if (view_starts_with(name, "gc.") || isnan(member_real(metric, "score")))
		return;
	if (!isnan(scale))
		unit = is_rate ? VIEW("/s") : VIEW("ns");
	name = results_format(results, "%.*s %.*s", VIEW_ARGS(name), VIEW_ARGS(unit));
	set_secondary(result, metric, counter_measure(&results->measures, name, name),
		      isnan(scale) ? 1 : scale, false);
}

void read_jmh_json(struct reader *reader)
{
	FOR_ITEMS (object, reader->document) {
		double threads = fmax(member_real(object, "threads"), 1);
		struct result result = { reader, benchmark_of(reader, object, threads), threads };

		add_primary(&result, json_member(object, "primaryMetric"));
		FOR_MEMBERS (metric, json_member(object, "secondaryMetrics"))
			add_secondary(&result, view_of(metric.key), metric);
	}
}
