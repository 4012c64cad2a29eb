#include "cmd/tsv-each/run.h"

#include <sys/wait.h>
#include <unistd.h>

#include "cmd/tsv-each/join.h"
#include "common/base/text.h"
#include "common/io/seal.h"
#include "common/proc/script.h"

enum { MAX_OUTPUT_GIB = 2, LONGEST_COMPLAINT = 1000 };

struct run {
	struct tree *tree;
	char **argv;
	int output;
	struct input *input;
	struct tsv_reader *rows;
	size_t row_count;
	struct tally tally;
};

static void keep_output(void *context, struct view bytes)
{
	const struct run *run = context;

	if (run->tree->out.excerpt.total > (uint64_t)MAX_OUTPUT_GIB << 30)
		die("the script wrote more than %d GiB", MAX_OUTPUT_GIB);
	if (!write_all(run->output, bytes))
		die_errno("cannot keep the script's output in a temporary file");
}

static void pass_on_errors(void *context, struct view bytes)
{
	(void)context;
	write_all(STDERR_FILENO, bytes);
}

/* Dies on a failure line, which is how a failure in the middle of a pipeline shows. */
static void read_rows(struct run *run)
{
	run->input = script_output(run->output);
	run->rows = tsv_open_input(run->input);
	run->rows->keep_empty_rows = true;

	size_t status_column = result_find_status(run->rows);
	bool has_message = result_find_message(run->rows, status_column) != NOT_FOUND;

	for (; tsv_next(run->rows); run->row_count++) {
		enum status status = result_status(run->rows, status_column);

		if (status_is_bad(status) && !has_message)
			tsv_die_at(run->rows, status_column,
				   "%s; in result rows, message must follow status",
				   quoted(tsv_cell(run->rows, status_column)));
		run->tally.count[status]++;
	}
}

/* A program that makes result rows exits 1 when one is bad, or when all are skips. */
static bool rows_explain_exit(const struct tally *tally, int wait_status)
{
	return WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == EXIT_BAD_RESULT &&
	       (tally_bad(tally) > 0 || tally_nothing_ran(tally));
}

static void run_and_read(void *context)
{
	struct run *run = context;
	struct tree *tree = run->tree;

	run->output = open_temporary();
	tree->out.watcher = (struct watcher){ keep_output, run };
	tree->err.watcher = (struct watcher){ pass_on_errors, NULL };
	tree->leader = process_start(run->argv, NULL,
				     (struct process_streams){ INHERIT, capture_open(&tree->out),
							       capture_open(&tree->err) });
	if (tree->leader < 0) {
		tree->leader = 0;
		die_errno("cannot run /bin/sh");
	}
	if (tree_await_leader(tree, 0) == INTERRUPTED)
		return;
	tree_drain(tree, true);
	if (tree->out.excerpt.total > 0)
		read_rows(run);
}

/* Adds how sh ended, with the last line on its standard error. */
static void describe_end(struct buf *to, const struct tree *tree, const char *if_zero)
{
	struct buf errors = { 0 };
	struct view last_line;

	excerpt_write(&errors, &tree->err.excerpt);
	last_line = view_last_field(view_trim(buf_view(&errors)), '\n');
	buf_add_str(to, "the script ");
	if (tree->wait_status == 0)
		buf_add_str(to, if_zero);
	else
		process_describe(to, tree->wait_status);
	if (last_line.len > 0)
		buf_add_str(to, ": ");
	text_add_printable(to, utf8_first(last_line, LONGEST_COMPLAINT));
	buf_free(&errors);
}

int run_script(struct tree *tree, const char *script, struct buf *trouble)
{
	struct run run = { .tree = tree,
			   .argv = script_argv(script, (struct script_rules){ 0 }),
			   .output = CLOSED };
	const char *failure = attempt(run_and_read, &run);
	bool is_cut_short = tree->leader && !tree->leader_ended;

	if (is_cut_short)
		tree_stop(tree, tree->stop_signal ? tree->stop_signal : SIGTERM, GRACE_S);
	if (failure)
		buf_add_str(trouble, failure);
	else if (is_cut_short)
		close_once(&run.output);
	else if (run.row_count == 0 ||
		 (tree->wait_status != 0 && !rows_explain_exit(&run.tally, tree->wait_status)))
		describe_end(trouble, tree, "gave no rows");
	else if (is_unfinished(tree->out.pipe))
		describe_end(trouble, tree, "left its rows unfinished");

	if (trouble->len > 0)
		close_once(&run.output);
	tsv_close(run.rows);
	input_close(run.input);
	free(run.argv);
	return run.output;
}
