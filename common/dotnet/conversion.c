#include "common/dotnet/conversion.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/io/failure_line.h"
#include "common/io/output.h"
#include "common/proc/process.h"

enum { MAGIC_SIZE = 24, FEEDER_PIPE_SIZE = 1 << 20 };

bool starts_as_trace(struct view start)
{
	return view_starts_with(start, "Nettrace") ||
	       view_starts_with(view_after(start, 4), "!FastSerialization");
}

/* The bytes arrive unpacked, so damage to their packing or their pipe is reported here. */
static _Noreturn void feed(struct input *trace, int to, int complaint, bool partial)
{
	failure_leave_to_parent();
	close(STDOUT_FILENO);
	trace->keep_damage = true;
	do {
		if (!write_all(to, trace->window))
			_exit(EXIT_FINE); /* the reader has stopped, and says why */
		input_skip(trace, trace->window.len);
	} while (input_fill(trace));
	if (trace->damage)
		warning("%s: %s", trace->name, trace->damage);
	if (trace->damage && !partial && !write_all(complaint, view_of(trace->damage)))
		_exit(EXIT_TROUBLE);
	_exit(EXIT_FINE);
}

/* Returns the descriptor on which the trace arrives. */
static int start_feeder(struct conversion *conversion, struct input *trace, bool partial)
{
	int ends[2], complaint[2];

	process_pipe(ends);
	process_pipe(complaint);
	fcntl(ends[1], F_SETPIPE_SZ, FEEDER_PIPE_SIZE); /* a refusal only costs time */
	conversion->feeder = fork();
	if (conversion->feeder < 0)
		die_errno("cannot start a process");
	if (conversion->feeder == 0) {
		signal(SIGPIPE, SIG_IGN);
		close(ends[0]);
		feed(trace, ends[1], complaint[1], partial);
	}
	close(complaint[1]);
	conversion->complaint = input_from_fd(complaint[0], trace->name);
	close(ends[1]);
	return ends[0];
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
	int fed = path ? INHERIT : start_feeder(conversion, given, command.partial);
	struct input *converted = input_from_fd(
		start_reader(conversion, path ? path : "-", fed, command), given->name);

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

static void await_success(pid_t pid, const char *name)
{
	int status = pid > 0 ? process_wait(pid) : 0;
	struct buf how = { 0 };

	if (status == 0)
		return;
	process_describe(&how, status);
	die("%s: the process that read the trace %s", name, buf_str(&how));
}

void conversion_finish(struct conversion *conversion, const char *name)
{
	await_success(conversion->reader, name);
	await_success(conversion->feeder, name);
	if (conversion->complaint && input_peek(conversion->complaint, MESSAGE_SIZE).len > 0)
		die("%s: %.*s", name, VIEW_ARGS(conversion->complaint->window));
	input_close(conversion->complaint);
	*conversion = (struct conversion){ 0 };
}
