/* perfpipe: run a command or a program, or list them. */
#include <unistd.h>

#include "cmd/perfpipe/programs.h"
#include "common/base/text.h"
#include "common/io/cli.h"
#include "common/io/seal.h"
#include "common/pipe/tsv_writer.h"
#include "common/proc/process.h"

static bool as_table;

static const struct cli_option options[] = {
	{ "list", 0, NULL, "list the programs as TSV", CLI_FLAG(&as_table) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "perfpipe",
	.summary = "run a command or a program, or list them",
	.operands = "[[help] NAME [ARGUMENT...]]",
	.example = "perfpipe compare main --bisect",
	.options = options,
	.options_first = true,
};

#define COMMAND_PREFIX "perfpipe-"

#define ENTRY(symbol, name, stage, summary) { name, stage, summary },

static const struct entry {
	const char *name, *stage, *summary;
} entries[] = { EACH_PROGRAM(ENTRY) };

/* As it is typed after `perfpipe`. */
static struct view short_name(const struct entry *entry)
{
	struct view name = view_of(entry->name);

	view_take(&name, COMMAND_PREFIX);
	return name;
}

static void write_index(void)
{
	struct buf *to = &standard_output.buf;

	for (size_t i = 0; i < LENGTH_OF(entries); i++) {
		const struct entry *entry = &entries[i];

		if (!view_is(short_name(entry), entry->name)) {
			buf_printf(to, "perfpipe %-15s%s\n", short_name(entry).at, entry->summary);
			continue;
		}
		if (strcmp(entry->stage, entries[i - (i > 0)].stage) != 0)
			buf_printf(to, "\n%s\n", entry->stage);
		buf_printf(to, "  %-22s%s\n", entry->name, entry->summary);
	}
	buf_add_str(to,
		    "\nperfpipe help NAME shows its options; man 7 perfpipe is the overview.\n");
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
	for (size_t i = 0; i < LENGTH_OF(entries); i++) {
		if (strcmp(argv[0], entries[i].name) != 0 &&
		    !view_is(short_name(&entries[i]), argv[0]))
			continue;
		argv[0] = text_printf("%s/%s", own_folder(), entries[i].name);
		seal_finish(STDOUT_FILENO);
		execv(argv[0], argv);
		die_errno("cannot run %s", argv[0]);
	}
	die("there is no program %s; perfpipe alone lists them", quoted(view_of(argv[0])));
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);

	if (operands.len > 0 && as_table)
		cli_usage_error("--list takes no program");
	if (operands.len > 0 && strcmp(operands.at[0], "help") != 0)
		run(operands.at);
	if (operands.len > 1)
		run((char *[]){ operands.at[1], "--help", NULL });
	if (as_table)
		write_table();
	else
		write_index();
	return cli_finish(EXIT_FINE);
}
