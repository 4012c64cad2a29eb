/* hyperfine's --export-json and --export-csv. Times are in seconds. */
#include "cmd/bench-to-tsv/formats.h"

/* A parameter that the command does not mention is all that tells its runs apart. */
static struct benchmark *benchmark_of(struct reader *reader, json_object *result)
{
	json_object *parameters = member_object(reader, result, "parameters");
	struct view command = member_text(reader, result, "command");

	if (command.len == 0)
		die("%s: a result has no \"command\"", reader->input->name);
	if (parameters)
		return add_benchmark(reader->results, command, VIEW(""));
	return get_benchmark(reader->results, command, VIEW(""));
}

/* With --ignore-failure, hyperfine times failures like any other run. */
static void check_exit_codes(struct reader *reader, struct benchmark *benchmark, json_object *codes)
{
	for (size_t i = 0; i < item_count(codes); i++) {
		json_object *code = json_object_array_get_idx(codes, i);

		if (item_real(reader, codes, i, "exit_codes") == 0)
			continue;
		fail_benchmark(reader->results, benchmark,
			       results_format(reader->results, "run %zu %s%s", i + 1,
					      code ? "exited with status " : "died of a signal",
					      code ? json_object_get_string(code) : ""));
	}
}

void read_hyperfine_json(struct reader *reader, json_object *commands)
{
	for (size_t i = 0; i < item_count(commands); i++) {
		json_object *result = json_object_array_get_idx(commands, i);
		json_object *times = member_array(reader, result, "times");
		json_object *memory = member_array(reader, result, "memory_usage_byte");
		struct benchmark *benchmark = benchmark_of(reader, result);

		check_exit_codes(reader, benchmark, member_array(reader, result, "exit_codes"));
		if (!times)
			add_timing(reader->results, benchmark,
				   member_real(reader, result, "median") * 1e9);
		for (size_t run = 0; run < item_count(times); run++) {
			struct sample *sample =
				add_timing(reader->results, benchmark,
					   item_real(reader, times, run, "times") * 1e9);

			if (memory)
				set_named(reader->results, sample, "max_rss_bytes",
					  item_real(reader, memory, run, "memory_usage_byte"));
		}
	}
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
