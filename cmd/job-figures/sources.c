#include "cmd/job-figures/sources.h"

#include <glob.h>
#include <sys/stat.h>

#include "common/base/clock.h"

#define BETWEEN_WORDS " \t\n\"'=<>|&;()"

struct view run_cell(const struct run *run, const char *name)
{
	return cell_at(run->cells, header_find_measure(run->header, name));
}

static void add_if_written(struct run *run, struct written_files *all, const char *word,
			   double since)
{
	struct view cwd = run_cell(run, "cwd");
	char *named = text_printf("%.*s/%s", *word == '/' ? 0 : (int)MAX(cwd.len, 1),
				  cwd.len > 0 ? cwd.at : ".", word);
	char *path = realpath(named, NULL);
	struct stat file;

	if (path && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
	    timespec_seconds(file.st_mtim) >= since) {
		size_t number = intern_add(&all->paths, view_of(path));
		bool is_known = false;

		if (number == all->writers.len)
			ARRAY_PUSH(all->writers, 0);
		for (size_t i = 0; i < run->files.len; i++)
			is_known |= run->files.at[i] == number;
		all->writers.at[number] += !is_known;
		if (!is_known)
			ARRAY_PUSH(run->files, number);
	}
	free(path);
	free(named);
}

void run_find_files(struct run *run, struct written_files *all)
{
	char *words = text_printf("%.*s jmh-result.json jmh-result.csv",
				  VIEW_ARGS(run_cell(run, "command")));
	char *rest = words, *word;
	double started;

	while (parse_real(run_cell(run, "started"), &started) &&
	       (word = strsep(&rest, BETWEEN_WORDS)))
		if (*word)
			add_if_written(run, all, word, started - 0.001); /* which is rounded */
	free(words);
}

bool run_asks_for_benchmarks(const struct run *run)
{
	char *words = view_dup(run_cell(run, "command")), *rest = words, *word;
	bool asks = false;

	while ((word = strsep(&rest, BETWEEN_WORDS)))
		asks |= view_is_one_of(view_of(word),
				       "-bench -test.bench --benchmark_filter --benchmark-only");
	free(words);
	return asks;
}

/* With several processes, `trace_file` is empty. */
const char *run_traces(const struct run *run)
{
	char *pattern = text_printf("%.*s/*.nettrace", VIEW_ARGS(run_cell(run, "dir")));
	glob_t found = { 0 };
	bool has_several = run_cell(run, "dir").len > 0 && glob(pattern, 0, NULL, &found) == 0;

	globfree(&found);
	free(pattern);
	if (view_find(run_cell(run, "trace_file"), ".nettrace"))
		return "\"$trace_file\"";
	return has_several ? "\"$dir\"/*.nettrace" : NULL;
}
