/* Stored results as a history, and the search for its changes. */
#include "common/history/history.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	const struct history_options options = { .columns.by = "commit" };
	struct history history = history_read(tsv_open_input(in), &options);
	struct series series = { 0 };

	while (history_next(&history, &series)) {
		for (size_t i = 1; i < series.commits.len; i++)
			if (series.commits.at[i] <= series.commits.at[i - 1])
				abort();
		for (size_t i = 0; i < series.course.changes.len; i++)
			change_is_current(&history, &series, &series.course.changes.at[i]);
	}
	series_free(&series);
	history_free(&history);
}
