#include "cmd/launch-with-timeout/trace.h"

#include <dirent.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "common/base/number.h"
#include "common/base/text.h"

#define RUNTIME "Microsoft-Windows-DotNETRuntime"
#define SAMPLER "Microsoft-DotNETCore-SampleProfiler"

/* The runtime provider's keywords and levels, from ClrEtwAll.man. */
enum { GC = 0x1, LOADER = 0x8, JIT = 0x10, CONTENTION = 0x4000, EXCEPTION = 0x8000 };
enum { INFORMATIONAL = 4, VERBOSE = 5 };

struct provider {
	struct view name;
	uint64_t keywords, level;
	struct view arguments;
};

struct providers {
	ARRAY(struct provider) list;
	struct intern names;
};

/* cpu takes the JIT's events so that a killed job, which has no rundown, still has names. */
static const struct preset {
	const char *name;
	uint64_t keywords, level;
	bool samples;
} presets[] = {
	{ "gc", GC, INFORMATIONAL, false },
	{ "gc-verbose", GC, VERBOSE, false },
	{ "cpu", LOADER | JIT, VERBOSE, true },
	{ "jit", LOADER | JIT, VERBOSE, false },
	{ "exceptions", EXCEPTION, INFORMATIONAL, false },
	{ "contention", CONTENTION, INFORMATIONAL, false },
};

/* The runtime heeds only one entry for a provider, so those with one name become one. */
static void add_provider(struct providers *all, struct provider provider)
{
	size_t number = intern_add(&all->names, provider.name);
	struct provider *merged;

	if (number == all->list.len)
		ARRAY_PUSH(all->list, provider);
	merged = &all->list.at[number];
	merged->keywords |= provider.keywords;
	merged->level = MAX(merged->level, provider.level);
	if (provider.arguments.len > 0)
		merged->arguments = provider.arguments;
}

static bool add_preset(struct providers *all, struct view word)
{
	for (const struct preset *preset = presets; preset < presets + LENGTH_OF(presets);
	     preset++) {
		if (!view_is_one_of(word, preset->name))
			continue;
		add_provider(all, (struct provider){ .name = VIEW(RUNTIME),
						     .keywords = preset->keywords,
						     .level = preset->level });
		if (preset->samples)
			add_provider(all,
				     (struct provider){ .name = VIEW(SAMPLER), .level = VERBOSE });
		return true;
	}
	return false;
}

/* The runtime takes any name without a word, so a mistyped preset must not pass for one. */
static bool looks_like_provider(struct view word)
{
	bool capital = word.len > 0 && word.at[0] >= 'A' && word.at[0] <= 'Z';

	return view_find(word, ":") || (capital && (view_find(word, ".") || view_find(word, "-")));
}

/* NAME[:KEYWORDS[:LEVEL[:ARGUMENTS]]] */
static bool parse_provider(struct view text, struct provider *provider)
{
	struct view keywords = { 0 }, level = { 0 };

	*provider = (struct provider){ .keywords = UINT64_MAX, .level = VERBOSE };
	view_split(&text, ':', &provider->name);
	view_split(&text, ':', &keywords);
	view_split(&text, ':', &level);
	provider->arguments = text;
	if (keywords.len > 0 && !view_is(keywords, "*") &&
	    !parse_hex(keywords, &provider->keywords))
		return false;
	if (level.len > 0 && !parse_uint(level, &provider->level))
		return false;
	return provider->name.len > 0 && provider->level <= VERBOSE;
}

static void write_provider(struct buf *to, const struct provider *provider)
{
	buf_separate(to, ",");
	buf_printf(to, "%.*s:0x%" PRIx64 ":%" PRIu64, VIEW_ARGS(provider->name), provider->keywords,
		   provider->level);
	if (provider->arguments.len > 0)
		buf_printf(to, ":%.*s", VIEW_ARGS(provider->arguments));
}

void trace_parse(struct trace_plan *plan, struct view list)
{
	struct providers all = { 0 };
	struct provider provider;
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
		if (add_preset(&all, word))
			continue;
		if (!looks_like_provider(word) || !parse_provider(word, &provider))
			die("trace: %s is not PROVIDER:HEX_KEYWORDS:LEVEL or one of: " TRACE_WORDS,
			    quoted(word));
		add_provider(&all, provider);
	}
	plan->tracer = TRACER_EVENTPIPE;
	for (size_t i = 0; i < all.list.len; i++)
		write_provider(&plan->providers, &all.list.at[i]);
	free(all.list.at);
	intern_free(&all.names);
}

/* perf names only the code that the JIT compiled into memory that is mapped once. */
static void set_perf_variables(struct environment *env)
{
	environment_suggest(env, "DOTNET_PerfMapEnabled", "1");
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
