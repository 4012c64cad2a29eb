/* The JSON of vitest bench, whose times are in milliseconds, and its tables on the console. */
#include <math.h>

#include "cmd/bench-to-tsv/formats.h"

/* Vitest swallows the exception, and exits 0. */
#define THREW "it gave no results, as when it throws"

static struct view name_in(struct view group, struct view name)
{
	return results_format("%.*s%s%.*s", VIEW_ARGS(group), group.len > 0 ? " > " : "",
			      VIEW_ARGS(name));
}

static void read_group(struct view group, struct json benchmarks)
{
	FOR_ITEMS (one, benchmarks) {
		struct benchmark *benchmark =
			add_benchmark(name_in(group, member_text(one, "name")), VIEW(""));

		if (isnan(member_real(one, "mean")))
			fail_benchmark(benchmark, VIEW(THREW));
		else
			add_timings(benchmark, json_member(one, "samples"),
				    json_member(one, "median"), json_member(one, "mean"), 1e6);
	}
}

static void read_tasks(struct view file, struct json group)
{
	FOR_ITEMS (task, json_member(group, "tasks")) {
		struct view name = name_in(name_in(file, member_text(group, "name")),
					   member_text(task, "name"));
		struct json latency = json_member(task, "latency");

		add_timings(add_benchmark(name, VIEW("")), json_member(latency, "samples"),
			    json_member(latency, "p50"), json_member(latency, "mean"), 1e6);
	}
}

/* Version 5 runs benchmarks inside tests. Their file's folder would differ between checkouts. */
static void read_tests(struct json file)
{
	struct view name = view_of(basename(member_text(file, "name").at));

	if (member_text(file, "message").len > 0)
		fail_benchmark(get_benchmark(name, VIEW("")), member_text(file, "message"));
	FOR_ITEMS (test, json_member(file, "assertionResults")) {
		struct view rest = json_text(json_item(json_member(test, "failureMessages"), 0)),
			    cause;

		if (view_is(member_text(test, "status"), "failed") &&
		    view_split(&rest, '\n', &cause))
			fail_benchmark(get_benchmark(name_in(name, member_text(test, "fullName")),
						     VIEW("")),
				       cause);
		FOR_ITEMS (group, json_member(test, "benchmarks"))
			read_tasks(name, group);
	}
}

/* --outputJson has `files`. --reporter=json has `testResults`: by group before 1.6, by file in 5.
 */
void read_vitest_json(struct reader *reader)
{
	struct json tests = json_member(reader->document, "testResults");

	FOR_ITEMS (file, json_member(reader->document, "files")) {
		FOR_ITEMS (group, json_member(file, "groups"))
			read_group(member_text(group, "fullName"),
				   json_member(group, "benchmarks"));
		if (json_count(json_member(file, "groups")) == 0)
			fail_benchmark(
				add_benchmark(member_text(file, "filepath"), VIEW("")),
				VIEW("none of its benchmarks ran, as when the file does not load"));
	}
	if (json_object_is_type(tests.value, json_type_array))
		FOR_ITEMS (file, tests)
			read_tests(file);
	else
		FOR_MEMBERS (group, tests)
			read_group(view_of(group.key), group);
}

#define FIGURE "[\\d,]++\\.\\d++"

static const char START[] = "(?m)^\\h*(?:RUN|DEV)  v\\d";
static const char HEADING[] =
	"(?:^|\\n)(?<indent>\\h*)\\S (?<project>\\|bench\\| )?(?<group>.*?)(?: \\(\\d+(?: "
	"tests?\\b[^)]*)?\\))?(?: \\d+m?s)?\\h*$";

struct log {
	struct reader *reader;
	struct buf previous; /* the last line that no rule knew */
	struct view group;
	ARRAY(struct view) parents; /* in the tree of version 5, by depth */
	bool has_start, has_end, in_table, in_summary;
};

static void on_start(struct log *log)
{
	end_run();
	log->has_start = true;
	log->in_summary = log->has_end = false;
	log->parents.len = 0;
}

/* Version 5 indents each suite and test under its file, where earlier ones give the whole path. */
static bool take_heading(struct log *log, struct view text)
{
	if (!text_matches(text, HEADING))
		return false;

	size_t depth = MIN(captured("indent").len / 2, log->parents.len);

	log->group = results_keep(
		name_in(depth > 0 ? log->parents.at[depth - 1] : VIEW(""), captured("group")));
	if (captured("project").len > 0 || log->parents.len > 0) {
		log->parents.len = depth;
		ARRAY_PUSH(log->parents, log->group);
	}
	return true;
}

static void on_header(struct log *log)
{
	if (log->parents.len == 0 && !take_heading(log, buf_view(&log->previous)))
		die_at_line(log->reader->input, "the table has no heading that names its file");
	log->in_table = true;
}

/* A table may be printed again, and its times have too few digits: `hz` gives the mean. */
static void on_row(struct log *log)
{
	struct benchmark *benchmark = identify_benchmark(name_in(log->group, captured("name")),
							 VIEW(""), captured("figures"));
	struct number hz;

	if (!parse_local_number(captured("hz"), '.', &hz))
		refuse_line(log->reader, "a row of Vitest's table");
	if (!benchmark->first)
		add_timing(benchmark, 1e9 / hz.real);
}

static struct benchmark *named_in_group(struct log *log)
{
	return get_benchmark(name_in(log->group, captured("name")), VIEW(""));
}

static void on_skipped(struct log *log)
{
	if (log->in_table && !named_in_group(log)->first)
		set_outcome(named_in_group(log), STATUS_SKIP, VIEW("it is marked skip or todo"));
}

static void on_damaged_row(struct log *log)
{
	if (log->in_table)
		refuse_line(log->reader, "a row of Vitest's table");
}

static void on_summary(struct log *log)
{
	log->in_summary = log->has_end = true;
}

static void on_totals(struct log *log)
{
	log->has_end = true;
	if (view_find(log->reader->line, "error"))
		fail_file(view_trim(log->reader->line));
}

/* Only the summary names a benchmark that threw. */
static void on_ranked(struct log *log)
{
	struct view group = captured("group");

	if (!log->in_summary)
		return;
	if (group.len > 0)
		log->group = results_keep(group);
	if (!named_in_group(log)->first)
		fail_benchmark(named_in_group(log), VIEW(THREW));
}

static void on_failure(struct log *log)
{
	log->group = VIEW("");
	fail_benchmark(named_in_group(log), view_trim(log->reader->line));
}

static void take_tree_line(struct log *log, struct view line)
{
	if (text_matches(line, "^\\h+[\u2713\u276F] ") &&
	    (log->parents.len > 0 || view_find(line, "|bench|")))
		take_heading(log, line);
}

static void on_other(struct log *log)
{
	take_tree_line(log, log->reader->line);
	log->in_table = false;
	buf_set(&log->previous, log->reader->line);
}

// clang-format off
static const struct rule RULES[] = {
	{ START, .handle = on_start },
	{ "^\\h+name +hz +min +max +mean ", .handle = on_header },
	{ " \\(baseline\\)$", .handle = NULL }, /* of --compare */
	{ "^\\h++(?:[^\\w\\s] )?(?<name>\\S.*?)\\h++(?<figures>(?<hz>" FIGURE ")(?:\\h++" FIGURE "){7}"
	  "\\h++\u00B1[\\d.]++%\\h++\\d++)", .handle = on_row },
	{ "^\\h+\u2193 (?<name>.*) \\[skipped\\]", .handle = on_skipped },
	{ "^\\h+\u00B7 |(?:\\h" FIGURE "\\h*?){4}", .handle = on_damaged_row },
	{ "^\\h*BENCH  Summary", .handle = on_summary },
	{ "^    \\S+x faster than (?<name>.+)", .handle = on_ranked },
	{ "^  (?<name>\\S.*?) - (?<group>\\S+\\.[cm]?[jt]sx?(?: > .*)?)$", .handle = on_ranked },
	{ "^\\h*FAIL  (?:\\|bench\\| )?(?<name>.+?)(?: \\[ .* \\])?$", .handle = on_failure },
	{ "^\\h*(?:Test Files|Errors)  \\d", .handle = on_totals },
	{ "\\S", .handle = on_other },
	{ 0 },
};
// clang-format on

void read_vitest_console(struct reader *reader)
{
	struct log log = { .reader = reader };

	FOR_FIELDS (line, buf_view(&reader->preface), '\n')
		take_tree_line(&log, line);
	buf_add(&log.previous, buf_view(&reader->preface));
	log.has_start = text_matches(buf_view(&reader->preface), START);
	follow_rules(reader, RULES, &log, NULL);
	buf_free(&log.previous);
	free(log.parents.at);
	if (log.has_start && !log.has_end)
		die_at_line(reader->input, "the report has no summary; was the run cut short?");
}
