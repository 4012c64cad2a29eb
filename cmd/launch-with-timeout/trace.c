#include "cmd/launch-with-timeout/trace.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/perf.h"
#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/folder.h"

/* The least CPU time of a process that leaves a profile. */
#define RUNTIME_START_S 0.05

/* An odd rate stays out of step with timers. */
enum { USUAL_HERTZ = 999, MOST_HERTZ = 20000 };

/* `list` is what follows the profiler's name. */
static void parse_profile(struct trace_plan *plan, struct view list)
{
	uint64_t hertz;

	for (struct view word; view_split(&list, ',', &word);) {
		word = view_trim(word);
		if (view_is(word, "allocations"))
			plan->subject = OF_ALLOCATIONS;
		else if (view_is(word, "waits"))
			plan->subject = OF_WAITS;
		else if (view_ends_with(word, "hz") &&
			 parse_uint(view_first(word, word.len - 2), &hertz) && hertz > 0 &&
			 hertz <= MOST_HERTZ)
			plan->hertz = (unsigned)hertz;
		else
			die("trace: %s is not allocations, waits or a rate from 1hz to %dhz",
			    quoted(word), MOST_HERTZ);
	}
}

void trace_parse(struct trace_plan *plan, struct view list)
{
	struct trace_config config = { 0 };
	struct view rest = list = view_trim(list), word;

	plan->hertz = USUAL_HERTZ;
	if (view_is_one_of(list, "perf none")) {
		plan->tracer = view_is_one_of(list, "perf") ? TRACER_PERF : TRACER_NONE;
		return;
	}
	if (view_split(&rest, ',', &word) && view_is_one_of(view_trim(word), PROFILER_WORDS)) {
		plan->tracer = TRACER_PROFILER;
		plan->profiler = profiler_named(view_trim(word));
		parse_profile(plan, rest);
		if (plan->profiler && !profiler_records(plan->profiler, plan->subject))
			die("trace: %s records no %s", plan->profiler->name,
			    subject_name(plan->subject));
		return;
	}
	while (view_split(&list, ',', &word)) {
		word = view_trim(word);
		if (view_is_one_of(word, "perf none " PROFILER_WORDS))
			die("trace: %s cannot be combined with anything else", quoted(word));
		if (!trace_config_add(&config, word))
			die("trace: %s is not PROVIDER:HEX_KEYWORDS:LEVEL or one of: " TRACE_WORDS,
			    quoted(word));
	}
	plan->tracer = TRACER_EVENTPIPE;
	trace_config_write(&plan->providers, &config);
	trace_config_free(&config);
}

/* Until it has chosen, `auto` runs all the profilers that leave other programs as they are. */
static bool is_in_use(const struct trace *trace, const struct profiler *profiler)
{
	if (trace->profiler)
		return profiler == trace->profiler;
	return trace->plan->tracer == TRACER_PROFILER && !profiler->runs_alone &&
	       profiler_records(profiler, trace->plan->subject);
}

void trace_prepare(struct trace *trace, const char *folder, struct environment *env,
		   word_list *words)
{
	const struct trace_plan *plan = trace->plan;
	struct recording *recording = &trace->recording;
	char *absolute = absolute_path(folder);

	recording->folder = recording_format(recording, "%s", absolute);
	recording->subject = plan->subject;
	recording->hertz = plan->hertz;
	recording->env = env;
	recording->words = words;
	free(absolute);
	if (plan->tracer == TRACER_PERF)
		set_perf_map_variables(env);
	if (plan->tracer == TRACER_EVENTPIPE)
		set_eventpipe_variables(recording, buf_view(&plan->providers));
	for (size_t i = 0; i < PROFILER_COUNT; i++)
		if (is_in_use(trace, &profilers[i]))
			profilers[i].prepare(recording);
}

bool trace_attaches(const struct trace *trace)
{
	return trace->plan->tracer == TRACER_PERF || is_in_use(trace, &profilers[DWARF]) ||
	       is_in_use(trace, &profilers[GO]);
}

struct attachment {
	const struct trace *trace;
	struct tree *tree;
};

static void attach_perf(void *context)
{
	const struct attachment *to = context;
	const struct trace_plan *plan = to->trace->plan;
	struct perf_request request = { .hertz = plan->hertz,
					.by_dwarf = is_in_use(to->trace, &profilers[DWARF]) };

	if (plan->tracer == TRACER_PROFILER)
		request.event = plan->subject == OF_ALLOCATIONS ? "page-faults" : "cpu-clock";
	perf_attach(to->tree, to->trace->recording.folder, request);
}

void trace_attach(struct trace *trace, struct tree *tree)
{
	const char *trouble = attempt(attach_perf, &(struct attachment){ trace, tree });

	if (trouble && (trace->plan->tracer == TRACER_PERF || trace->profiler || tree->stop_signal))
		die_again();
	trace->has_perf = !trouble;
	buf_add_str(&trace->perf_trouble, trouble);
}

enum ending trace_await(struct trace *trace, struct tree *tree, double timeout)
{
	if (trace->plan->tracer == TRACER_PROFILER)
		return workers_watch(&trace->workers, tree, timeout);
	return tree_await_leader(tree, timeout);
}

/* A file that a profiler left. */
struct file {
	const char *name;
	const struct profiler *profiler;
	const struct worker *worker; /* NULL if the name has no pid that was seen */
};

typedef ARRAY(struct file) file_list;

static file_list list_files(struct trace *trace)
{
	DIR *listing = opendir(trace->recording.folder);
	file_list files = { 0 };
	struct stat status;

	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		struct view name = view_of(entry->d_name);
		struct file file = { arena_copy(&trace->recording.arena, name).at,
				     profiler_of_file(name),
				     worker_of_file(&trace->workers, name) };

		if (file.profiler && fstatat(dirfd(listing), file.name, &status, 0) == 0 &&
		    status.st_size > 0)
			ARRAY_PUSH(files, file);
	}
	if (listing)
		closedir(listing);
	return files;
}

static bool is_of_tool(const struct file *file)
{
	return file->worker && file->worker->is_tool;
}

/* The profiler of the runtime that took the most CPU time; DWARF stands for native code. */
static size_t busiest_runtime(struct trace *trace, const file_list *files, double cpu_s)
{
	struct workers *workers = &trace->workers;
	double seconds[PROFILER_COUNT] = { 0 };
	size_t best = DWARF;

	for (size_t i = 0; i < workers->len; i++) {
		const struct worker *worker = &workers->at[i];
		size_t runtime = worker->is_python ? PY_SPY : worker->is_go ? GO : DWARF;

		for (const struct file *file = files->at; file < ARRAY_END(*files); file++)
			if (file->worker == worker)
				runtime = (size_t)(file->profiler - profilers);
		seconds[runtime] += worker->is_tool ? 0 : worker->cpu_s;
		cpu_s -= worker->cpu_s;
	}
	/* Processes too brief to be seen are native, but mostly those of a script or a shim. */
	seconds[DWARF] += cpu_s / 4;
	for (size_t i = 0; i < files->len; i++)
		if (!files->at[i].worker && !profiler_uses_perf(files->at[i].profiler))
			seconds[files->at[i].profiler - profilers] +=
				RUNTIME_START_S + cpu_s / (double)files->len;
	for (size_t runtime = 0; runtime < PROFILER_COUNT; runtime++)
		if (seconds[runtime] > seconds[best])
			best = runtime;
	return best;
}

/* NULL if none will do. Either way the remark tells. */
static const struct profiler *choose(struct trace *trace, size_t runtime)
{
	enum subject subject = trace->plan->subject;
	const struct profiler *chosen = &profilers[runtime];
	struct buf *remark = &trace->remark;
	bool lacks_perf = profiler_uses_perf(chosen) && trace->perf_trouble.len > 0;

	if (lacks_perf && subject == OF_TIME)
		chosen = &profilers[CALLGRIND];
	if (runtime == PY_SPY && !profiler_is_installed(chosen) && trace->has_perf &&
	    subject == OF_TIME && workers_have_perf_map(&trace->workers))
		chosen = &profilers[DWARF];
	if (!profiler_records(chosen, subject)) {
		buf_printf(remark, "no profiler records the %s of %s", subject_name(subject),
			   chosen->runtime);
		return NULL;
	}
	if (!profiler_is_installed(chosen) || (lacks_perf && subject != OF_TIME)) {
		buf_printf(remark, "to profile %s, install %s", chosen->runtime, chosen->package);
		chosen = NULL;
	} else {
		buf_printf(remark, "profiled by %s", chosen->name);
	}
	if (lacks_perf)
		buf_printf(remark, " (%s)", buf_str(&trace->perf_trouble));
	return chosen;
}

/* Only the profiles of the work stay, so that the folder can be read as one run. */
static void keep_files(struct trace *trace, const file_list *files, const char *folder,
		       const struct profiler *kept)
{
	for (const struct file *file = files->at; file < ARRAY_END(*files); file++) {
		const char *path = recording_format(&trace->recording, "%s/%s", folder, file->name);

		if (trace->plan->tracer == TRACER_PROFILER &&
		    (!kept || !strstr(file->name, kept->mark) || is_of_tool(file))) {
			unlink(path);
			continue;
		}
		trace->file.len = 0;
		if (++trace->count == 1)
			buf_add_str(&trace->file, path);
	}
}

bool trace_finish(struct trace *trace, struct tree *tree, const char *folder)
{
	const struct trace_plan *plan = trace->plan;
	bool chooses = plan->tracer == TRACER_PROFILER && !trace->profiler;
	bool has_work = false, runs_again;
	file_list files;

	if (trace->has_perf)
		perf_finish(tree, trace->recording.folder);
	if (trace->has_perf && is_in_use(trace, &profilers[DWARF]))
		perf_clear_maps_at_exec(trace->recording.folder);
	files = list_files(trace);
	for (size_t i = 0; i < files.len; i++)
		has_work |= files.at[i].worker && !is_of_tool(&files.at[i]);
	if (!has_work)
		workers_excuse_tools(&trace->workers);
	if (chooses)
		trace->profiler =
			choose(trace, busiest_runtime(trace, &files, tree->user_s + tree->sys_s));
	runs_again = chooses && trace->profiler && trace->profiler->runs_alone;
	keep_files(trace, &files, folder, runs_again ? NULL : trace->profiler);
	free(files.at);
	recording_remove_aids(&trace->recording);
	if (runs_again) {
		trace->has_perf = false;
		trace->workers.len = 0;
		return true;
	}
	if (trace->count == 0 && (trace->profiler || plan->tracer != TRACER_PROFILER)) {
		buf_format(&trace->remark, "no trace was written; did the job run %s?",
			   (trace->profiler ? trace->profiler : &profilers[EVENTPIPE])->runtime);
	} else if (trace->count > 1) {
		buf_printf(buf_separate(&trace->remark, "; "),
			   "%zu traces were written, one for each process; see dir", trace->count);
	}
	return false;
}

void trace_free(struct trace *trace)
{
	arena_free(&trace->recording.arena);
	free(trace->workers.at);
	buf_free(&trace->perf_trouble);
	buf_free(&trace->remark);
	buf_free(&trace->file);
}
