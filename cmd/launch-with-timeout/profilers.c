#include "cmd/launch-with-timeout/profilers.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/perf.h"
#include "common/dotnet/presets.h"
#include "common/io/folder.h"

#define JFR_AID "jfr.jfc"
#define V8_AID "v8.cjs"
#define PPROF_AID "pprof.sh"

/* py-spy falls behind above this. */
enum { MOST_PY_SPY_HERTZ = 499 };

char *recording_format(struct recording *recording, const char *format, ...)
{
	va_list arguments;
	char *text, *kept;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		die_errno("cannot prepare the trace");
	va_end(arguments);
	kept = (char *)arena_copy(&recording->arena, view_of(text)).at;
	free(text);
	return kept;
}

/* Returns the path. */
static char *write_aid(struct recording *recording, const char *name, const char *text)
{
	char *path = recording_format(recording, "%s/%s", recording->folder, name);

	file_write(path, view_of(text));
	chmod(path, 0755);
	return path;
}

void recording_remove_aids(struct recording *recording)
{
	static const char *const aids[] = { JFR_AID, V8_AID, PPROF_AID };

	for (size_t i = 0; i < LENGTH_OF(aids); i++)
		unlink(recording_format(recording, "%s/%s", recording->folder, aids[i]));
}

/* What the user has in the variable stays. */
static void add_to_variable(struct recording *recording, const char *name, const char *separator,
			    const char *more)
{
	const char *had = environment_get(recording->env, name);

	environment_set(recording->env, name,
			*had ? recording_format(recording, "%s%s%s", had, separator, more) : more);
}

/* perf names only the code that the JIT compiled into memory that is mapped once. */
void set_perf_map_variables(struct environment *env)
{
	environment_suggest(env, "DOTNET_PerfMapEnabled", "3"); /* without a jit-PID.dump */
	environment_suggest(env, "DOTNET_EnableWriteXorExecute", "0");
	environment_suggest(env, "DOTNET_ReadyToRun", "0");
}

void set_eventpipe_variables(struct recording *recording, struct view providers)
{
	struct environment *env = recording->env;
	const char *config = arena_copy(&recording->arena, providers).at;

	environment_set(env, "DOTNET_EnableEventPipe", "1");
	environment_set(env, "DOTNET_EventPipeConfig", config);
	/* Without {pid}, a child process would write over its parent's trace. */
	environment_set(env, "DOTNET_EventPipeOutputPath",
			recording_format(recording, "%s/trace.{pid}.nettrace", recording->folder));
	/* Otherwise a process that is killed leaves only a header. */
	environment_set(env, "DOTNET_EventPipeOutputStreaming", "1");

	/*
	 * .NET Core 3.1 reads only these, and wants a folder. From .NET 6 on, those above win.
	 * .NET 5 reads these but wants a file, so it records nothing.
	 */
	environment_set(env, "COMPlus_EnableEventPipe", "1");
	environment_set(env, "COMPlus_EventPipeConfig", config);
	environment_set(env, "COMPlus_EventPipeOutputPath", recording->folder);
}

static void prepare_eventpipe(struct recording *recording)
{
	static const char *const presets[] = { "cpu", "gc-verbose", "cpu,waits" };
	struct view rest = view_of(presets[recording->subject]), word;
	struct trace_config config = { 0 };
	struct buf providers = { 0 };

	while (view_split(&rest, ',', &word))
		trace_config_add(&config, word);
	trace_config_write(&providers, &config);
	set_eventpipe_variables(recording, buf_view(&providers));
	/* EventPipe cannot see inlined methods, so only the smallest may be. */
	environment_suggest(recording->env, "DOTNET_JitExtDefaultPolicyMaxIL", "0");
	environment_suggest(recording->env, "DOTNET_JitExtDefaultPolicyMaxILRoot", "0");
	environment_suggest(recording->env, "DOTNET_JitExtDefaultPolicyMaxILProf", "0");
	trace_config_free(&config);
	buf_free(&providers);
}

/* Without DebugNonSafepoints, a sample in inlined code goes to the nearest safepoint's method. */
static void prepare_jfr(struct recording *recording)
{
	static const char *const events[] = {
		"ExecutionSample",
		"ObjectAllocationSample",
		("ThreadSleep ThreadPark JavaMonitorEnter JavaMonitorWait "
		 "SocketRead SocketWrite FileRead FileWrite FileForce"),
	};
	struct view rest = view_of(events[recording->subject]), event;
	struct buf settings = { 0 };

	buf_add_str(&settings, "<configuration version='2.0'>\n");
	while (view_split(&rest, ' ', &event))
		buf_printf(&settings,
			   "<event name='jdk.%.*s'><setting name='enabled'>true</setting>"
			   "<setting name='stackTrace'>true</setting>"
			   "<setting name='period'>%u ms</setting>"
			   "<setting name='throttle'>%u/s</setting>"
			   "<setting name='threshold'>100 us</setting></event>\n",
			   VIEW_ARGS(event), MAX(1000 / recording->hertz, 1), recording->hertz);
	buf_add_str(&settings, "</configuration>\n");
	add_to_variable(
		recording, "JAVA_TOOL_OPTIONS", " ",
		recording_format(recording,
				 "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints "
				 "-Xlog:jfr*=error -XX:FlightRecorderOptions=stackdepth=256 "
				 "\"-XX:StartFlightRecording=settings=%s,filename=%s\"",
				 write_aid(recording, JFR_AID, buf_str(&settings)),
				 recording->folder));
	buf_free(&settings);
}

/* NODE_OPTIONS takes --cpu-prof only from Node 22 on. */
static void prepare_v8(struct recording *recording)
{
	static const char script[] = {
#include "cmd/launch-with-timeout/v8.js.inc"
	};
	const char *text = recording_format(recording, "%s\nrecord(\"%s\", %u);\n", script,
					    subject_name(recording->subject), recording->hertz);

	add_to_variable(recording, "NODE_OPTIONS", " ",
			recording_format(recording, "--require \"%s\"",
					 write_aid(recording, V8_AID, text)));
}

/* `go test -cpuprofile` takes one package only, and leaves its program in the working tree. */
static void prepare_pprof(struct recording *recording)
{
	static const char *const flags[] = { "cpuprofile", "memprofile", "blockprofile" };
	char *path = write_aid(
		recording, PPROF_AID,
		recording_format(recording,
				 "#!/bin/sh\nprogram=$1\nshift\ncase $program in *.test)\n"
				 "\tset -- \"-test.%s=${0%%/*}/trace.$$.pprof\" \"$@\"\n"
				 "esac\nexec \"$program\" \"$@\"\n",
				 flags[recording->subject]));

	if (!strstr(environment_get(recording->env, "GOFLAGS"), "-exec"))
		add_to_variable(recording, "GOFLAGS", " ",
				recording_format(recording,
						 strchr(path, ' ') ? "\"-exec='%s'\"" : "-exec=%s",
						 path));
}

/*
 * py-spy may only read its own descendants. It writes to stdout, drops its child's exit status, and
 * kills that child once no Python is left; so the job runs in a subshell, and reports on a pipe.
 */
static void prepare_py_spy(struct recording *recording)
{
	char *script = recording_format(
		recording,
		"exec 3>&1 4>&2\n"
		"status=$(py-spy record --subprocesses --nonblocking --full-filenames --rate %u %s "
		"--format speedscope --output \"$0/trace.speedscope.json\" -- "
		"sh -c '(\"$@\" >&3 2>&4 3>&- 4>&- 5>&-; echo $? >&5); :' sh \"$@\" "
		"5>&1 >\"$0/py-spy.log\" 2>&1)\n"
		"[ -n \"$status\" ] || cat \"$0/py-spy.log\" >&2\n"
		"exit \"${status:-125}\"",
		MIN(recording->hertz, MOST_PY_SPY_HERTZ),
		recording->subject == OF_WAITS ? "--idle" : "");

	prepend_words(recording->words,
		      (char *[]){ "/bin/sh", "-c", script, (char *)recording->folder, NULL });
}

static void prepare_perf(struct recording *recording)
{
	environment_suggest(recording->env, "PYTHONPERFSUPPORT", "1");
}

/* Callgrind cannot follow the signals by which Go preempts. It would read a % in the folder's name.
 */
static void prepare_callgrind(struct recording *recording)
{
	environment_set(recording->env, "PERFPIPE_TRACES", recording->folder);
	add_to_variable(recording, "GODEBUG", ",", "asyncpreemptoff=1");
	prepend_words(recording->words,
		      (char *[]){ "valgrind", "--tool=callgrind", "--command-line-only=yes",
				  "--quiet", "--vgdb=no", "--trace-children=yes",
				  "--callgrind-out-file=%q{PERFPIPE_TRACES}/callgrind.out.%p.ir",
				  NULL });
}

const struct profiler profilers[PROFILER_COUNT] = {
	[EVENTPIPE] = { "eventpipe", ".NET Core 3.1, or .NET 6 or later", ".nettrace",
			prepare_eventpipe, .has_allocations = true, .has_waits = true },
	[JFR] = { "jfr", "Java 11 or later", ".jfr", prepare_jfr, .has_allocations = true,
		  .has_waits = true },
	[V8] = { "v8", "Node", "profile", prepare_v8, .has_allocations = true, .has_waits = true },
	[PPROF] = { "pprof", "Go's tests", ".pprof", prepare_pprof, .has_allocations = true,
		    .has_waits = true },
	[PY_SPY] = { "py-spy", "Python", ".speedscope.json", prepare_py_spy, .has_waits = true,
		     .runs_alone = true, .program = "py-spy",
		     .package = "py-spy, or perf and Python 3.12 or later" },
	/* perf cannot read Go's compressed unwinding tables, but Go keeps frame pointers. */
	[GO] = { "go", "a Go program", PERF_DATA_NAME, prepare_perf, .has_allocations = true,
		 .runs_alone = true, .package = "perf" },
	[DWARF] = { "dwarf", "native code", PERF_DATA_NAME, prepare_perf, .has_allocations = true,
		    .package = "perf" },
	[CALLGRIND] = { "callgrind", "native code", "callgrind.out.", prepare_callgrind,
			.runs_alone = true, .program = "valgrind", .package = "perf or valgrind" },
};

const struct profiler *profiler_named(struct view name)
{
	for (size_t i = 0; i < PROFILER_COUNT; i++)
		if (view_equal_nocase(name, view_of(profilers[i].name)))
			return &profilers[i];
	return NULL;
}

const struct profiler *profiler_of_file(struct view name)
{
	for (size_t i = 0; i < PROFILER_COUNT; i++)
		if (view_find(name, profilers[i].mark))
			return &profilers[i];
	return NULL;
}

bool profiler_uses_perf(const struct profiler *profiler)
{
	return profiler->prepare == prepare_perf;
}

bool profiler_records(const struct profiler *profiler, enum subject subject)
{
	return subject == OF_TIME ||
	       (subject == OF_ALLOCATIONS ? profiler->has_allocations : profiler->has_waits);
}

bool profiler_is_installed(const struct profiler *profiler)
{
	struct view rest = view_of(getenv("PATH")), folder;
	struct buf path = { 0 };
	bool found = !profiler->program;

	while (!found && view_split(&rest, ':', &folder)) {
		buf_format(&path, "%.*s/%s", VIEW_ARGS(folder), profiler->program);
		found = access(buf_str(&path), X_OK) == 0;
	}
	buf_free(&path);
	return found;
}

const char *subject_name(enum subject subject)
{
	return (const char *[]){ "time", "allocations", "waits" }[subject];
}
