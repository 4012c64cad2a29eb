#include "common/proc/pipeline.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/io/output.h"
#include "common/proc/child.h"
#include "common/proc/stop.h"

enum { LINE_WIDTH = 90 };

bool is_dry_run;

/* The folder that the script calls $out, with a slash after it; or NULL. */
static char *out;

struct stage {
	const char *name;
	struct child child;
};

void cli_set_passed(const struct cli_option *option, const char *value)
{
	cli_set_list(option, text_printf("--%s", option->name));
	if (value)
		cli_set_list(option, value);
}

void pipeline_add(struct pipeline *pipeline, bool is_new_stage, const char *const words[])
{
	if (is_new_stage && pipeline->words.len > 0)
		ARRAY_PUSH(pipeline->words, NULL);
	for (; *words; words++)
		ARRAY_PUSH(pipeline->words, *words);
}

void pipeline_pass(struct pipeline *pipeline, struct cli_words words)
{
	ARRAY_APPEND(pipeline->words, words);
}

void pipeline_option(struct pipeline *pipeline, const char *name, const char *value_or_null)
{
	if (value_or_null)
		ARGUMENTS(pipeline, name, value_or_null);
}

/* The first call also lets the script find our programs. */
static struct buf *script(void)
{
	static bool has_begun;
	struct buf *to = &standard_output.buf;

	if (!has_begun && !path_finds_siblings()) {
		buf_add_str(to, "export PATH=");
		shell_quote(to, view_of(own_folder()));
		buf_add_str(to, ":\"$PATH\"\n");
	}
	has_begun = true;
	return to;
}

void pipeline_show(const char *start, const char *word_or_null)
{
	if (!is_dry_run)
		return;
	buf_add_str(script(), start);
	if (word_or_null)
		shell_quote(script(), view_of(word_or_null));
	buf_add_char(script(), '\n');
	output_commit(&standard_output);
}

void pipeline_show_folder(const char *folder)
{
	pipeline_show("out=", folder);
	pipeline_show("mkdir -p \"$out\"", NULL);
	out = text_printf("%s/", folder);
}

/* `*line` is where the current line starts. */
static void show_word(struct buf *to, size_t *line, const char *sign, const char *word)
{
	struct view text = view_of(word);
	bool is_in_out = out && view_take(&text, out);

	if (to->len > *line && to->len - *line + text.len > LINE_WIDTH) {
		buf_add_str(to, " \\\n   ");
		*line = to->len - strlen("   ");
	}
	buf_printf(to, "%s%s%s", to->len > *line ? " " : "", sign, is_in_out ? "\"$out\"/" : "");
	shell_quote(to, text);
}

static void show(const struct pipeline *pipeline)
{
	struct buf *to = script();
	const char *from = pipeline->from;
	size_t line = to->len;

	for (size_t i = 0; i < pipeline->words.len; i++) {
		if (pipeline->words.at[i]) {
			show_word(to, &line, "", pipeline->words.at[i]);
			continue;
		}
		if (from)
			show_word(to, &line, "< ", from);
		from = NULL;
		if (i + 1 < pipeline->words.len)
			buf_add_str(to, " |\n");
		else if (pipeline->to)
			show_word(to, &line, "> ", pipeline->to);
		line = to->len;
	}
	pipeline_show("", NULL);
}

static int open_file(const char *path, int flags)
{
	int fd = path ? open(path, flags | O_CLOEXEC, 0666) : INHERIT;

	if (path && fd < 0)
		die_errno("%s", path);
	return fd;
}

static void close_streams(struct process_streams streams)
{
	if (streams.in != INHERIT)
		close(streams.in);
	if (streams.out != INHERIT)
		close(streams.out);
	if (streams.err != INHERIT)
		close(streams.err);
}

/* Returns how many stages there are. */
static size_t start(const struct pipeline *pipeline, struct stage *stages)
{
	const char **words = pipeline->words.at, **end = words + pipeline->words.len;
	int ends[2] = { open_file(pipeline->from, O_RDONLY) };
	size_t count = 0;

	for (const char **next = words; words < end; words = next) {
		struct process_streams streams = { .in = ends[0] };

		while (*next++)
			continue;
		if (next < end)
			process_pipe(ends);
		else
			ends[1] = open_file(pipeline->to, O_WRONLY | O_CREAT | O_TRUNC);
		streams.out = ends[1];
		streams.err = pipeline->is_quiet ? open_nothing() : INHERIT;
		stages[count].name = words[0];
		if (!child_start(&stages[count++].child, (char **)words, NULL, streams))
			die_errno("cannot run %s", words[0]);
		close_streams(streams);
	}
	return count;
}

/* A stage that exits with trouble has said why. One whose reader has ended has nothing to add. */
static int finish(struct stage *stage, bool is_last)
{
	struct buf how = { 0 };
	int status = child_finish(&stage->child, stop_signal());

	if (WIFEXITED(status) && WEXITSTATUS(status) <= EXIT_TROUBLE)
		return WEXITSTATUS(status);
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) {
		if (is_last)
			raise(SIGPIPE); /* a closed pipe ends a command as quietly as a program */
		return is_last ? EXIT_TROUBLE : EXIT_FINE;
	}
	process_describe(&how, status);
	if (!stop_signal())
		warning("%s %s", stage->name, buf_str(&how));
	buf_free(&how);
	return EXIT_TROUBLE;
}

static int run(const struct pipeline *pipeline)
{
	struct stage *stages = allocate(pipeline->words.len, sizeof *stages);
	int worst = EXIT_FINE;

	put_siblings_on_path();
	output_flush(&standard_output);
	if (stop_lifeline() < 0)
		stop_watch(0);
	stop_die_if_signalled();
	for (size_t i = 0, count = start(pipeline, stages); i < count; i++) {
		child_await(&stages[i].child, INFINITY);

		int status = finish(&stages[i], i + 1 == count);

		worst = MAX(worst, status);
	}
	free(stages);
	stop_die_if_signalled();
	return worst;
}

int pipeline_run(struct pipeline *pipeline)
{
	int status = EXIT_FINE;

	ARRAY_PUSH(pipeline->words, NULL);
	if (is_dry_run)
		show(pipeline);
	else
		status = run(pipeline);
	free(pipeline->words.at);
	*pipeline = (struct pipeline){ 0 };
	return status;
}
