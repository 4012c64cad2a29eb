#include "cmd/launch-with-timeout/progress.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/options.h"
#include "common/base/text.h"
#include "common/stream/units.h"

#define INDENT "    "

enum { OUTPUT_LINES = 20, DUMP_LINES = 60, LONGEST_LINE = 300, TIME_WIDTH = 8 };

static void add_status(struct buf *to, enum status status, int width)
{
	static const char *const colours[STATUS_COUNT] = {
		[STATUS_PASS] = "32",      [STATUS_SKIP] = "33",    [STATUS_FAIL] = "1;31",
		[STATUS_TIMEOUT] = "1;35", [STATUS_ERROR] = "1;31",
	};

	if (wants_colour(STDERR_FILENO))
		buf_printf(to, "\033[%sm%-*s\033[0m", colours[status], width, status_name(status));
	else
		buf_printf(to, "%-*s", width, status_name(status));
}

static void add_time(struct buf *to, const struct run *run)
{
	struct buf time = { 0 };
	int width = 0;

	if (!isnan(run_seconds(run)))
		add_readable(&time, number_of_real(run_seconds(run)), UNIT_S);
	for (struct view rest = buf_view(&time); rest.len > 0; width++)
		utf8_take(&rest);
	buf_printf(to, " %*s%s  ", MAX(TIME_WIDTH - width, 0), "", buf_str(&time));
	buf_free(&time);
}

/* Adds what fits on one line. */
static void add_shortened(struct buf *to, struct view text)
{
	struct view rest = utf8_first(text, LONGEST_LINE), line = { 0 };

	view_split(&rest, '\n', &line);
	text_add_printable(to, line);
	if (line.len < text.len)
		buf_add_str(to, "...");
}

static size_t count_lines(struct view text)
{
	struct view line;
	size_t count = 0;

	while (view_split(&text, '\n', &line))
		count++;
	return count;
}

/* Adds `count` lines, after the first `skipped`. */
static void add_lines(struct buf *to, struct view text, size_t skipped, size_t count)
{
	struct view line;

	for (size_t i = 0; i < skipped + count && view_split(&text, '\n', &line); i++) {
		if (i < skipped)
			continue;
		buf_add_str(to, INDENT "| ");
		add_shortened(to, line);
		buf_add_char(to, '\n');
	}
}

enum side { FIRST, LAST };

static void add_section(struct buf *to, const char *name, struct view text, enum side side,
			size_t most)
{
	size_t count;

	if (view_trim(text).len == 0)
		return;
	text.len -= view_ends_with(text, "\n");
	count = count_lines(text);
	if (count <= most)
		buf_printf(to, INDENT "%s:\n", name);
	else
		buf_printf(to, INDENT "%s, %s %zu lines:\n", name, side == FIRST ? "first" : "last",
			   most);
	add_lines(to, text, side == LAST && count > most ? count - most : 0, most);
}

static void add_output(struct buf *to, const struct capture *capture)
{
	struct buf text = { 0 };

	excerpt_write(&text, &capture->excerpt);
	if (capture->relay == CLOSED)
		add_section(to, capture->name, buf_view(&text), LAST, OUTPUT_LINES);
	buf_free(&text);
}

static void add_option(struct buf *to, const char *name, const char *value)
{
	buf_printf(to, "--%s ", name);
	if (value) {
		add_argument(to, value);
		buf_add_char(to, ' ');
	}
}

static void add_replay(struct buf *to, const struct run *run)
{
	static const char *const option_of[JOB_COLUMN_COUNT] = {
		[JOB_CWD] = "cwd",
		[JOB_EXPECT] = "expect",
		[JOB_FORBID] = "forbid",
		[JOB_TOLERATE] = "tolerate",
		[JOB_MIN_TIME] = "min-time",
		[JOB_TRACE] = "trace",
		[JOB_SETUP] = "setup",
		[JOB_CPUS] = "cpus",
		[JOB_ALLOW_EXIT] = "allow-exit",
		[JOB_SERVICE] = "service",
		[JOB_READY] = "ready",
	};
	const struct job *job = run->job;
	struct buf line = { 0 };

	buf_printf(&line, "%s --results /dev/null ", program_name);
	for (size_t column = 0; column < JOB_COLUMN_COUNT; column++)
		if (option_of[column] && job->settings[column])
			add_option(&line, option_of[column], job->settings[column]);
	if (job->clean_env)
		add_option(&line, "clean-env", NULL);
	if (job->rules.prefers_bash)
		add_option(&line, "pipefail", NULL);
	for (size_t i = 0; i < options.env.len; i++)
		add_option(&line, "env", options.env.at[i]);
	for (size_t i = 0; i < job->env.len; i++)
		add_option(&line, "env", job->env.at[i]);
	buf_printf(&line, "--script %.*s ",
		   VIEW_ARGS(view_trim(view_of(job->settings[JOB_TIMEOUT]))));
	add_argument(&line, job->settings[JOB_COMMAND]);
	buf_add_str(to, INDENT "replay: ");
	text_add_printable(to, buf_view(&line));
	buf_add_char(to, '\n');
	buf_free(&line);
}

void progress_describe(struct buf *to, const struct run *run, const struct outcome *outcome)
{
	const struct job *job = run->job;

	add_status(to, outcome->status, (int)strlen(status_name(STATUS_TIMEOUT)));
	add_time(to, run);
	add_shortened(to, job->title.len > 0 ? buf_view(&job->title)
					     : view_of(job->settings[JOB_COMMAND]));
	if (outcome->message.len > 0)
		buf_add_str(to, ": ");
	text_add_printable(to, buf_view(&outcome->message));
	buf_add_char(to, '\n');
	if (!status_is_bad(outcome->status) || run->ending == INTERRUPTED)
		return;

	add_output(to, &run->tree->out);
	add_output(to, &run->tree->err);
	add_section(to, "dump", buf_view(&run->dump), FIRST, DUMP_LINES);
	if (run->folder.len > 0)
		buf_printf(to, INDENT "dir: %.*s\n", VIEW_ARGS(buf_view(&run->folder)));
	if (run->tree->leader && !options.lone_command)
		add_replay(to, run);
}

/* One write keeps a job's lines together. Progress that cannot be shown is no reason to stop. */
static void print(struct buf *text)
{
	write_all(STDERR_FILENO, buf_view(text));
	buf_free(text);
}

void progress_print(struct view description, uint64_t done, uint64_t total, bool is_final)
{
	struct buf text = { 0 };

	buf_printf(&text, "(%" PRIu64 "/%" PRIu64 "%s) ", done, total, is_final ? "" : "+");
	buf_add(&text, description);
	print(&text);
}

void progress_print_summary(const struct tally *tally, double seconds)
{
	struct buf text = { 0 };

	for (enum status status = STATUS_PASS; status < STATUS_COUNT; status++) {
		if (tally->count[status] == 0)
			continue;
		buf_printf(buf_separate(&text, ", "), "%zu ", tally->count[status]);
		add_status(&text, status, 0);
	}
	buf_add_str(&text, " in ");
	add_readable(&text, number_of_real(seconds), UNIT_S);
	buf_add_char(&text, '\n');
	print(&text);
}
