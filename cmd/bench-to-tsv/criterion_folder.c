/* A folder such as target/criterion. */
#include <dirent.h>
#include <sys/stat.h>
#include <time.h>

#include "cmd/bench-to-tsv/formats.h"

/* As from target to criterion/GROUP/FUNCTION/VALUE. */
enum { DEEPEST = 4 };

/* Between two benchmarks of one run, beyond a few times what the later one measured. */
enum { LONGEST_PAUSE_S = 600, TIMES_MEASURED = 3 };

struct saved {
	struct benchmark *benchmark;
	time_t time;
};

typedef ARRAY(struct saved) saved_list;

static void read_below(struct reader *reader, struct buf *path, int depth, saved_list *all)
{
	size_t len = path->len, known = all_benchmarks().len;
	struct dirent **entries;
	struct stat file;
	int count = depth > DEEPEST ? -1 : scandir(buf_str(path), &entries, NULL, alphasort);

	if (count < 0)
		return;
	buf_add_str(path, "/new/sample.json");
	if (stat(buf_str(path), &file) == 0)
		read_benchmark_file(reader, buf_str(path));
	if (all_benchmarks().len > known)
		ARRAY_PUSH(*all, (struct saved){ all_benchmarks().at[known], file.st_mtime });
	for (int i = 0; i < count; i++) {
		path->len = len;
		buf_printf(path, "/%s", entries[i]->d_name);
		if (!view_is_one_of(view_of(entries[i]->d_name), ". .."))
			read_below(reader, path, depth + 1, all);
		free(entries[i]);
	}
	free(entries);
}

static int newest_first(const void *left, const void *right)
{
	const struct saved *a = left, *b = right;

	return ORDER(b->time, a->time);
}

/* A benchmark that panicked, or that did not run, still has its samples of an earlier run. */
static void refuse_leftovers(saved_list all)
{
	bool is_left_over = false;

	ARRAY_SORT(all, newest_first);
	for (size_t i = 1; i < all.len; i++) {
		is_left_over |= difftime(all.at[i - 1].time, all.at[i].time) >
				LONGEST_PAUSE_S +
					TIMES_MEASURED * all.at[i - 1].benchmark->measured_ns / 1e9;
		if (is_left_over)
			set_outcome(all.at[i].benchmark, STATUS_ERROR,
				    VIEW("its samples are from an earlier run; remove the folder "
					 "before each run"));
	}
}

void read_criterion_folder(struct reader *reader, const char *folder)
{
	size_t mentions = count_mentions();
	struct buf path = { 0 };
	saved_list all = { 0 };

	buf_add_str(&path, folder);
	read_below(reader, &path, 0, &all);
	if (count_mentions() == mentions)
		die("%s: Is a directory, and not one of Criterion's, with new/sample.json below it",
		    folder);
	refuse_leftovers(all);
	buf_free(&path);
	free(all.at);
}
