/* hyperfine's --export-json and --export-csv. Times are in seconds. */
#include "cmd/bench-to-tsv/formats.h"

static struct view command_of(struct json result)
{
	if (member_text(result, "command").len == 0)
		die("%s: a result has no \"command\"", result.file);
	return member_text(result, "command");
}

typedef MAP(size_t) command_counts;

/* A parameter that the command does not mention is all that tells its runs apart. */
static struct view name_of(struct json result, command_counts *counts)
{
	if (*MAP_ADD(*counts, command_of(result), 0) == 1)
		return command_of(result);
	return with_parameters(command_of(result), json_member(result, "parameters"), " = ");
}

/*
 * hyperfine 1.20 records the largest of all its children so far, which never falls. Then only a
 * rise is a run's own figure, and a command without one has none to compare with the others'.
 */
enum memory { MEMORY_OF_EACH_RUN, MEMORY_WHERE_IT_RISES, MEMORY_HIDDEN };

static enum memory judge_memory(struct json commands)
{
	enum memory kind = MEMORY_WHERE_IT_RISES;
	double peak = 0;

	FOR_ITEMS (result, commands) {
		FOR_ITEMS (run, json_member(result, "memory_usage_byte")) {
			double size = json_real(run);

			if (size < peak)
				return MEMORY_OF_EACH_RUN;
			if (run.number == 1 && size == peak)
				kind = MEMORY_HIDDEN;
			peak = size;
		}
	}
	if (kind == MEMORY_HIDDEN && peak > 0)
		warning("%s: max_rss_bytes is left out: hyperfine gave one command the peak of an "
			"earlier one; run each on its own to compare memory",
			commands.file);
	return kind;
}

/* With --ignore-failure, hyperfine times failures like any other run. */
static void check_exit_codes(struct benchmark *benchmark, struct json codes)
{
	FOR_ITEMS (code, codes)
		if (json_real(code) != 0)
			fail_benchmark(benchmark, results_format("run %zu %s%s", code.number,
								 code.value ? "exited with status "
									    : "died of a signal",
								 json_shown(code)));
}

/* Each run is a process of its own. */
static void add_runs(struct benchmark *benchmark, struct json result, enum memory memory)
{
	struct json times = json_member(result, "times");
	struct json sizes = json_member(result, "memory_usage_byte");
	double peak = 0;

	if (!times.value)
		add_timings(benchmark, times, json_member(result, "median"),
			    json_member(result, "mean"), 1e9);
	for (size_t run = 0; run < json_count(times); run++, benchmark->fork++) {
		double size = json_real(json_item(sizes, run));
		struct sample *sample =
			add_timing(benchmark, json_real(json_item(times, run)) * 1e9);

		if (memory == MEMORY_OF_EACH_RUN ||
		    (memory == MEMORY_WHERE_IT_RISES && size > peak))
			set_own(sample, "max_rss_bytes", size);
		peak = size;
	}
}

void read_hyperfine_json(struct reader *reader)
{
	struct json commands = json_member(reader->document, "results");
	enum memory memory = judge_memory(commands);
	command_counts counts = { 0 };

	FOR_ITEMS (result, commands)
		++*MAP_ADD(counts, command_of(result), 0);
	FOR_ITEMS (result, commands) {
		struct benchmark *benchmark = add_benchmark(name_of(result, &counts), VIEW(""));

		check_exit_codes(benchmark, json_member(result, "exit_codes"));
		add_runs(benchmark, result, memory);
	}
	intern_free(&counts.keys);
	free(counts.at);
}

void read_hyperfine_csv(struct reader *reader)
{
	struct csv_reader *csv = open_csv_here(reader);
	size_t command = csv_require(csv, "command");
	size_t median = csv_require(csv, "median");

	while (csv_next(csv)) {
		struct view name = required_text(csv, command, "a command");

		add_timing(add_benchmark(name, VIEW("")), csv_number(csv, median).real * 1e9);
	}
	csv_close(csv);
}
