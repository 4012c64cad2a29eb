/* perfpipe: list the programs by question and stage, or run one. */
#include <unistd.h>

#include "cmd/perfpipe/programs.h"
#include "common/base/text.h"
#include "common/io/cli.h"
#include "common/pipe/tsv_writer.h"
#include "common/proc/process.h"

static bool as_table;

static const struct cli_option options[] = {
	{ "list", 0, NULL, "list the programs as TSV", CLI_FLAG(&as_table) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "perfpipe",
	.summary = "list the programs by question and stage, or run one",
	.operands = "[PROGRAM [ARGUMENT...]]",
	.max_operands = CLI_ANY,
	.example = "perfpipe tsv-diff base.tsv cand.tsv",
	.options = options,
	.options_first = true,
};

static const char questions[] =
	"Did it get slower?      job-gate, tsv-diff            man perfpipe-gating\n"
	"Why?                    stack-diff, flame-emit        man perfpipe-causes\n"
	"  In a running service  nettrace-record, span-filter  man perfpipe-services\n"
	"Since when?             tsv-changes                   man perfpipe-history\n";

#define ENTRY(symbol, name, stage, summary) { name, stage, summary },

static const struct entry {
	const char *name, *stage, *summary;
} entries[] = { EACH_PROGRAM(ENTRY) };

static void write_index(void)
{
	struct buf *to = &standard_output.buf;

	buf_add_str(to, questions);
	for (size_t i = 0; i < LENGTH_OF(entries); i++) {
		if (i == 0 || strcmp(entries[i].stage, entries[i - 1].stage) != 0)
			buf_printf(to, "\n%s\n", entries[i].stage);
		buf_printf(to, "  %-22s%s\n", entries[i].name, entries[i].summary);
	}
	buf_add_str(to,
		    "\nEach answers --help and has a man page; man 7 perfpipe is the overview.\n");
}

static void write_table(void)
{
	struct tsv_writer out = tsv_stdout_words("program stage summary");

	for (size_t i = 0; i < LENGTH_OF(entries); i++) {
		tsv_put_str(&out, entries[i].name);
		tsv_put_str(&out, entries[i].stage);
		tsv_put_str(&out, entries[i].summary);
		tsv_end_row(&out);
	}
}

/* Only our own are run, though the folder may be /usr/bin. */
static _Noreturn void run(char **argv)
{
	struct buf path = { 0 };

	for (size_t i = 0; i < LENGTH_OF(entries); i++) {
		if (strcmp(argv[0], entries[i].name) != 0)
			continue;
		buf_printf(&path, "%s/%s", own_folder(), argv[0]);
		execv(buf_str(&path), argv);
		die_errno("cannot run %s", path.at);
	}
	die("there is no program %s; perfpipe alone lists them", quoted(view_of(argv[0])));
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);

	if (operands.len > 0 && as_table)
		cli_usage_error("--list takes no program");
	if (operands.len > 0)
		run(operands.at);
	if (as_table)
		write_table();
	else
		write_index();
	return cli_finish(EXIT_FINE);
}
