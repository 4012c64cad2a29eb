#include "cmd/job-figures/go_names.h"

#include <unistd.h>

#include "common/base/number.h"
#include "common/stream/result.h"

/*
 * On one core Go adds nothing, and a part's own name may end so, as in Sort/size-1024. A function's
 * name cannot.
 */
const char *go_cores_ending(struct view table, size_t column)
{
	struct input *input = input_from_memory(table, "a job's figures");
	struct tsv_reader *in = tsv_open_input(input);
	uint64_t shared = 0, cores = 0;
	bool is_shared = true, has_function = false;

	while (is_shared && tsv_next(in)) {
		struct view name = tsv_cell(in, column), digits;
		const char *start = view_find(name, "Benchmark");

		if (result_status(in, result_find_status(in)) != STATUS_PASS)
			continue;
		is_shared = start && view_split_last(&name, '-', &digits) &&
			    parse_uint(digits, &cores) && (shared == 0 || cores == shared);
		shared = cores;
		has_function |=
			is_shared && !view_find(view_after(name, (size_t)(start - name.at)), "/");
	}
	tsv_close(in);
	input_close(input);
	is_shared &= has_function || cores <= (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
	return is_shared && cores > 1 ? text_printf("-%ju", (uintmax_t)cores) : "";
}
