/* The JSON of vitest bench, whose times are in milliseconds, and its tables on the console. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

/* Vitest swallows the exception, and exits 0. */
#define THREW "it gave no results, as when it throws"

static struct view name_in(struct results *results, struct view group, struct view name)
{
	return results_format(results, "%.*s%s%.*s", VIEW_ARGS(group), group.len > 0 ? " > " : "",
			      VIEW_ARGS(name));
}

static void read_group(struct results *results, struct view group, struct json benchmarks)
{
	FOR_ITEMS (one, benchmarks) {
		struct benchmark *benchmark = add_benchmark(
			results, name_in(results, group, member_text(one, "name")), VIEW(""));

		if (isnan(member_real(one, "mean")))
			fail_benchmark(results, benchmark, VIEW(THREW));
		else
			add_timings(results, benchmark, json_member(one, "samples"),
				    json_member(one, "median"), json_member(one, "mean"), 1e6);
	}
}

/* --outputJson has `files`. Before version 1.6, --reporter=json had `testResults`, by group. */
void read_vitest_json(struct reader *reader)
{
	struct results *results = reader->results;

	FOR_ITEMS (file, json_member(reader->document, "files")) {
		FOR_ITEMS (group, json_member(file, "groups"))
			read_group(results, member_text(group, "fullName"),
				   json_member(group, "benchmarks"));
		if (json_count(json_member(file, "groups")) == 0)
			set_outcome(results,
				    add_benchmark(results, member_text(file, "filepath"), VIEW("")),
				    STATUS_SKIP, VIEW("none of its benchmarks ran"));
	}
	FOR_MEMBERS (group, json_member(reader->document, "testResults"))
		read_group(results, view_of(group.key), group);
}

#define FIGURE "[\\d,]++\\.\\d++"

static const char START[] = "(?m)^\\h*(?:RUN|DEV)  v\\d";
static const char HEADING[] = "(?:^|\\n)\\h*\\S (?<group>.*?)(?: \\(\\d+\\))?(?: \\d+m?s)?\\h*$";

struct log {
	struct reader *reader;
	struct buf previous; /* the last line that no rule knew */
	struct view group;
	bool has_start, in_table, in_summary;
};

static void on_start(struct log *log)
{
	end_run(log->reader->results);
	log->has_start = true;
	log->in_summary = false;
}

static void on_header(struct log *log)
{
	if (!text_matches(log->reader, buf_view(&log->previous), HEADING))
		die_at_line(log->reader->input, "the table has no heading that names its file");
	log->group = results_keep(log->reader->results, captured(log->reader, "group"));
	log->in_table = true;
}

/* A table may be printed again, and its times have too few digits: `hz` gives the mean. */
static void on_row(struct log *log)
{
	struct reader *reader = log->reader;
	struct results *results = reader->results;
	struct benchmark *benchmark =
		identify_benchmark(results, name_in(results, log->group, captured(reader, "name")),
				   VIEW(""), captured(reader, "figures"));
	struct number hz;

	if (!parse_local_number(captured(reader, "hz"), '.', &hz))
		refuse_line(reader, "a row of Vitest's table");
	if (!benchmark->first)
		add_timing(results, benchmark, 1e9 / hz.real);
}

static struct benchmark *named_in_group(struct log *log)
{
	struct results *results = log->reader->results;

	return get_benchmark(results, name_in(results, log->group, captured(log->reader, "name")),
			     VIEW(""));
}

static void on_skipped(struct log *log)
{
	if (log->in_table && !named_in_group(log)->first)
		set_outcome(log->reader->results, named_in_group(log), STATUS_SKIP,
			    VIEW("it is marked skip or todo"));
}

static void on_damaged_row(struct log *log)
{
	if (log->in_table)
		refuse_line(log->reader, "a row of Vitest's table");
}

static void on_summary(struct log *log)
{
	log->in_summary = true;
}

/* Only the summary names a benchmark that threw. */
static void on_ranked(struct log *log)
{
	struct view group = captured(log->reader, "group");

	if (!log->in_summary)
		return;
	if (group.len > 0)
		log->group = results_keep(log->reader->results, group);
	if (!named_in_group(log)->first)
		fail_benchmark(log->reader->results, named_in_group(log), VIEW(THREW));
}

static void on_failure(struct log *log)
{
	log->group = VIEW("");
	fail_benchmark(log->reader->results, named_in_group(log), view_trim(log->reader->line));
}

static void on_other(struct log *log)
{
	log->in_table = false;
	log->previous.len = 0;
	buf_add(&log->previous, log->reader->line);
}

// clang-format off
static const struct rule RULES[] = {
	{ false, START, on_start },
	{ false, "^\\h+name +hz +min +max +mean ", on_header },
	{ false, "^\\h+\\S (?<name>.*?)\\h++(?<figures>(?<hz>" FIGURE ")(?:\\h++" FIGURE "){7}"
		 "\\h++\u00B1[\\d.]++%\\h++\\d++)", on_row },
	{ false, "^\\h+\u2193 (?<name>.*) \\[skipped\\]", on_skipped },
	{ false, "^\\h+\u00B7 |(?:\\h" FIGURE "\\h*?){4}", on_damaged_row },
	{ false, "^\\h*BENCH  Summary", on_summary },
	{ false, "^    \\S+x faster than (?<name>.+)", on_ranked },
	{ false, "^  (?<name>\\S.*?) - (?<group>\\S+\\.[cm]?[jt]sx?(?: > .*)?)$", on_ranked },
	{ false, "^\\h*FAIL  (?<name>\\S+)", on_failure },
	{ false, "\\S", on_other },
	{ 0 },
};
// clang-format on

void read_vitest_console(struct reader *reader)
{
	struct log log = { .reader = reader };

	buf_add(&log.previous, buf_view(&reader->preface));
	log.has_start = text_matches(reader, buf_view(&reader->preface), START);
	follow_rules(reader, RULES, &log, &(struct benchmark *){ NULL });
	buf_free(&log.previous);
	if (log.has_start && !log.in_summary)
		die_at_line(reader->input, "the report has no summary; was the run cut short?");
}
