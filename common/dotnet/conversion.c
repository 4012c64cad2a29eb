#include "common/dotnet/conversion.h"

#include <unistd.h>

#include "common/proc/process.h"

enum { MAGIC_SIZE = 24 };

bool starts_as_trace(struct view start)
{
	return view_starts_with(start, "Nettrace") ||
	       view_starts_with(view_after(start, 4), "!FastSerialization");
}

/* Runs a sibling, with up to one option. `path` is NULL if the bytes cannot be read again. */
static struct input *convert(struct conversion *conversion, struct input *given, const char *path,
			     const char *program, const char *option)
{
	int fed = path ? INHERIT : feeder_start(&conversion->feeder, given, copy_input), ends[2];
	const char *argv[6] = { text_printf("%s/%s", own_folder(), program) }, **word = argv + 1;

	if (option)
		*word++ = option;
	if (conversion->partial)
		*word++ = "--partial";
	*word++ = "--";
	*word = path ? path : "-";

	process_pipe(ends);
	conversion->reader = process_start((char *const *)argv, NULL,
					   (struct process_streams){ fed, ends[1], INHERIT });
	if (conversion->reader < 0)
		die_errno("cannot run %s", argv[0]);
	close(ends[1]);
	if (!path)
		close(fed);

	struct input *converted = input_from_fd(ends[0], given->name);

	input_close(given);
	return converted;
}

struct input *conversion_start(struct conversion *conversion, struct input *given, const char *path,
			       const char *program)
{
	bool is_file = strcmp(path, "-") != 0 && input_progress(given) >= 0;

	conversion->partial = false;
	return convert(conversion, given, is_file ? path : NULL, program, NULL);
}

struct input *conversion_open(struct conversion *conversion, const char *path,
			      struct event_request request)
{
	bool is_stdin = strcmp(path, "-") == 0;
	off_t stdin_start = is_stdin ? lseek(STDIN_FILENO, 0, SEEK_CUR) : 0;
	struct input *in = input_open(path);

	*conversion = (struct conversion){ .partial = request.partial };
	in->keep_damage = true; /* --partial may accept it, and the next read meets it again */
	if (!starts_as_trace(input_peek(in, MAGIC_SIZE))) {
		in->keep_damage = false;
		return in;
	}

	bool is_file = input_progress(in) >= 0;
	char *only = text_printf("--only=%.*s", VIEW_ARGS(subset_to_ask_for(request.subset)));

	if (is_file && is_stdin)
		lseek(STDIN_FILENO, stdin_start, SEEK_SET);
	return convert(conversion, in, is_file ? path : NULL, "nettrace-to-tsv",
		       request.every_event ? "--stacks" : only);
}

void conversion_finish(struct conversion *conversion, const char *name)
{
	int status = conversion->reader > 0 ? process_wait(conversion->reader) : 0;
	struct buf how = { 0 };

	if (status != 0) {
		process_describe(&how, status);
		die("%s: the process that read the trace %s", name, buf_str(&how));
	}
	feeder_finish(&conversion->feeder, name, conversion->partial);
	*conversion = (struct conversion){ 0 };
}
