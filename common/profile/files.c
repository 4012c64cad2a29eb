#include "common/profile/files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "common/base/number.h"
#include "common/io/lines.h"

enum { MAGIC_BYTES = 32, LOOK_AHEAD = 1 << 20, TIME_DECIMALS = 6 };

/* A name can start with "#" too, as a thread's or a private method's does. */
bool is_folded_comment(struct view line)
{
	struct view weight;

	line = view_trim(line);
	if (!view_take(&line, "#"))
		return line.len == 0;
	return view_starts_with(line, " ") || !take_folded_weight(&line, &weight) ||
	       view_ends_with(line, ":") || view_ends_with(line, "=");
}

bool take_folded_weight(struct view *line, struct view *weight)
{
	struct view text = view_trim(*line);
	size_t start = text.len;
	double value;

	while (start > 0 && text.at[start - 1] != ' ' && text.at[start - 1] != '\t')
		start--;
	*weight = view_after(text, start);
	*line = view_trim(view_first(text, start));
	return parse_real(*weight, &value);
}

/* The first line that is no comment, or an empty view. */
static struct view first_line(struct input *in)
{
	bool has_ended = false;

	start_text(in);
	for (;; has_ended = in->window.len >= LOOK_AHEAD || !input_fill(in)) {
		struct view rest = in->window, line;

		while (view_split(&rest, '\n', &line) && (rest.at || has_ended))
			if (!is_folded_comment(line) || view_find(line, "\tstack"))
				return line;
		if (has_ended)
			return VIEW("");
	}
}

/* A sample's heading has a time, as "12.000345:", or else an event and no weight at its end. */
static bool is_perf_heading(struct view line, bool has_weight)
{
	bool has_event = false;
	double time;

	FOR_WORDS (word, line) {
		if (!view_ends_with(word, ":"))
			continue;
		if (word.len > TIME_DECIMALS + 2 &&
		    parse_real(view_first(word, word.len - 1), &time))
			return true;
		has_event = true;
	}
	return has_event && !has_weight && !view_find(line, "\t");
}

enum text_format text_format_of(struct input *in)
{
	struct view line = first_line(in), rest = line, weight;
	bool has_weight = line.len == 0 || take_folded_weight(&rest, &weight);

	if (view_starts_with(view_trim(in->window), "# ========") ||
	    is_perf_heading(line, has_weight))
		return PERF_TEXT;
	if (has_weight)
		return FOLDED_TEXT;
	/* What was meant as a table, such as CSV or rows under a title, gets that reader's message.
	 */
	if (view_find(in->window, "stack\t") || view_find(line, "stack") ||
	    view_find(line, "detail"))
		return ROWS;
	/* With few fields chosen, only the frames show what the text is. */
	if (view_find(in->window, "\n\t"))
		return PERF_TEXT;
	return view_find(line, "\t") ? ROWS : FOLDED_TEXT;
}

struct input *open_profile(struct conversion *conversion, const char *path, bool wants_sources)
{
	struct input *in = input_open(path);
	struct view magic = view_first(input_peek(in, MAGIC_BYTES), MAGIC_BYTES);

	*conversion = (struct conversion){ 0 };
	if (starts_as_trace(magic))
		return conversion_start(conversion, in, path, "stack-symbolize");
	if (view_starts_with(magic, "PERFILE2") && wants_sources)
		return conversion_start(conversion, in, path, "profile-to-tsv");
	if (view_starts_with(magic, "PERFILE2") || view_starts_with(magic, "PK\3\4"))
		return conversion_start(conversion, in, path, "perf-script-normalize");
	return in;
}

static bool is_folder(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static int is_recording(const struct dirent *entry)
{
	static const char *const patterns[] = {
		"*.nettrace*",   "*perf.data",        "*.pprof",        "*.jfr",    "*.cpuprofile",
		"*.heapprofile", "*.speedscope.json", "callgrind.out*", "*.folded",
	};

	for (size_t i = 0; i < LENGTH_OF(patterns); i++)
		if (fnmatch(patterns[i], entry->d_name, 0) == 0)
			return true;
	return false;
}

static int is_converted(const struct dirent *entry)
{
	return fnmatch("*.samples.tsv*", entry->d_name, 0) == 0;
}

static void list_folder(struct profile_paths *paths, const char *folder,
			int (*is_wanted)(const struct dirent *))
{
	struct dirent **entries;
	int count = scandir(folder, &entries, is_wanted, alphasort);

	if (count < 0)
		die_errno("%s", folder);
	for (int i = 0; i < count; i++) {
		ARRAY_PUSH(paths->all, text_printf("%s%s%s", folder,
						   view_ends_with(view_of(folder), "/") ? "" : "/",
						   entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
}

void profile_paths_add(struct profile_paths *paths, const char *path)
{
	struct profile_paths entries = { 0 };
	size_t before = paths->all.len;

	if (is_folder(path))
		list_folder(&entries, path, is_visible);
	else
		ARRAY_PUSH(entries.all, view_dup(view_of(path)));
	for (size_t i = 0; i < entries.all.len; i++) {
		const char *entry = entries.all.at[i];
		uint32_t run = profile_paths_runs(paths);

		if (is_folder(entry))
			list_folder(paths, entry, is_converted);
		else
			ARRAY_PUSH(paths->all, view_dup(view_of(entry)));
		if (paths->all.len == paths->runs.len)
			list_folder(paths, entry, is_recording);
		while (paths->runs.len < paths->all.len)
			ARRAY_PUSH(paths->runs, run);
	}
	profile_paths_free(&entries);
	if (paths->all.len == before)
		die("%s: the folder holds no profiles", path);
}

void profile_paths_free(struct profile_paths *paths)
{
	FOR_EACH (path, paths->all)
		free(*path);
	free(paths->all.at);
	free(paths->runs.at);
}
