/* JMH's -rf json: an array of results, whose rawData has a list of iterations for each fork. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

struct result {
	struct reader *reader;
	struct benchmark *benchmark;
	double threads;
};

/* One benchmark may run in several modes, and on several JVMs. */
static struct benchmark *benchmark_of(struct reader *reader, json_object *object, double threads)
{
	json_object *arguments = member_array(reader, object, "jvmArgs");
	struct view mode = member_text(reader, object, "mode");
	struct view jdk = member_text(reader, object, "jdkVersion");
	struct benchmark *benchmark;
	struct buf text = { 0 };

	buf_add(&text, member_text(reader, object, "benchmark"));
	if (text.len == 0)
		die_at_line(reader->input,
			    "this JSON array is not JMH's: an item has no \"benchmark\"");
	add_members(&text, member_object(reader, object, "params"), ": ");
	if (threads > 1)
		mode = results_format(reader->results, "%.*s, %.0f threads", VIEW_ARGS(mode),
				      threads);
	benchmark = add_benchmark(reader->results, buf_view(&text), mode);
	text.len = 0;
	buf_printf(&text, "%s%.*s\n", jdk.len > 0 ? "JDK " : "", VIEW_ARGS(jdk));
	for (size_t i = 0; i < item_count(arguments); i++)
		buf_printf(&text, "%s%s", i > 0 ? " " : "",
			   view_of(json_object_get_string(item_at(arguments, i))).at);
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
static double mean_of_histogram(const struct reader *reader, json_object *pairs)
{
	double sum = 0, count = 0;

	for (size_t i = 0; i < item_count(pairs); i++) {
		json_object *pair = item_array(reader, pairs, i, "rawDataHistogram");
		double times = item_real(reader, pair, 1, "rawDataHistogram");

		sum += item_real(reader, pair, 0, "rawDataHistogram") * times;
		count += times;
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

static void add_primary(const struct result *result, json_object *metric)
{
	struct reader *reader = result->reader;
	json_object *histograms = member_array(reader, metric, "rawDataHistogram");
	json_object *forks = histograms ? histograms : member_array(reader, metric, "rawData");
	struct view unit = member_text(reader, metric, "scoreUnit");
	bool is_rate;
	double scale = scale_of(unit, &is_rate);

	if (isnan(scale))
		die("%s: scoreUnit: %s is not a time or a throughput", reader->input->name,
		    quoted(unit));
	for (uint32_t fork = 0; fork < item_count(forks); fork++) {
		json_object *scores = item_array(reader, forks, fork, "rawData");

		result->benchmark->fork = fork;
		for (size_t i = 0; i < item_count(scores); i++) {
			double score =
				histograms
					? mean_of_histogram(reader, item_array(reader, scores, i,
									       "rawDataHistogram"))
					: item_real(reader, scores, i, "rawData");

			add_score(result, score * scale, is_rate);
		}
	}
	if (!result->benchmark->first) /* with -Djmh.json.rawData=false */
		add_score(result, member_real(reader, metric, "score") * scale, is_rate);
}

/* Returns whether every sample had a score. Those of a profiler may skip iterations. */
static bool pair_with_samples(const struct result *result, json_object *forks)
{
	const struct sample *sample = result->benchmark->first;

	for (size_t fork = 0; fork < item_count(forks); fork++) {
		size_t count = item_count(item_array(result->reader, forks, fork, "rawData"));

		for (; count > 0; count--, sample = sample->next)
			if (!sample || sample->fork != fork)
				return false;
	}
	return !sample;
}

static void set_secondary(const struct result *result, json_object *metric, size_t measure,
			  double scale, bool is_whole)
{
	struct reader *reader = result->reader;
	json_object *forks = member_array(reader, metric, "rawData");
	struct sample *sample = result->benchmark->first;
	double score = member_real(reader, metric, "score") * scale;

	if (!pair_with_samples(result, forks)) {
		set_value(reader->results, &result->benchmark->once, measure,
			  is_whole ? round(score) : score);
		return;
	}
	for (size_t fork = 0; fork < item_count(forks); fork++) {
		for (size_t i = 0; i < item_count(item_at(forks, fork));
		     i++, sample = sample->next) {
			score = item_real(reader, item_at(forks, fork), i, "rawData") * scale;
			set_value(reader->results, sample, measure,
				  is_whole ? round(score) : score);
		}
	}
}

/*
 * Before version 1.37, a middle dot marks the names of profilers and percentiles. The GC
 * profiler's other figures are for a stretch of time, so that faster code would look worse.
 */
static void add_secondary(const struct result *result, struct view name, json_object *metric)
{
	struct reader *reader = result->reader;
	struct results *results = reader->results;
	struct view unit = member_text(reader, metric, "scoreUnit");
	bool is_rate;
	double scale = scale_of(unit, &is_rate);

	view_take(&name, "\u00B7");
	if (view_is(name, "gc.alloc.rate.norm")) { /* whose fraction is the harness's own */
		set_secondary(result, metric,
			      own_measure(&results->measures, VIEW("allocated_bytes")), 1, true);
		return;
	}
	if (view_starts_with(name, "gc.") || isnan(member_real(reader, metric, "score")))
		return;
	if (!isnan(scale))
		unit = is_rate ? VIEW("/s") : VIEW("ns");
	name = results_format(results, "%.*s %.*s", VIEW_ARGS(name), VIEW_ARGS(unit));
	set_secondary(result, metric, counter_measure(&results->measures, name, name),
		      isnan(scale) ? 1 : scale, false);
}

void read_jmh_json(struct reader *reader)
{
	for (size_t i = 0; i < item_count(reader->document); i++) {
		json_object *object = item_at(reader->document, i);
		json_object *secondary = member_object(reader, object, "secondaryMetrics");
		double threads = fmax(member_real(reader, object, "threads"), 1);
		struct result result = { reader, benchmark_of(reader, object, threads), threads };
		struct json_object_iter metric;

		add_primary(&result, member_object(reader, object, "primaryMetric"));
		if (!secondary)
			continue;
		json_object_object_foreachC(secondary, metric)
		{
			add_secondary(&result, view_of(metric.key), metric.val);
		}
	}
}
