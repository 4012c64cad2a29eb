/* JMH's -rf json: an array of results, whose rawData has a list of iterations for each fork. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/jmh.h"

static void start_benchmark(struct jmh *jmh, struct json result)
{
	struct view jdk = member_text(result, "jdkVersion");
	struct view name = member_text(result, "benchmark");
	struct buf settings = { 0 };

	if (name.len == 0)
		die_at_line(results_input(),
			    "this JSON array is not JMH's: an item has no \"benchmark\"");
	buf_printf(&settings, "%s%s\n", jdk.len > 0 ? "JDK " : "", jdk.at);
	FOR_ITEMS (argument, json_member(result, "jvmArgs"))
		buf_printf(&settings, "%s%s", argument.number > 1 ? " " : "", json_shown(argument));
	jmh->threads = fmax(member_real(result, "threads"), 1);
	jmh->iteration_ns = jmh_duration_ns(member_text(result, "measurementTime"));
	name = results_keep(with_parameters(name, json_member(result, "params"), ": "));
	jmh_start(jmh, name, member_text(result, "mode"), buf_view(&settings));
	buf_free(&settings);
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

/* A benchmark that throws part way keeps the iterations before that, and JMH exits 0. */
static void add_primary(const struct jmh *jmh, struct json result)
{
	struct json metric = json_member(result, "primaryMetric");
	bool has_histograms = json_has(metric, "rawDataHistogram");
	struct view unit = member_text(metric, "scoreUnit");
	double planned = fmax(member_real(result, "forks"), 1) *
			 member_real(result, "measurementIterations");
	double count = 0;

	FOR_ITEMS (fork, json_member(metric, has_histograms ? "rawDataHistogram" : "rawData")) {
		jmh->benchmark->fork = (uint32_t)fork.number;
		count += (double)json_count(fork);
		FOR_ITEMS (score, fork)
			jmh_add_score(jmh, (has_histograms ? mean_of_histogram : json_real)(score),
				      unit);
	}
	if (count == 0) /* with -Djmh.json.rawData=false */
		jmh_add_score(jmh, member_real(metric, "score"), unit);
	else if (count < planned)
		fail_benchmark(
			jmh->benchmark,
			results_format("it has %.0f of %.0f iterations; JMH's log has the cause",
				       count, planned));
}

/* Those of a profiler may skip iterations. */
static bool has_score_for_each(const struct sample *sample, struct json forks)
{
	FOR_ITEMS (fork, forks)
		for (size_t count = json_count(fork); count > 0; count--, sample = sample->next)
			if (!sample || sample->fork != fork.number)
				return false;
	return !sample;
}

static void add_secondary(const struct jmh *jmh, struct json metric)
{
	struct json forks = json_member(metric, "rawData");
	struct view name = view_of(metric.key), unit = member_text(metric, "scoreUnit");
	struct sample *sample = jmh->benchmark->first;

	if (!has_score_for_each(sample, forks)) {
		jmh_set_secondary(jmh, &jmh->benchmark->once, name, member_real(metric, "score"),
				  unit);
		return;
	}
	FOR_ITEMS (fork, forks) {
		FOR_ITEMS (score, fork) {
			jmh_set_secondary(jmh, sample, name, json_real(score), unit);
			sample = sample->next;
		}
	}
}

void read_jmh_json(struct reader *reader)
{
	struct jmh jmh = { 0 };

	FOR_ITEMS (result, reader->document) {
		start_benchmark(&jmh, result);
		add_primary(&jmh, result);
		FOR_MEMBERS (metric, json_member(result, "secondaryMetrics"))
			add_secondary(&jmh, metric);
	}
}
