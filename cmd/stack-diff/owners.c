#include "cmd/stack-diff/owners.h"

#include <dirent.h>
#include <sys/stat.h>

#define DEPENDENCIES "node_modules site-packages dist-packages vendor _deps"
#define GO_PACKAGES                                                                                \
	"archive|bufio|bytes|cmp|compress|container|context|crypto|database|encoding|errors|flag|" \
	"fmt|"                                                                                     \
	"go|hash|html|image|index|internal|io|iter|log|maps|math|mime|net|os|path|reflect|regexp|" \
	"runtime|slices|sort|strconv|strings|sync|syscall|text|time|unicode"

enum subject { NAME, MODULE, SOURCE };

/* The first rule that matches decides. A checkout overrules all but the trampolines. */
static const struct rule {
	enum code code;
	enum subject subject;
	const char *pattern;
} rules[] = {
	{ CODE_TRAMPOLINE, NAME,
	  "^(_start|__libc_start\\w*|start_thread|_*(GI___)?clone3?|\\(below "
	  "main\\)|\\((root|program|idle)\\)|"
	  "hostfxr_main\\w*|corehost_main|coreclr_execute_assembly|CallDescrWorker\\w*|"
	  "runtime\\.(main|goexit|systemstack|morestack|mstart\\d?)|Interpreter|call_stub|"
	  "_PyEval_\\w+|_?PyEval_EvalCode|_Py\\w+_Vectorcall\\w*|PyObject_Vectorcall|py_"
	  "trampoline\\w*|"
	  "CPU_TIME|UNMANAGED_CODE_TIME)$|@plt$|^_dl_runtime_resolve|[Tt]rampoline$|"
	  "^Builtins?[_:](\\w*Trampoline|JSEntry|CEntry|Baseline)|^Builtins_\\w+Handler$|"
	  "^(BytecodeHandler|Stub):|^[iv]table stub|^(I2C|C2I)|stub<\\d+>|\\bIL_STUB_|"
	  "\\$\\$Lambda|^java.lang.invoke.(LambdaForm\\$|\\w+\\$Holder)" },
	{ CODE_GC, NAME,
	  "^\\(garbage "
	  "collector\\)$|^runtime\\.(gc(BgMark|Drain|Assist|Start|Mark)|bgs(weep|cavenge))|"
	  "^(WKS|SVR)::(gc_heap::(garbage_collect|b?gc_thread)|GCHeap::GarbageCollect)|"
	  "^v8::internal::(Heap::CollectGarbage|Scavenger|ConcurrentMarking|MarkCompact|Sweeper)|"
	  "^(G1\\w+Task|G1Concurrent\\w+|G1CollectedHeap|PS[A-Z]\\w+|GenCollectedHeap)::|^gc_"
	  "collect" },
	{ CODE_JIT, NAME,
	  "^(CompileBroker|C2Compiler)::|^v8::internal::(compiler|maglev|baseline|Compiler)::|"
	  "^(PreStubWorker|ThePreStub|UnsafeJitFunction)$|^MethodDesc::(DoPrestub|JitCompile)" },
	{ CODE_JIT, MODULE, "libclrjit\\.so" },
	{ CODE_START_UP, NAME,
	  "^(_dl_\\w+|dl_main|JNI_CreateJavaVM|Py_(Initialize|Finalize)"
	  "\\w*|"
	  "pymain_init|coreclr_initialize|prepareMainThreadExecution|runtime\\.(rt0_go|schedinit)|"
	  "node::(InitializeOnce\\w+|CreateEnvironment|NewIsolate)|do_exit|\\w*sys_execve)$|"
	  "^(sun.launcher|jdk.jfr)[./]" },
	{ CODE_START_UP, MODULE, "libhost(fxr|policy)\\.so" },
	{ CODE_HARNESS, NAME,
	  "^(testing\\.\\(\\*B\\)|org.openjdk.jmh|criterion::|benchmark::)|\\bBenchmarkDotNet\\.|"
	  "jmh_generated" },
	{ CODE_LIBRARY, NAME,
	  "^(javax?|jdk|sun|com.sun|kotlin|scala)[./]|(^|\\[)(System|Microsoft)\\.|^Interop\\b|"
	  "^(\\S+ "
	  ")?<?&?(std|core|alloc|hashbrown|__gnu_cxx|node|v8)::|^(Builtins?[_:]|RegExp:|_?Py[A-Z_])"
	  "|"
	  "^__(?!.*__$)|^_(int|IO)_|^operator (new|delete)|_\\[k\\]$|^testing\\.|"
	  "^(?!(io|net)(\\.[a-z\\d]+)+\\.[A-Z])(" GO_PACKAGES ")(/[a-z\\d/]+)?\\.[\\w(]|"
	  "^(malloc\\w*|calloc|realloc|c?free|mem(cpy|move|set|cmp|chr)|qsort(_r)?|msort_with_tmp|"
	  "str(n?len|n?cmp|n?cpy|r?chr|str|dup|to[dl]|toul)|v?(f|s|sn)?printf)$" },
	{ CODE_LIBRARY, MODULE,
	  "^/(usr/)?(local/)?(lib\\w*|s?bin|share|nix)/|^\\[|^(java|jdk)\\.|"
	  "(^|/)(node|java|dotnet|ruby|python[\\d.]*|(System|Microsoft)\\..*\\.dll|"
	  "(lib(c|m|python.*|jvm|jli|java|coreclr|node|stdc\\+\\+|System\\..*)|ld-.*)\\.so.*)$" },
	/* Debian's debug information starts each path with "./". */
	{ CODE_LIBRARY, SOURCE,
	  "^(node:|<frozen "
	  ")|^/(usr/(lib\\w*|share|include|src/debug|local/(lib|go|include))|nix|rustc)/|"
	  "^\\./(csu|elf|libio|malloc|math|nptl|stdio-common|stdlib|string)/|/lib/python[\\d.]+/|"
	  "(^|/)(node_modules|site-packages|dist-packages|vendor|_deps|registry/src|pkg/mod)/"
	  "|@v\\d" },
};

/* The last `count` parts of a path. */
static struct view last_parts(struct view path, size_t count)
{
	size_t start = path.len;

	while (start > 0 && (path.at[start - 1] != '/' || --count > 0))
		start--;
	return view_after(path, start);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_folder(struct owners *owners, struct buf *path)
{
	DIR *folder = opendir(buf_str(path));
	size_t len = path->len;
	struct stat status;

	for (struct dirent *entry; folder && (entry = readdir(folder)); path->len = len) {
		if (entry->d_name[0] == '.' || view_is_one_of(view_of(entry->d_name), DEPENDENCIES))
			continue;
		buf_printf(path, "/%s", entry->d_name);
		intern_add(&owners->paths, view_of(entry->d_name));
		intern_add(&owners->paths, last_parts(buf_view(path), 2));
		if (entry->d_type == DT_DIR ||
		    (entry->d_type == DT_UNKNOWN && lstat(buf_str(path), &status) == 0 &&
		     S_ISDIR(status.st_mode)))
			add_folder(owners, path);
	}
	if (folder)
		closedir(folder);
}

struct owners owners_start(struct cli_words checkouts, struct pattern *own)
{
	struct owners owners = { .own = own };

	for (size_t i = 0; i < LENGTH_OF(rules); i++)
		ARRAY_PUSH(owners.rules, pattern_compile(view_of(rules[i].pattern), 0));
	for (size_t i = 0; i < checkouts.len; i++) {
		char *root = realpath(checkouts.at[i], NULL);

		if (!root)
			die_errno("--checkout %s", checkouts.at[i]);
		ARRAY_PUSH(owners.roots, text_printf("%s/", root));
		owners.text.len = 0;
		buf_add_str(&owners.text, root);
		add_folder(&owners, &owners.text);
		free(root);
	}
	return owners;
}

void owners_free(struct owners *owners)
{
	for (size_t i = 0; i < owners->rules.len; i++)
		pattern_free(owners->rules.at[i]);
	for (size_t i = 0; i < owners->roots.len; i++)
		free(owners->roots.at[i]);
	free(owners->rules.at);
	free(owners->roots.at);
	intern_free(&owners->paths);
	buf_free(&owners->text);
}

/* One checkout may lie in another, so the longest root counts. */
struct view within_checkout(const struct owners *owners, struct view path)
{
	size_t longest = 0;

	for (size_t i = 0; i < owners->roots.len; i++)
		if (view_starts_with(path, owners->roots.at[i]))
			longest = MAX(longest, strlen(owners->roots.at[i]));
	return view_after(path, longest);
}

static bool has_path(const struct owners *owners, struct view path)
{
	return intern_find(&owners->paths, last_parts(path, 2)) != NOT_FOUND;
}

/* Packages bring neither their projects nor, as a rule, their symbols. */
static bool has_assembly(struct owners *owners, struct view dll)
{
	static const char *const ends[] = { "pdb", "csproj", "fsproj", "vbproj" };

	for (size_t i = 0; i < LENGTH_OF(ends); i++) {
		owners->text.len = 0;
		buf_add(&owners->text, view_first(dll, dll.len - strlen("dll")));
		buf_add_str(&owners->text, ends[i]);
		if (has_path(owners, buf_view(&owners->text)))
			return true;
	}
	return false;
}

static bool is_dependency(struct view path)
{
	for (struct view part; view_split(&path, '/', &part);)
		if (view_is_one_of(part, DEPENDENCIES))
			return true;
	return false;
}

/*
 * Python's files are known by the ends of their paths, as they may have been installed. A Java
 * class may be in a file of another name, so its package will do. CODE_USER if there is no sign.
 */
static enum code code_by_checkouts(struct owners *owners, struct frame_cells frame)
{
	struct view file = within_checkout(owners, source_file(frame.source));
	struct view folder = view_first(file, file.len - MIN(file_name(file).len + 1, file.len));

	if (owners->roots.len == 0)
		return CODE_USER;
	if (file.len == 0 && view_ends_with(frame.module, ".dll"))
		return has_assembly(owners, file_name(frame.module)) ? CODE_CHECKED_OUT
								     : CODE_ELSEWHERE;
	if (view_ends_with(file, ".py"))
		return has_path(owners, file) ? CODE_CHECKED_OUT : CODE_ELSEWHERE;
	if (view_starts_with(file, "/") || is_dependency(file))
		return CODE_ELSEWHERE;
	if (has_path(owners, file))
		return CODE_CHECKED_OUT;
	if (view_ends_with(file, ".java") && folder.len > 0)
		return view_find(folder, "/") && has_path(owners, folder) ? CODE_CHECKED_OUT
									  : CODE_ELSEWHERE;
	return CODE_USER;
}

enum code code_of(struct owners *owners, struct frame_cells frame)
{
	struct view subjects[] = { frame.name, within_checkout(owners, frame.module),
				   within_checkout(owners, frame.source) };

	if (is_unnamed(frame.name))
		return CODE_UNNAMED;
	if (owners->own && pattern_matches(owners->own, frame.name))
		return CODE_CHECKED_OUT;

	enum code code = code_by_checkouts(owners, frame);

	for (size_t i = 0; i < LENGTH_OF(rules); i++)
		if ((code != CODE_CHECKED_OUT || rules[i].code == CODE_TRAMPOLINE) &&
		    pattern_matches(owners->rules.at[i], subjects[rules[i].subject]))
			return rules[i].code;
	return code;
}
