/* hyperfine's --export-json and --export-csv. Times are in seconds. */
#include "cmd/bench-to-tsv/formats.h"

static struct view command_of(const struct reader *reader, json_object *result)
{
	struct view command = member_text(reader, result, "command");

	if (command.len == 0)
		die("%s: a result has no \"command\"", reader->input->name);
	return command;
}

static struct intern find_repeated_commands(const struct reader *reader, json_object *commands)
{
	struct intern seen = { 0 }, repeated = { 0 };

	for (size_t i = 0; i < item_count(commands); i++) {
		struct view command = command_of(reader, item_at(commands, i));

		if (intern_find(&seen, command) != NOT_FOUND)
			intern_add(&repeated, command);
		intern_add(&seen, command);
	}
	intern_free(&seen);
	return repeated;
}

/* A parameter that the command does not mention is all that tells its runs apart. */
static struct benchmark *benchmark_of(struct reader *reader, json_object *result,
				      const struct intern *repeated)
{
	struct benchmark *benchmark;
	struct buf name = { 0 };

	buf_add(&name, command_of(reader, result));
	if (intern_find(repeated, buf_view(&name)) != NOT_FOUND)
		add_members(&name, member_object(reader, result, "parameters"), " = ");
	benchmark = add_benchmark(reader->results, buf_view(&name), VIEW(""));
	buf_free(&name);
	return benchmark;
}

/*
 * hyperfine 1.20 records the largest of all its children so far, which never falls. Then only a
 * rise is a run's own figure, and a command without one has none to compare with the others'.
 */
enum memory { MEMORY_OF_EACH_RUN, MEMORY_WHERE_IT_RISES, MEMORY_HIDDEN };

static enum memory judge_memory(const struct reader *reader, json_object *commands)
{
	enum memory kind = MEMORY_WHERE_IT_RISES;
	double peak = 0;

	for (size_t i = 0; i < item_count(commands); i++) {
		json_object *sizes =
			member_array(reader, item_at(commands, i), "memory_usage_byte");

		for (size_t run = 0; run < item_count(sizes); run++) {
			double size = item_real(reader, sizes, run, "memory_usage_byte");

			if (size < peak)
				return MEMORY_OF_EACH_RUN;
			if (run == 0 && size == peak)
				kind = MEMORY_HIDDEN;
			peak = size;
		}
	}
	if (kind == MEMORY_HIDDEN && peak > 0)
		warning("%s: max_rss_bytes is left out: hyperfine gave one command the peak of an "
			"earlier one; run each on its own to compare memory",
			reader->input->name);
	return kind;
}

/* With --ignore-failure, hyperfine times failures like any other run. */
static void check_exit_codes(struct reader *reader, struct benchmark *benchmark, json_object *codes)
{
	for (size_t i = 0; i < item_count(codes); i++) {
		json_object *code = item_at(codes, i);

		if (item_real(reader, codes, i, "exit_codes") == 0)
			continue;
		fail_benchmark(reader->results, benchmark,
			       results_format(reader->results, "run %zu %s%s", i + 1,
					      code ? "exited with status " : "died of a signal",
					      code ? json_object_get_string(code) : ""));
	}
}

/* Each run is a process of its own. */
static void add_runs(struct reader *reader, struct benchmark *benchmark, json_object *result,
		     enum memory memory)
{
	json_object *times = member_array(reader, result, "times");
	json_object *sizes = member_array(reader, result, "memory_usage_byte");
	double peak = 0;

	if (!times)
		add_stand_in(reader, benchmark, result, "median", "mean", 1e9);
	for (size_t run = 0; run < item_count(times); run++, benchmark->fork++) {
		double size = item_real(reader, sizes, run, "memory_usage_byte");
		struct sample *sample = add_timing(reader->results, benchmark,
						   item_real(reader, times, run, "times") * 1e9);

		if (memory == MEMORY_OF_EACH_RUN ||
		    (memory == MEMORY_WHERE_IT_RISES && size > peak))
			set_own(reader->results, sample, "max_rss_bytes", size);
		peak = size;
	}
}

void read_hyperfine_json(struct reader *reader)
{
	json_object *commands = member_array(reader, reader->document, "results");
	enum memory memory = judge_memory(reader, commands);
	struct intern repeated = find_repeated_commands(reader, commands);

	for (size_t i = 0; i < item_count(commands); i++) {
		json_object *result = item_at(commands, i);
		struct benchmark *benchmark = benchmark_of(reader, result, &repeated);

		check_exit_codes(reader, benchmark, member_array(reader, result, "exit_codes"));
		add_runs(reader, benchmark, result, memory);
	}
	intern_free(&repeated);
}

void read_hyperfine_csv(struct reader *reader)
{
	struct csv_reader *csv = open_csv_here(reader);
	size_t command = csv_require(csv, "command");
	size_t median = csv_require(csv, "median");

	while (csv_next(csv)) {
		if (csv_text(csv, command).len == 0)
			csv_refuse(csv, command, "a command");
		add_timing(reader->results,
			   add_benchmark(reader->results, csv_text(csv, command), VIEW("")),
			   csv_number(csv, median).real * 1e9);
	}
	csv_close(csv);
}
