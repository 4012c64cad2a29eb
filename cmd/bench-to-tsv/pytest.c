/* pytest-benchmark's JSON, whose times are in seconds, and its table on the console. */
#include "cmd/bench-to-tsv/formats.h"

/* --benchmark-save leaves out `data`, unless it is told otherwise. */
void read_pytest_json(struct reader *reader)
{
	FOR_ITEMS (test, json_member(reader->document, "benchmarks")) {
		struct json stats = json_member(test, "stats");
		const char *name = json_has(test, "fullname") ? "fullname" : "name";
		struct benchmark *benchmark = add_benchmark(member_text(test, name), VIEW(""));

		if (member_real(stats, "rounds") == 0)
			continue;
		add_timings(benchmark, json_member(stats, "data"), json_member(stats, "median"),
			    json_member(stats, "mean"), 1e9);
		FOR_MEMBERS (info, json_member(test, "extra_info"))
			if (json_is_number(info))
				set_counter(&benchmark->once, view_of(info.key), json_real(info));
	}
}

struct log {
	struct reader *reader;
	double scale;       /* of the table's unit; 0 outside a table */
	size_t time_column; /* among the cells after the name */
	size_t width;
	bool has_rows;
	double listed_failures;
	bool is_unfinished; /* a session has begun, whose failures are listed at its end */
};

/* Skips what is in parentheses: a ratio to the best row, or the unit of OPS. */
static struct view next_cell(struct view *rest)
{
	struct view word = view_word(rest);

	while (view_starts_with(word, "("))
		word = view_word(rest);
	return word;
}

static void on_header(struct log *log)
{
	struct view rest = captured("titles");

	*log = (struct log){ .reader = log->reader,
			     .is_unfinished = log->is_unfinished,
			     .listed_failures = log->listed_failures,
			     .scale = nanoseconds_in(captured("unit")),
			     .time_column = NOT_FOUND };
	for (struct view title; (title = next_cell(&rest)).len > 0; log->width++)
		if (view_is(title, "Median") ||
		    (view_is(title, "Mean") && log->time_column == NOT_FOUND))
			log->time_column = log->width;
	if (log->time_column == NOT_FOUND)
		refuse_line(log->reader, "a header with Median or Mean");
}

static void on_rule(struct log *log)
{
	if (log->has_rows)
		log->scale = 0;
}

static void on_row(struct log *log)
{
	struct view rest = captured("cells"), time = { 0 };
	struct number number;
	size_t width = 0;

	if (log->scale == 0)
		return;
	for (struct view cell; (cell = next_cell(&rest)).len > 0; width++)
		if (width == log->time_column)
			time = cell;
	if (width != log->width || !parse_local_number(time, '.', &number))
		refuse_line(log->reader, "a row of pytest-benchmark's table");
	add_rounded_timing(add_benchmark(captured("name"), VIEW("")), number.real * log->scale);
	log->has_rows = true;
}

/* A test that fails after its measurement is in the table too. */
static void on_failure(struct log *log)
{
	fail_benchmark(get_benchmark(captured("name"), VIEW("")), captured("cause"));
	log->listed_failures++;
}

static void on_stop(struct log *log)
{
	(void)log;
	fail_file(captured("totals"));
}

static void on_start(struct log *log)
{
	log->is_unfinished = true;
}

/* Options such as -rs keep failures from being listed, but the last line always counts them. */
static void on_end(struct log *log)
{
	struct view totals = captured("totals");
	double failures = 0;

	if (text_matches(totals, "(?<count>\\d+) failed"))
		failures += captured_real("count");
	if (text_matches(totals, "(?<count>\\d+) error"))
		failures += captured_real("count");
	if (failures > log->listed_failures)
		fail_file(totals);
	log->listed_failures = 0;
	log->is_unfinished = false;
	end_run();
}

static const char START[] = "= (?:test session starts|FAILURES) =";

static const struct rule RULES[] = {
	{ START, .handle = on_start },
	{ "Name \\(time in (?<unit>[num]?s)\\) (?<titles>.*)", .handle = on_header },
	{ "^-+$", .handle = on_rule },
	{ "^(?:FAILED|ERROR) (?:[^[ ]*::)?(?<name>\\S.*?)(?: - (?<cause>.*))?$",
	  .handle = on_failure },
	{ "^=* ?(?<totals>\\d+ (?:passed|failed)\\b.*) in [\\d.]+ ?s", .handle = on_end },
	{ "^!+ (?<totals>.*(?:Interrupt|Exit|stopping after).*?) !+$", .handle = on_stop },
	{ "^(?<name>\\S.*?)(?: {3,}(?<cells>\\d.*))?$", .handle = on_row },
	{ 0 },
};

void read_pytest_console(struct reader *reader)
{
	struct log log = { .reader = reader };

	log.is_unfinished = text_matches(buf_view(&reader->preface), START);
	follow_rules(reader, RULES, &log, NULL);
	if (log.scale != 0 || log.is_unfinished)
		die_at_line(reader->input, "the report does not end; was the run cut short?");
}
