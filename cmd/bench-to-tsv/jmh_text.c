/* JMH's console output, its summary table and its CSV. All print numbers in the JVM's locale. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/jmh.h"

/* What is too small for its decimals is given as "≈ 0", or as a power of ten. */
#define SCORE "(?<score>\\d++[.,](?<decimals>\\d++)|NaN|[\u2248?\uFFFD] (?:0|10\\S++))"
#define SCORE_AND_UNIT SCORE "(?: \\S+\\(99[.,]9%\\) \\S+)? (?<unit>\\S+)$"

/* Of the latest match. Sets the step of its last digit. */
static double captured_score(struct jmh *jmh)
{
	size_t decimals = captured("decimals").len;

	jmh->step = pow(10, decimals > 0 ? -(double)decimals : -3);
	if (decimals > 0)
		return captured_real("score");
	return view_is(captured("score"), "NaN") ? NAN : 0;
}

/* A row of a summary is a benchmark's mean or, named BENCHMARK:LABEL, a secondary result of it. */
static void add_summary_row(struct jmh *jmh, struct view label, struct buf *parameters,
			    struct view mode, double score, struct view unit)
{
	struct view method;

	view_split(&label, ':', &method);
	if (!label.at) {
		if (parameters->len > 0)
			method =
				results_format("%.*s (%s)", VIEW_ARGS(method), buf_str(parameters));
		jmh_start(jmh, results_keep(method), mode, VIEW(""));
		jmh_add_score(jmh, score, unit);
	} else if (jmh->benchmark && jmh->benchmark->last) {
		jmh_set_secondary(jmh, jmh->benchmark->last, label, score, unit);
	}
	buf_free(parameters);
}

static void add_parameter(struct buf *to, struct view key, struct view value)
{
	buf_printf(buf_separate(to, ", "), "%.*s: %.*s", VIEW_ARGS(key), VIEW_ARGS(value));
}

void read_jmh_csv(struct reader *reader)
{
	struct csv_reader *csv = open_csv_here(reader);
	struct jmh jmh = { .iteration_ns = NAN };
	size_t name = csv_require(csv, "Benchmark"), mode = csv_require(csv, "Mode");
	size_t score = csv_require(csv, "Score"), unit = csv_require(csv, "Unit");

	while (csv_next(csv)) {
		struct buf parameters = { 0 };

		for (size_t i = 0; i < csv->width; i++) {
			struct view key = csv->names[i];

			if (view_take(&key, "Param: ") && csv_text(csv, i).len > 0)
				add_parameter(&parameters, key, csv_text(csv, i));
		}
		jmh.threads = fmax(csv_number(csv, csv_require(csv, "Threads")).real, 1);
		/* A spreadsheet drops the zeros at the end of JMH's six decimals. */
		if (!text_matches(csv_text(csv, score),
				  "^(?:(?<score>\\d+(?:[.,]\\d+)?(?:[Ee][-+]?\\d+)?)|NaN)$"))
			csv_refuse(csv, score, "a number");
		jmh.step = 1e-6;
		add_summary_row(&jmh, csv_text(csv, name), &parameters, csv_text(csv, mode),
				captured("score").len > 0 ? captured_real("score") : NAN,
				csv_text(csv, unit));
	}
	csv_close(csv);
}

struct log {
	struct reader *reader;
	struct jmh jmh;
	struct view name, mode, jdk, options; /* of the heading, until its benchmark has started */
	struct view table_keys;               /* as "(size) (text)"; zeroed outside a table */
	bool is_running;                      /* a run has begun, and is not complete */
	bool has_iterations;                  /* so the table after them adds nothing */
	bool is_warmup_fork, awaits_score, is_after_score, awaits_cause;
};

/* The heading is over at the first line that needs its benchmark. */
static struct benchmark *current(struct log *log)
{
	if (log->name.len > 0)
		jmh_start(&log->jmh, log->name, log->mode,
			  results_keep(results_format("%.*s\n%.*s", VIEW_ARGS(log->jdk),
						      VIEW_ARGS(log->options))));
	log->name.len = 0;
	if (!log->jmh.benchmark)
		refuse_line(log->reader, "under a heading that names its benchmark");
	return log->jmh.benchmark;
}

static void end_iteration(struct log *log)
{
	if (log->awaits_score)
		fail_benchmark(current(log), VIEW("an iteration has no score"));
	log->awaits_score = log->is_after_score = log->awaits_cause = false;
}

static void on_heading(struct log *log)
{
	static const char SHORT_MODES[] = "thrpt avgt sample ss";
	struct view key = captured("key"), value = kept("value");

	end_iteration(log);
	if (view_is(key, "VM version"))
		view_split(&value, ',', &log->jdk);
	else if (view_is(key, "VM options"))
		log->options = view_is(value, "<none>") ? VIEW("") : value;
	else if (view_is(key, "Measurement") && view_split(&value, ',', &key))
		log->jmh.iteration_ns = jmh_duration_ns(value);
	else if (view_is(key, "Threads"))
		parse_real(view_word(&value), &log->jmh.threads);
	else if (view_is(key, "Benchmark mode"))
		log->mode = word_at(
			SHORT_MODES,
			view_place_among(view_word(&value), "Throughput, Average Sampling Single"));
}

static void on_benchmark(struct log *log)
{
	end_iteration(log);
	if (log->name.len > 0)
		current(log);
	if (!log->is_running)
		end_run();
	log->name = kept("name");
	log->table_keys = (struct view){ 0 };
	log->is_running = log->has_iterations = true;
}

static void on_parameters(struct log *log)
{
	struct view rest = captured("list");
	struct buf list = { 0 };

	while (text_matches(rest, "^(?<key>\\w+) = (?<value>.*?)(?:, (?<rest>\\w+ = .*))?$")) {
		add_parameter(&list, captured("key"), captured("value"));
		rest = captured("rest");
	}
	log->name = results_keep(
		results_format("%.*s (%s)", VIEW_ARGS(log->name), results_take(&list).at));
}

static void on_fork(struct log *log)
{
	end_iteration(log);
	log->is_warmup_fork = captured("warmup").len > 0;
	current(log)->fork++;
}

/* The exception follows, after an empty line. */
static void on_failure(struct log *log)
{
	fail_benchmark(current(log), captured("text"));
	log->awaits_cause = view_is(current(log)->message, "<failure>");
	log->awaits_score = false;
}

/* What a benchmark prints comes between the number of its iteration and the score. */
static void on_other(struct log *log)
{
	struct reader *reader = log->reader;

	if (log->awaits_cause && line_matches(reader, JMH_MARGIN "(?<cause>.*)")) {
		current(log)->message = kept("cause");
		log->awaits_cause = false;
	} else if (log->awaits_score && line_matches(reader, "(?<![\\d.,])" SCORE_AND_UNIT) &&
		   view_find(captured("unit"), "op")) {
		jmh_add_score(&log->jmh, captured_score(&log->jmh), captured("unit"));
		log->awaits_score = false;
		log->is_after_score = current(log)->last != NULL;
	} else if (log->is_after_score &&
		   line_matches(reader, " {15}(?<name>\\S+): +" SCORE_AND_UNIT)) {
		jmh_set_secondary(&log->jmh, current(log)->last, captured("name"),
				  captured_score(&log->jmh), captured("unit"));
	}
}

static void on_iteration(struct log *log)
{
	end_iteration(log);
	current(log);
	log->awaits_score = !log->is_warmup_fork && captured("warmup").len == 0;
	on_other(log);
}

static void on_complete(struct log *log)
{
	end_iteration(log);
	if (log->name.len > 0)
		current(log);
	log->is_running = false;
}

static void on_table(struct log *log)
{
	struct view keys = kept("keys");

	on_complete(log);
	if (!log->has_iterations) {
		end_run();
		log->jmh = (struct jmh){ .threads = 1, .iteration_ns = NAN };
		log->table_keys = keys;
	}
	log->has_iterations = false;
}

/* Two blanks or more part the values of the parameters. */
static void on_row(struct log *log)
{
	struct view label = captured("name"), values = captured("values");
	struct view mode = captured("mode"), unit = captured("unit");
	double score = captured_score(&log->jmh);
	struct buf parameters = { 0 };

	if (!log->table_keys.at)
		return;
	FOR_WORDS (key, log->table_keys) {
		if (!text_matches(values, "^ +(?<value>\\S+(?: \\S+)*)(?<rest>.*)"))
			refuse_line(log->reader, "a row of JMH's table");
		if (!view_is(captured("value"), "N/A"))
			add_parameter(&parameters, view_first(view_after(key, 1), key.len - 2),
				      captured("value"));
		values = captured("rest");
	}
	add_summary_row(&log->jmh, label, &parameters, mode, score, unit);
}

static void on_damaged_row(struct log *log)
{
	if (log->table_keys.at)
		refuse_line(log->reader, "a row of JMH's table");
}

// clang-format off
static const struct rule RULES[] = {
	{ JMH_MARGIN "# Benchmark: (?<name>\\S+)", .handle = on_benchmark },
	{ JMH_MARGIN "# Parameters: \\((?<list>.*)\\)$", .handle = on_parameters },
	{ JMH_MARGIN "# (?<warmup>Warmup )?Fork: ", .handle = on_fork },
	{ JMH_MARGIN "# Run complete\\.", .handle = on_complete },
	{ "(?<text><failure[:>].*|<forked VM failed .*|\\(benchmark timed out.*?\\)"
	  "|\\(\\*interrupt\\*\\))", .handle = on_failure },
	{ JMH_MARGIN "(?<warmup># Warmup )?Iteration +\\d+:", .handle = on_iteration },
	{ JMH_MARGIN "# (?<key>VM version|VM options|Measurement|Threads|Benchmark mode): (?<value>.*)",
	  .handle = on_heading },
	{ JMH_MARGIN "Benchmark(?<keys>(?: +\\(\\S+\\))*) +Mode +(?:Cnt|Samples) +Score", .handle = on_table },
	{ JMH_MARGIN "(?<name>\\S+)(?<values>.*?) +(?<mode>thrpt|avgt|sample|ss) +(?:\\d+ +)?" SCORE
	  "(?: +\\S+ *\\d+[.,]\\d+)? +(?<unit>[^\\s\\d]\\S*)$", .handle = on_row },
	{ JMH_MARGIN "\\S+\\.\\S+ .* (?:thrpt|avgt|sample|ss)(?: |$)", .handle = on_damaged_row },
	{ "^(?!\\[\\w+\\]$).", .handle = on_other },
	{ 0 },
};
// clang-format on

void read_jmh_log(struct reader *reader)
{
	struct log log = { reader, .jmh = { .threads = 1, .iteration_ns = NAN } };

	follow_rules(reader, RULES, &log, &log.jmh.benchmark);
	if (log.is_running)
		fail_benchmark(current(&log), VIEW("the log ends before the run does"));
}
