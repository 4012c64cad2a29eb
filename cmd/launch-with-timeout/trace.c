#include "cmd/launch-with-timeout/trace.h"

#include <dirent.h>
#include <sys/stat.h>

#include "common/base/text.h"

void trace_parse(struct trace_plan *plan, struct view list)
{
	struct trace_config config = { 0 };
	struct view word;

	list = view_trim(list);
	if (view_is_one_of(list, "perf none")) {
		plan->tracer = view_is_one_of(list, "perf") ? TRACER_PERF : TRACER_NONE;
		return;
	}
	while (view_split(&list, ',', &word)) {
		word = view_trim(word);
		if (view_is_one_of(word, "perf none"))
			die("trace: %s cannot be combined with anything else", quoted(word));
		if (!trace_config_add(&config, word))
			die("trace: %s is not PROVIDER:HEX_KEYWORDS:LEVEL or one of: " TRACE_WORDS,
			    quoted(word));
	}
	plan->tracer = TRACER_EVENTPIPE;
	trace_config_write(&plan->providers, &config);
	trace_config_free(&config);
}

/* perf names only the code that the JIT compiled into memory that is mapped once. */
static void set_perf_variables(struct environment *env)
{
	environment_suggest(env, "DOTNET_PerfMapEnabled",
			    "3"); /* the map, without a jit-PID.dump */
	environment_suggest(env, "DOTNET_EnableWriteXorExecute", "0");
	environment_suggest(env, "DOTNET_ReadyToRun", "0");
}

static void set_eventpipe_variables(struct environment *env, const char *providers,
				    const char *folder)
{
	struct buf path = { 0 };

	/* Without {pid}, a child process would write over its parent's trace. */
	buf_printf(&path, "%s/trace.{pid}.nettrace", folder);
	environment_set(env, "DOTNET_EnableEventPipe", "1");
	environment_set(env, "DOTNET_EventPipeConfig", providers);
	environment_set(env, "DOTNET_EventPipeOutputPath", buf_str(&path));
	/* Otherwise a process that is killed leaves only a header. */
	environment_set(env, "DOTNET_EventPipeOutputStreaming", "1");
	buf_free(&path);

	/*
	 * .NET Core 3.1 reads only these, and wants a folder. From .NET 6 on, those above win.
	 * .NET 5 reads these but wants a file, so it records nothing.
	 */
	environment_set(env, "COMPlus_EnableEventPipe", "1");
	environment_set(env, "COMPlus_EventPipeConfig", providers);
	environment_set(env, "COMPlus_EventPipeOutputPath", folder);
}

void trace_set_variables(const struct trace_plan *plan, const char *folder, struct environment *env)
{
	char *providers = view_dup(buf_view(&plan->providers));

	if (plan->tracer == TRACER_PERF)
		set_perf_variables(env);
	else
		set_eventpipe_variables(env, providers, folder);
	free(providers);
}

size_t trace_find(const struct trace_plan *plan, const char *folder, struct buf *path)
{
	const char *ending = plan->tracer == TRACER_PERF ? PERF_DATA_NAME : ".nettrace";
	DIR *listing = opendir(folder);
	size_t count = 0;
	struct stat file;

	if (!listing)
		return 0;
	for (const struct dirent *entry; (entry = readdir(listing));) {
		if (!view_ends_with(view_of(entry->d_name), ending) ||
		    fstatat(dirfd(listing), entry->d_name, &file, 0) != 0 || file.st_size == 0)
			continue;
		path->len = 0;
		if (++count == 1)
			buf_printf(path, "%s/%s", folder, entry->d_name);
	}
	closedir(listing);
	return count;
}
