/*
 * launch-with-timeout: run a command, or a stream of jobs, and write a result row for each.
 *
 * This process reads the jobs and writes the rows (batch.c). Each job runs under a supervisor
 * process, which starts, watches and stops it (run.c) and judges it (outcome.c).
 */
#include <signal.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/batch.h"
#include "cmd/launch-with-timeout/folder.h"
#include "cmd/launch-with-timeout/options.h"
#include "cmd/launch-with-timeout/outcome.h"
#include "common/base/signal_name.h"
#include "common/base/text.h"
#include "common/io/failure_line.h"
#include "common/io/lines.h"
#include "common/io/seal.h"

enum { MOST_PARALLEL = 1000 };

static struct tally tally;
static const char *name, *results, *signal_text, *kill_after, *dump_timeout;
static struct cli_words counts;
static bool clean_env, pipefail, discard;

#define SETTING(column) CLI_TEXT(&options.settings[column])

static const struct cli_option option_table[] = {
	{ "parallel", 'j', "N", "run N jobs at a time (default 1)",
	  CLI_COUNT(&options.parallel, 1, MOST_PARALLEL) },
	{ "dir", 0, "DIR", "keep each job's logs, dump and trace under DIR",
	  CLI_TEXT(&options.dir) },
	{ "trace", 0, "LIST", "record EventPipe presets, or a profile: auto", SETTING(JOB_TRACE),
	  .choices = TRACE_WORDS },
	{ "count", 0, "LIST", "also measure cpu, counters such as cycles, or valgrind",
	  CLI_NAMES(&counts), .choices = COUNT_WORDS },
	{ "expect", 0, "RE", "fail a job whose output does not match", SETTING(JOB_EXPECT) },
	{ "forbid", 0, "RE", "fail a job whose output matches", SETTING(JOB_FORBID) },
	{ "min-time", 0, "DURATION", "fail a job that ends sooner", SETTING(JOB_MIN_TIME) },
	{ "tolerate", 0, "RE", "skip a failed job whose output matches", SETTING(JOB_TOLERATE) },
	{ "allow-exit", 0, "LIST", "exit statuses that are no failure, such as 1 for grep",
	  SETTING(JOB_ALLOW_EXIT) },
	{ "script", 0, NULL, "COMMAND is one word, a script as in a job",
	  CLI_FLAG(&options.is_script) },
	{ "pipefail", 0, NULL, "run scripts with bash, where there is one", CLI_FLAG(&pipefail) },
	{ "discard", 0, NULL, "send stdout to /dev/null, unless a pattern needs it",
	  CLI_FLAG(&discard) },
	{ "setup", 0, "SCRIPT", "run this before each job, untimed", SETTING(JOB_SETUP) },
	{ "service", 0, "SCRIPT", "run this during each job, which is its load",
	  SETTING(JOB_SERVICE) },
	{ "ready", 0, "RE", "the line by which the service says that it is ready",
	  SETTING(JOB_READY) },
	{ "cpus", 0, "LIST", "keep jobs on these CPUs, such as 2 or 0-3,8", SETTING(JOB_CPUS) },
	{ "cwd", 0, "DIR", "run jobs in DIR", SETTING(JOB_CWD) },
	{ "env", 0, "NAME=VALUE", "set a variable for the jobs; may be repeated",
	  CLI_LIST(&options.env) },
	{ "clean-env", 0, NULL, "let jobs inherit no variable but PATH", CLI_FLAG(&clean_env) },
	{ "signal", 's', "SIGNAL", "the signal to send on timeout (default TERM)",
	  CLI_TEXT(&signal_text), .choices = "TERM INT HUP QUIT ABRT USR1 USR2 KILL" },
	{ "kill-after", 'k', "DURATION", "send KILL this long after that signal (default 2s)",
	  CLI_TEXT(&kill_after) },
	{ "dump-timeout", 0, "DURATION", "wait this long for a dump (default 5s; 0: none)",
	  CLI_TEXT(&dump_timeout) },
	{ "name", 0, "TEXT", "the label of a lone command", CLI_TEXT(&name) },
	{ "results", 0, "FILE", "write rows there; COMMAND gets stdin and stdout",
	  CLI_TEXT(&results) },
	{ "quiet", 'q', NULL, "show no progress", CLI_FLAG(&options.quiet) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "launch-with-timeout",
	.summary = "run a command or a stream of jobs under a time limit",
	.operands = "DURATION [COMMAND [ARG...]]",
	.min_operands = 1,
	.details = "DURATION is a number with ms, s (the default), m, h or d; 0 is no limit.\n"
		   "Without COMMAND, jobs come from stdin, and their columns beat the options.",
	.example = "job-matrix suite.yaml | launch-with-timeout --trace gc --dir out 10m",
	.options = option_table,
	.options_first = true,
};

static double parse_seconds(const char *option, const char *text)
{
	double seconds;

	if (!parse_duration(view_of(text), &seconds))
		cli_usage_error("%s: %s is not a duration", option, quoted(view_of(text)));
	return seconds;
}

static int parse_signal(struct view text)
{
	uint64_t number;

	if (parse_uint(text, &number) && number < NSIG)
		return (int)number;
	if (view_is_one_of(view_first(text, 3), "SIG"))
		text = view_after(text, 3);
	for (int known = 1; known < NSIG; known++)
		if (signal_name(known) && view_is_one_of(text, signal_name(known)))
			return known;
	cli_usage_error("--signal: %s is not a signal", quoted(view_of(signal_text)));
}

/* Values are checked here, and not as they are parsed, so that a lone command exits with 125. */
static void check_options(void)
{
	double grace = kill_after ? parse_seconds("--kill-after", kill_after) : 0;
	struct job defaults = { 0 };

	if (signal_text)
		options.timeout_signal = parse_signal(view_of(signal_text));
	if (dump_timeout)
		options.dump_timeout = parse_seconds("--dump-timeout", dump_timeout);
	if (grace > 0) /* as in timeout(1), -k 0 is the same as no -k */
		options.kill_after = grace;
	options.settings[JOB_CLEAN_ENV] = clean_env ? "true" : NULL;
	options.settings[JOB_PIPEFAIL] = pipefail ? "true" : NULL;
	options.settings[JOB_DISCARD] = discard ? "true" : NULL;
	options.counts = count_plan(counts);
	for (size_t i = 0; i < options.env.len; i++)
		if (options.env.at[i][0] == '=' || !strchr(options.env.at[i], '='))
			cli_usage_error("--env: %s is not NAME=VALUE",
					quoted(view_of(options.env.at[i])));
	if (options.dir && !*options.dir)
		cli_usage_error("--dir: the name is empty");
	job_interpret(&defaults);
	job_free(&defaults);

	if (options.lone_command && options.lone_command[0][0] == '-')
		cli_usage_error("options such as %s go before DURATION", options.lone_command[0]);
	if (options.is_script && (!options.lone_command || options.lone_command[1]))
		cli_usage_error("--script needs a COMMAND of one word; put it in quotes");
	if (!options.lone_command && name)
		cli_usage_error("--name is for a lone COMMAND; jobs have labels");
	if (!options.lone_command && isatty(STDIN_FILENO))
		cli_usage_error("give a COMMAND, or pipe jobs to stdin");
}

/* A reader that has stalled must not hold us up. For it, the output stays marked as unfinished. */
static void finish_lent_output(bool is_cut)
{
	enum { PATIENCE_MS = 1000 };

	if (!is_cut)
		seal_finish(STDOUT_FILENO);
	else if (poll(&(struct pollfd){ STDOUT_FILENO, POLLOUT, 0 }, 1, PATIENCE_MS) > 0)
		failure_line_write(STDOUT_FILENO,
				   "launch-with-timeout: the command did not run to its end");
}

static int run_lone_command(void)
{
	struct buf command = { 0 }, row = { 0 };
	struct header header = { 0 };
	struct batch batch = { .header = &header, .labels = 1, .tally = &tally };

	if (options.is_script)
		buf_add_str(&command, options.lone_command[0]);
	else
		shell_quote(&command, view_of(options.lone_command[0]));
	for (char **word = options.lone_command + 1; *word; word++) {
		buf_add_char(&command, ' ');
		add_argument(&command, *word);
	}
	tsv_escape(&row, name ? view_of(name) : buf_view(&command));
	buf_add_char(&row, '\t');
	tsv_escape(&row, buf_view(&command));
	header_add_words(&header, "name command");
	batch.lone_row = buf_view(&row);
	batch_run(&batch);
	if (standard_output.fd != STDOUT_FILENO)
		finish_lent_output(batch.is_cut && !tally.no_fail);
	return cli_finish(tally.no_fail && batch.exit_status != EXIT_LAUNCHER_FAILED
				  ? EXIT_FINE
				  : batch.exit_status);
}

static int run_jobs(void)
{
	struct tsv_reader *in = tsv_open_path("-");
	size_t labels = jobs_require(in);
	struct header measures = result_header(&in->header, 0);

	for (size_t label = 0; label < labels; label++)
		if (header_find(&measures, header_name(&in->header, label)) != NOT_FOUND)
			die_at_line(in->input, "the label %s is also a column of the results",
				    quoted(header_name(&in->header, label)));
	batch_run(&(struct batch){
		.header = &in->header, .labels = labels, .in = in, .tally = &tally });
	tsv_close(in);
	return tally_finish(&tally);
}

/* The failure line goes where the rows go. */
static void send_results_to(const char *path)
{
	struct output *file = output_create(path);

	standard_output = *file;
	seal_begin(file->fd);
	if (!options.lends_streams)
		seal_finish(STDOUT_FILENO);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);

	options.settings[JOB_TIMEOUT] = operands.at[0];
	if (operands.len > 1) {
		options.lone_command = argv + argc - (operands.len - 1);
		if (operands.len > 2 && strcmp(operands.at[1], "--") == 0)
			options.lone_command++;
		options.lends_streams = results != NULL;
		trouble_status = EXIT_LAUNCHER_FAILED;
	}
	if (results && strcmp(results, "-") != 0)
		send_results_to(results);
	check_options();
	if (options.dir)
		make_folders(options.dir);
	return options.lone_command ? run_lone_command() : run_jobs();
}
