#include "common/profile/source.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/number.h"
#include "common/dotnet/conversion.h"
#include "common/io/lines.h"
#include "common/io/output.h"
#include "common/proc/process.h"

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

/* What was meant as a table, such as CSV or rows under a title, gets that reader's message. */
bool has_header(struct input *in)
{
	struct view line = first_line(in), rest = line, weight;

	if (line.len == 0 || take_folded_weight(&rest, &weight))
		return false;
	return view_find(line, "\t") || view_find(line, "stack") ||
	       view_is(view_trim(line), "detail") || view_find(in->window, "stack\t");
}

/* A sample's heading has a time, as "12.000345:", or else an event and no weight at its end. */
static bool is_perf_text(struct input *in)
{
	struct view line = first_line(in), rest = line, word;
	bool has_event = false;
	double time;

	if (view_starts_with(line, FAILURE_MARK))
		return false;
	while ((word = view_word(&rest)).len > 0) {
		if (!view_ends_with(word, ":"))
			continue;
		if (word.len > TIME_DECIMALS + 2 &&
		    parse_real(view_first(word, word.len - 1), &time))
			return true;
		has_event = true;
	}
	return has_event && !view_find(line, "\t") && !take_folded_weight(&line, &word);
}

static const char *converter_for(struct input *in)
{
	struct view magic = view_first(input_peek(in, MAGIC_BYTES), MAGIC_BYTES);

	if (starts_as_trace(magic))
		return "stack-symbolize";
	if (view_starts_with(magic, "PERFILE2") || view_starts_with(magic, "PK\3\4") ||
	    is_perf_text(in))
		return "perf-script-normalize";
	return NULL;
}

/* What came through a pipe cannot be read again, so the converter gets a copy. */
static int copy_of(struct input *in)
{
	int copy = open_temporary();

	for (struct view bytes; (bytes = input_peek(in, 1)).len > 0; input_skip(in, bytes.len))
		if (!write_all(copy, bytes))
			die_errno("cannot copy %s to a temporary file", in->name);
	lseek(copy, 0, SEEK_SET);
	return copy;
}

struct profile_source profile_source_open(const char *path)
{
	struct input *in = input_open(path);
	struct profile_source source = { in, .converter = converter_for(in) };
	int ends[2];

	if (!source.converter)
		return source;

	int copy = strcmp(path, "-") == 0 || input_progress(in) < 0 ? copy_of(in) : INHERIT;
	char *argv[] = { (char *)source.converter, "--", copy == INHERIT ? (char *)path : "-",
			 NULL };

	put_siblings_on_path();
	process_pipe(ends);
	source.pid = process_start(argv, NULL, (struct process_streams){ copy, ends[1], INHERIT });
	if (source.pid < 0)
		die_errno("%s: cannot run %s", in->name, source.converter);
	close(ends[1]);
	if (copy != INHERIT)
		close(copy);
	source.text = input_from_fd(ends[0], in->name);
	input_close(in);
	return source;
}

void profile_source_close(struct profile_source *source)
{
	int status = source->converter ? process_wait(source->pid) : 0;
	struct buf ending = { 0 };

	if (status != 0) {
		process_describe(&ending, status);
		die("%s: %s %s", source->text->name, source->converter, buf_str(&ending));
	}
	input_close(source->text);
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
	struct view name = view_of(entry->d_name);

	return view_find(name, ".nettrace") || view_ends_with(name, "perf.data");
}

static void list_folder(struct profile_paths *paths, const char *folder,
			int (*is_wanted)(const struct dirent *))
{
	struct dirent **entries;
	struct buf path = { 0 };
	int count = scandir(folder, &entries, is_wanted, alphasort);

	if (count < 0)
		die_errno("%s", folder);
	for (int i = 0; i < count; i++) {
		path.len = 0;
		buf_printf(&path, "%s%s%s", folder, view_ends_with(view_of(folder), "/") ? "" : "/",
			   entries[i]->d_name);
		ARRAY_PUSH(paths->all, (char *)arena_copy(&paths->arena, buf_view(&path)).at);
		free(entries[i]);
	}
	free(entries);
	buf_free(&path);
}

void profile_paths_add(struct profile_paths *paths, const char *path)
{
	struct profile_paths entries = { 0 };
	size_t before = paths->all.len;

	if (is_folder(path))
		list_folder(&entries, path, is_visible);
	else
		ARRAY_PUSH(entries.all, (char *)path);
	for (size_t i = 0; i < entries.all.len; i++) {
		const char *entry = entries.all.at[i];

		if (is_folder(entry))
			list_folder(paths, entry, is_recording);
		else
			ARRAY_PUSH(paths->all,
				   (char *)arena_copy(&paths->arena, view_of(entry)).at);
	}
	profile_paths_free(&entries);
	if (paths->all.len == before)
		die("%s: the folder holds no profiles", path);
}

void profile_paths_free(struct profile_paths *paths)
{
	free(paths->all.at);
	arena_free(&paths->arena);
}
