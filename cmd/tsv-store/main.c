/* tsv-store: keep the results of each commit on a git branch. */
#include <sys/utsname.h>
#include <unistd.h>

#include "cmd/tsv-store/order.h"
#include "cmd/tsv-store/rows.h"
#include "cmd/tsv-store/tables.h"
#include "common/base/text.h"
#include "common/io/folder.h"
#include "common/pipe/tsv_writer.h"

static struct branch branch = { .name = "perf-data" };
static struct run run = { .commit = "HEAD" };
static uint64_t last;
static bool confirms;

static const struct cli_option options[] = {
	{ "branch", 0, "NAME", "the branch of the results (default perf-data)",
	  CLI_TEXT(&branch.name) },
	{ "remote", 0, "REMOTE", "for pull and push (default origin)", CLI_TEXT(&branch.remote) },
	{ "commit", 0, "REF", "the commit that was measured, or to read up to (default HEAD)",
	  CLI_TEXT(&run.commit) },
	{ "base", 0, "REF", "the base of the comparison that is added", CLI_TEXT(&run.base) },
	{ "confirms", 0, NULL, "that comparison checks a change between the two",
	  CLI_FLAG(&confirms) },
	{ "machine", 0, "TEXT", "what measured (default: processor, cores, kernel)",
	  CLI_TEXT(&run.machine) },
	{ "last", 0, "N", "read only the newest N files", CLI_COUNT(&last, 1, UINT32_MAX) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-store",
	.summary = "keep the results of each commit on a git branch",
	.operands = "add|import|read|list|pull|push [FILE...]",
	.min_operands = 1,
	.example = "tsv-store add results.tsv && tsv-store read | tsv-changes --along commit",
	.options = options,
};

/* Not the host's name, which on a hosted runner is new each time. */
static const char *describe_machine(void)
{
	const char *info = file_read("/proc/cpuinfo");
	const char *model = info ? strstr(info, "model name") : NULL;
	long cores = sysconf(_SC_NPROCESSORS_ONLN);
	struct utsname system;

	uname(&system);
	model = model ? strchr(model, ':') : NULL;

	struct view processor = model ? view_trim(view_between(model + 1, strchrnul(model, '\n')))
				      : view_of(system.machine);

	return text_printf("%.*s, %ld core%s, Linux %s", VIEW_ARGS(processor), cores,
			   cores == 1 ? "" : "s", system.release);
}

static void add(struct cli_words files)
{
	if (confirms && !run.base)
		cli_usage_error("--confirms needs --base");
	run.commit = commit_of(run.commit);
	run.base = run.base ? commit_of(run.base) : NULL;
	run.machine = run.machine ? run.machine : describe_machine();
	run.confirms = confirms ? "yes" : NULL;
	add_run(&branch, tsv_open(files), run);
}

static void import(struct cli_words files)
{
	for (size_t i = 0; i < files.len; i++) {
		struct input *in = input_open(files.at[i]);
		struct buf table = { 0 };

		if (convert_data_js(in, &table))
			in = input_from_memory(buf_view(&table), in->name);
		import_table(&branch, tsv_open_input(in));
		input_close(in);
	}
}

static void read_history(void)
{
	file_list files = branch_files(&branch);

	order_files(&files, commit_of(run.commit), last > 0);
	if (last > 0 && last < files.len)
		files = (file_list){ files.at + files.len - last, last, 0 };
	write_rows(&branch, files);
}

static void list(void)
{
	file_list files = branch_files(&branch);
	struct tsv_writer out = tsv_stdout_words("commit file");

	FOR_EACH (file, files) {
		tsv_put_str(&out, file->commit);
		tsv_put_str(&out, file->name);
		tsv_end_row(&out);
	}
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct view action = view_of(operands.at[0]);

	if (!view_is_one_of(action, "add import read list pull push"))
		cli_usage_error("%s is not add, import, read, list, pull or push", quoted(action));
	if (operands.len > 1 && !view_is_one_of(action, "add import"))
		cli_usage_error("%s takes no file", action.at);
	branch_open(&branch);
	if (view_is_one_of(action, "add"))
		add(cli_files(operands, 1));
	else if (view_is_one_of(action, "import"))
		import(cli_files(operands, 1));
	else if (view_is_one_of(action, "read"))
		read_history();
	else if (view_is_one_of(action, "list"))
		list();
	else if (view_is_one_of(action, "pull"))
		branch_pull(&branch);
	else
		branch_push(&branch);
	return cli_finish(EXIT_FINE);
}
