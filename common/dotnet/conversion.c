#include "common/dotnet/conversion.h"

#include <unistd.h>

#include "common/proc/process.h"

enum { MAGIC_SIZE = 24 };

bool starts_as_trace(struct view start)
{
	return view_starts_with(start, "Nettrace") ||
	       view_starts_with(view_after(start, 4), "!FastSerialization");
}

/* What to run: a sibling, with up to one option of its own. */
struct command {
	const char *program, *option;
	bool partial;
};

/* Returns the descriptor on which its rows arrive. */
static int start_reader(struct conversion *conversion, const char *path, int from,
			struct command command)
{
	struct buf program = { 0 };
	const char *argv[8], **word = argv;
	int ends[2];

	buf_printf(&program, "%s/%s", own_folder(), command.program);
	*word++ = buf_str(&program);
	if (command.option)
		*word++ = command.option;
	if (command.partial)
		*word++ = "--partial";
	*word++ = "--";
	*word++ = path;
	*word = NULL;

	process_pipe(ends);
	conversion->reader = process_start((char *const *)argv, NULL,
					   (struct process_streams){ from, ends[1], INHERIT });
	if (conversion->reader < 0)
		die_errno("cannot run %s", argv[0]);
	close(ends[1]);
	buf_free(&program);
	return ends[0];
}

/* `path` is NULL if the bytes cannot be read again. */
static struct input *convert(struct conversion *conversion, struct input *given, const char *path,
			     struct command command)
{
	int fed = path ? INHERIT : feeder_start(&conversion->feeder, given, copy_input);
	struct input *converted = input_from_fd(
		start_reader(conversion, path ? path : "-", fed, command), given->name);

	conversion->partial = command.partial;
	if (!path)
		close(fed);
	input_close(given);
	return converted;
}

struct input *conversion_start(struct conversion *conversion, struct input *given, const char *path,
			       const char *program)
{
	bool is_file = strcmp(path, "-") != 0 && input_progress(given) >= 0;

	return convert(conversion, given, is_file ? path : NULL,
		       (struct command){ .program = program });
}

struct input *conversion_open(struct conversion *conversion, const char *path,
			      struct event_request request)
{
	bool is_stdin = strcmp(path, "-") == 0;
	off_t stdin_start = is_stdin ? lseek(STDIN_FILENO, 0, SEEK_CUR) : 0;
	struct input *in = input_open(path);
	struct buf only = { 0 };

	*conversion = (struct conversion){ 0 };
	in->keep_damage = true; /* --partial may accept it, and the next read meets it again */
	if (!starts_as_trace(input_peek(in, MAGIC_SIZE))) {
		in->keep_damage = false;
		return in;
	}

	bool is_file = input_progress(in) >= 0;

	if (is_file && is_stdin)
		lseek(STDIN_FILENO, stdin_start, SEEK_SET);
	buf_printf(&only, "--only=%.*s", VIEW_ARGS(subset_to_ask_for(request.subset)));
	in = convert(conversion, in, is_file ? path : NULL,
		     (struct command){ "nettrace-to-tsv",
				       request.every_event ? "--stacks" : buf_str(&only),
				       request.partial });
	buf_free(&only);
	return in;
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
