/* The benchfiles of the Python GC scripts, once in dotnet/performance (see its bench_file.md). */
#include "cmd/suite-import/benchfile_env.h"
#include "cmd/suite-import/carry.h"

#if defined(__aarch64__)
#define ARCHITECTURE "arm64"
#else
#define ARCHITECTURE "x64"
#endif
#define CORE_ROOT_IN_REPOSITORY \
	"/artifacts/tests/coreclr/linux." ARCHITECTURE ".Release/Tests/Core_Root"

/* What the scripts pass for an omitted argument. GCPerfSim's own defaults differ. */
static const struct {
	const char *key, *value;
} default_arguments[] = {
	{ "lohar", "0" },
	{ "pohar", "0" },
	{ "sohsi", "0" },
	{ "lohsi", "0" },
	{ "pohsi", "0" },
	{ "sohsr", "100-4000" },
	{ "lohsr", "102400-204800" },
	{ "pohsr", "100-204800" },
	{ "sohpi", "0" },
	{ "lohpi", "0" },
	{ "sohfi", "0" },
	{ "lohfi", "0" },
	{ "pohfi", "0" },
	{ "allocType", "reference" },
	{ "testKind", "time" },
};

struct benchfile {
	struct import *import;
	const struct node *executables; /* the first member of test_executables, or NULL */
	member_index paths;             /* of `paths` and test_executables */
};

/* The scripts take a relative path from the benchfile's folder. */
static void add_path(struct buf *to, const struct node *path, const char *how_to_change)
{
	struct view text = node_text(path);

	if (!note_if_windows_path(path, how_to_change) && !view_starts_with(text, "/")) {
		buf_add(to, folder_of(path));
		view_take(&text, "./");
	}
	buf_add(to, text);
}

static void add_arguments(struct buf *command, const struct node *arguments)
{
	if (!arguments || arguments->kind == NODE_TEXT) {
		FOR_WORDS (word, node_text(arguments))
			add_word(command, word);
		return;
	}
	for (const struct node *member = node_members(arguments); member; member = member->next)
		if (!member->is_null)
			add_parameter(command, member);
	for (size_t i = 0; i < LENGTH_OF(default_arguments); i++)
		if (!node_find(arguments, default_arguments[i].key))
			buf_printf(command, " -%s %s", default_arguments[i].key,
				   default_arguments[i].value);
}

static void write_only_configs(struct writer *out, const struct node *configs)
{
	if (!configs)
		return;
	if (configs->kind == NODE_LIST && !configs->first) {
		writer_put(out, "skip", VIEW("its only_configs is empty"));
		return;
	}
	writer_open_list(out, "only_configs");
	if (configs->kind == NODE_TEXT)
		writer_put_item(out, configs->text);
	else
		for (const struct node *item = node_items(configs); item; item = item->next)
			writer_put_item(out, node_text(item));
	writer_close_list(out);
}

static void write_benchmark(struct import *import, const struct node *benchmark, const char *name,
			    const char *executable)
{
	const struct node *arguments = node_find(benchmark, "arguments");
	struct writer *out = &import->out;
	struct buf command = { 0 };

	add_word(&command, view_of(executable));
	add_arguments(&command, arguments);
	open_benchmark(import, benchmark, name);
	writer_put(out, "command", buf_view(&command));
	if ((arguments && arguments->kind == NODE_MAP) ||
	    strcasestr(basename(executable), "GCPerfSim"))
		writer_put(out, "expect", VIEW(GCPERFSIM_DONE));
	carry_count(out, "iterations", node_find(benchmark, "iteration_count"), NULL);
	carry_seconds(out, "min_time", node_find(benchmark, "min_seconds"), NULL);
	carry_seconds(out, "timeout", node_find(benchmark, "max_seconds"), NULL);
	write_only_configs(out, node_find(benchmark, "only_configs"));
	writer_close(out);
	buf_free(&command);
}

/* A suite has no axis of executables, so with several, each is in the benchmark's name. */
static void write_benchmark_at(struct import *import, const struct node *benchmark,
			       const struct node *path, bool is_one_of_several)
{
	struct buf name = { 0 }, executable = { 0 };

	buf_add_str(&name, benchmark->key);
	if (is_one_of_several)
		buf_printf(&name, ".%s", path->key);
	add_path(&executable, path, HOW_TO_CHANGE_EXECUTABLE);
	write_benchmark(import, benchmark, buf_str(&name), buf_str(&executable));
	buf_free(&name);
	buf_free(&executable);
}

static void import_benchmark(const struct benchfile *file, const struct node *benchmark)
{
	struct import *import = file->import;
	const struct node *own = node_find(benchmark, "executable");
	struct view name = own ? node_text(own) : VIEW("GCPerfSim");
	bool is_default = view_is(name, "GCPerfSim");
	const struct node **known = MAP_FIND(file->paths, name);

	if (is_default && import->executable) {
		write_benchmark(import, benchmark, benchmark->key, import->executable);
	} else if (known) {
		write_benchmark_at(import, benchmark, *known, false);
	} else if (!is_default) {
		write_benchmark_at(import, benchmark, own, false);
	} else if (file->executables) {
		for (const struct node *path = file->executables; path; path = path->next)
			write_benchmark_at(import, benchmark, path,
					   file->executables->next != NULL);
	} else {
		write_benchmark(import, benchmark, benchmark->key, guess_gcperfsim(benchmark).at);
	}
	note_others(benchmark,
		    "executable arguments iteration_count min_seconds max_seconds only_configs");
}

static void write_benchmarks(struct import *import, const struct node *root)
{
	const struct node *executables = node_find(root, "test_executables");
	const struct node *benchmark = node_members(require(root, "benchmarks"));
	struct benchfile file = { import, node_members(executables),
				  index_members(node_find(root, "paths"), executables) };

	writer_open(&import->out, "benchmarks");
	for (; benchmark; benchmark = benchmark->next)
		import_benchmark(&file, benchmark);
	writer_close(&import->out);
}

static void write_env(struct writer *out, const struct node *config)
{
	if (!node_members(config))
		return;
	writer_open(out, "env");
	put_config_variables(out, config);
	writer_close(out);
}

/* A config's coreclr_specific becomes its `variants`. */
static void write_configs(struct writer *out, const char *key, const struct node *configs)
{
	if (!node_members(configs))
		return;
	writer_open(out, key);
	for (const struct node *config = configs->first; config; config = config->next) {
		writer_open(out, config->key);
		write_env(out, config);
		if (strcmp(key, "configs") == 0)
			write_configs(out, "variants", node_find(config, "coreclr_specific"));
		writer_close(out);
	}
	writer_close(out);
}

/* Leaves both empty for a self-contained executable. */
static void find_runtime(const struct node *coreclr, struct buf *core_root, struct buf *corerun)
{
	if (node_find(coreclr, "core_root")) {
		add_path(core_root, node_find(coreclr, "core_root"), HOW_TO_CHANGE_RUNNER);
	} else if (node_find(coreclr, "repo_path")) {
		add_path(core_root, node_find(coreclr, "repo_path"), HOW_TO_CHANGE_RUNNER);
		buf_add_str(core_root, CORE_ROOT_IN_REPOSITORY);
	} else if (node_find(coreclr, "exact_path")) {
		add_path(corerun, node_find(coreclr, "exact_path"), HOW_TO_CHANGE_RUNNER);
	} else if (!is_true(node_find(coreclr, "self_contained"))) {
		node_die(coreclr, "it needs core_root, repo_path, exact_path or self_contained");
	}
	if (core_root->len > 0)
		buf_printf(corerun, "%s/corerun", buf_str(core_root));
}

/* `specific` is what common_config sets for this coreclr alone, or NULL. */
static void write_variant(struct writer *out, const struct node *coreclr,
			  const struct node *specific)
{
	struct buf core_root = { 0 }, corerun = { 0 }, runner = { 0 };

	find_runtime(coreclr, &core_root, &corerun);
	writer_open(out, coreclr->key);
	if (corerun.len > 0) {
		add_word(&runner, buf_view(&corerun));
		writer_put(out, "runner", buf_view(&runner));
	}
	if (core_root.len > 0 || specific) {
		writer_open(out, "env");
		if (core_root.len > 0)
			writer_put(out, "CORE_ROOT", buf_view(&core_root));
		put_config_variables(out, specific);
		writer_close(out);
	}
	writer_close(out);
	note_others(coreclr, "core_root repo_path exact_path self_contained");
	buf_free(&core_root);
	buf_free(&corerun);
	buf_free(&runner);
}

static void write_variants(struct writer *out, const struct node *root)
{
	const struct node *coreclr = node_members(require(root, "coreclrs"));
	member_index specific = index_members(
		node_find(node_find(root, "common_config"), "coreclr_specific"), NULL);

	writer_open(out, "variants");
	for (; coreclr; coreclr = coreclr->next)
		write_variant(out, coreclr, *MAP_ADD(specific, view_of(coreclr->key), NULL));
	writer_close(out);
}

void import_benchfile(struct import *import, const struct node *root)
{
	const struct node *options = node_find(root, "options");
	const struct node *vary = node_find(root, "vary");
	struct writer *out = &import->out;

	carry_count(out, "iterations", node_find(options, "default_iteration_count"), "1");
	carry_seconds(out, "timeout", node_find(options, "default_max_seconds"), "90");
	carry_seconds(out, "min_time", node_find(options, "default_min_seconds"), "10");
	if (node_find(options, "collect"))
		carry_trace(out, node_find(options, "collect"));
	else
		writer_put(out, "trace", VIEW("gc"));
	write_env(out, node_find(root, "common_config"));
	write_benchmarks(import, root);
	write_configs(out, "configs", node_find(root, "configs"));
	write_variants(out, root);

	if (vary)
		note(vary, "not carried over; tsv-diff --by takes variant, config or benchmark");
	note_others(options,
		    "collect default_iteration_count default_max_seconds default_min_seconds");
	note_others(root, "comment vary options common_config configs coreclrs benchmarks paths "
			  "test_executables");
}
