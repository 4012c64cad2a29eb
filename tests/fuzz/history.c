/* Stored results as a history, and the search for its changes. */
#include "common/history/history.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	const struct history_options options = { .columns.by = "commit" };
	struct history history = history_read(tsv_open_input(in), &options);
	struct points points = { 0 };

	for (size_t i = 0; i < history.series.len; i++) {
		points_load(&points, &history.series.at[i]);
		for (size_t k = 1; k < points.commits.len; k++)
			if (points.commits.at[k] <= points.commits.at[k - 1])
				abort();
	}
}
