/* The GCPerfSim files of GC.Infrastructure, in dotnet/performance: runs times coreruns. */
#include <sys/stat.h>

#include "cmd/suite-import/carry.h"

/* Values pass as they stand: the runtime reads `DOTNET_GCHeapCount: 12` as hexadecimal. */
static void write_env(struct writer *out, const struct node *owner)
{
	const struct node *variable = node_members(node_find(owner, "environment_variables"));

	if (!variable)
		return;
	writer_open(out, "env");
	for (; variable; variable = variable->next) {
		writer_put(out, variable->key, node_text(variable));
		if (view_is(view_of(variable->key), "DOTNET_GCName") &&
		    view_ends_with(variable->text, ".dll"))
			note(variable, "a Windows library; on Linux, clrgc.dll is libclrgc.so");
	}
	writer_close(out);
}

/* An override takes its parameter's place; one that is new goes at the end. */
static void add_parameters(struct buf *command, const struct node *parameters,
			   const struct node *overrides)
{
	member_index chosen = index_members(parameters, overrides);

	FOR_EACH (parameter, chosen)
		add_parameter(command, *parameter);
	intern_free(&chosen.keys);
	free(chosen.at);
}

static struct view find_executable(const struct import *import, const struct node *gcperfsim)
{
	if (import->executable)
		return view_of(import->executable);

	const struct node *path = node_find(gcperfsim, "gcperfsim_path");

	if (!path)
		return guess_gcperfsim(gcperfsim);
	note_if_windows_path(path, HOW_TO_CHANGE_EXECUTABLE);
	return node_text(path);
}

static void write_benchmarks(struct import *import, const struct node *root)
{
	const struct node *gcperfsim = require(root, "gcperfsim_configurations");
	const struct node *parameters = node_find(gcperfsim, "parameters");
	struct view executable = find_executable(import, gcperfsim);
	struct buf command = { 0 };

	note_others(gcperfsim, "parameters gcperfsim_path");
	writer_open(&import->out, "benchmarks");
	for (const struct node *run = node_members(require(root, "runs")); run; run = run->next) {
		command.len = 0;
		add_word(&command, executable);
		add_parameters(&command, parameters, node_find(run, "override_parameters"));
		open_benchmark(import, run, run->key);
		writer_put(&import->out, "command", buf_view(&command));
		write_env(&import->out, run);
		writer_close(&import->out);
		note_others(run, "override_parameters environment_variables");
	}
	writer_close(&import->out);
}

static void write_variant(struct writer *out, const struct node *corerun)
{
	const struct node *path = require(corerun, "path");
	struct buf runner = { 0 };
	struct stat about;

	note_if_windows_path(path, HOW_TO_CHANGE_RUNNER);
	add_word(&runner, path->text);
	if (stat(path->text.at, &about) == 0 && S_ISDIR(about.st_mode))
		buf_add_str(&runner, "/corerun");
	writer_open(out, corerun->key);
	writer_put(out, "runner", buf_view(&runner));
	write_env(out, corerun);
	writer_close(out);
	buf_free(&runner);

	const struct node *is_baseline = node_find(corerun, "is_baseline");

	if (is_true(is_baseline) && !view_is_one_of(view_of(corerun->key), "base baseline"))
		note(is_baseline, "not carried over; give this corerun's name to tsv-diff --base");
	note_others(corerun, "path environment_variables is_baseline");
}

static void write_variants(struct writer *out, const struct node *root)
{
	const struct node *coreruns = node_find(root, "coreruns");
	const struct node *corerun = node_members(node_find(root, "linux_coreruns"));

	if (corerun && node_members(coreruns))
		note(coreruns, "not carried over; linux_coreruns takes its place");
	if (!corerun)
		corerun = node_members(coreruns);
	if (!corerun) { /* GC.Infrastructure fills these in for its own base suites */
		warning("%s: there are no coreruns; " HOW_TO_CHANGE_RUNNER, root->file);
		return;
	}
	writer_open(out, "variants");
	for (; corerun; corerun = corerun->next)
		write_variant(out, corerun);
	writer_close(out);
}

void import_gc_infrastructure(struct import *import, const struct node *root)
{
	const struct node *environment = node_find(root, "environment");
	const struct node *trace = node_find(root, "trace_configurations");
	struct writer *out = &import->out;

	carry_count(out, "iterations", node_find(environment, "iterations"), "1");
	carry_seconds(out, "timeout", node_find(environment, "default_max_seconds"), "300");
	writer_put(out, "expect", VIEW(GCPERFSIM_DONE));
	if (node_members(trace))
		carry_trace(out, require(trace, "type"));
	write_env(out, environment);
	write_benchmarks(import, root);
	write_variants(out, root);

	note_others(environment, "iterations default_max_seconds environment_variables");
	note_others(trace, "type");
	note_others(root, "environment trace_configurations gcperfsim_configurations runs coreruns "
			  "linux_coreruns");
}
