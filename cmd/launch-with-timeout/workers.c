#include "cmd/launch-with-timeout/workers.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "common/io/pattern.h"
#include "common/proc/procfs.h"

#define SHORTEST_PAUSE_S 0.005
#define LONGEST_PAUSE_S 0.1
#define TOOLS_ALONE 0.95 /* of the CPU time */

/* The command lines of shells, build tools and the launchers of packages. */
static const char tools[] = "^(\\S*/)?(sh|dash|bash|make|cargo|rustc|npm|uv|go) "
			    "|^(\\S*/)?dotnet (run|build|test|restore|publish|msbuild) "
			    "|^(\\S*/)?(dotnet (exec )?\\S*)?/?sdk/\\d"
			    "|^\\S*/pkg/tool/"
			    "|^\\S+ \\S*/(npm|npx|yarn|pnpm|poetry|tox)(-cli)?(\\.c?js)? "
			    "| org\\.gradle\\.(launcher|wrapper)\\.| org\\.codehaus\\.plexus\\.";

static struct worker *worker_of(struct workers *workers, pid_t pid)
{
	for (size_t i = workers->len; i-- > 0;)
		if (workers->at[i].pid == pid)
			return &workers->at[i];
	ARRAY_PUSH(*workers, (struct worker){ .pid = pid });
	return &workers->at[workers->len - 1];
}

/* By the ELF note that holds Go's build id. */
static bool is_go_program(const char *path)
{
	const struct view note = VIEW("\4\0\0\0Go\0\0");
	char start[4096];
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t len = read(fd, start, sizeof start);

	close(fd);
	return len > 0 && memmem(start, (size_t)len, note.at, note.len);
}

/* Each look replaces the last, as a process may exec. One that has ended shows nothing. */
static void look_at(struct workers *workers, pid_t pid, struct pattern *is_tool)
{
	static struct buf text;
	char path[64], program[4096];
	struct timespec cpu;
	clockid_t clock;
	ssize_t len;

	snprintf(path, sizeof path, "/proc/%d/exe", pid);
	len = readlink(path, program, sizeof program - 1);
	if (len <= 0 || read_proc(&text, pid, "cmdline").len == 0 ||
	    clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &cpu) != 0)
		return;
	program[len] = '\0';
	for (size_t i = 0; i < text.len; i++)
		if (text.at[i] == '\0')
			text.at[i] = ' ';
	*worker_of(workers, pid) = (struct worker){
		.pid = pid,
		.cpu_s = timespec_seconds(cpu),
		.is_tool = pattern_matches(is_tool, buf_view(&text)),
		.is_python = view_starts_with(view_of(basename(program)), "python"),
		.is_go = is_go_program(path),
	};
}

enum ending workers_watch(struct workers *workers, struct tree *tree, double timeout)
{
	struct pattern *is_tool = pattern_compile(view_of(tools), 0);
	enum ending ending;

	for (;;) {
		double age = now() - tree->started;
		double next = age + MIN(SHORTEST_PAUSE_S + age / 20, LONGEST_PAUSE_S);
		bool is_last = timeout > 0 && next >= timeout;

		ending = tree_await_leader(tree, is_last ? timeout : next);
		if (ending != TIMED_OUT || is_last)
			break;

		task_list processes = list_descendants(tree->recorder);

		for (size_t i = 0; i < processes.len; i++)
			look_at(workers, processes.at[i].id, is_tool);
		free(processes.at);
	}
	pattern_free(is_tool);
	return ending;
}

void workers_excuse_tools(struct workers *workers)
{
	double all = 0, of_tools = 0;

	for (size_t i = 0; i < workers->len; i++) {
		all += workers->at[i].cpu_s;
		of_tools += workers->at[i].is_tool ? workers->at[i].cpu_s : 0;
	}
	for (size_t i = 0; i < workers->len && of_tools > TOOLS_ALONE * all; i++)
		workers->at[i].is_tool = false;
}

const struct worker *worker_of_file(const struct workers *workers, struct view name)
{
	char dotted[32], of_jvm[32];

	for (size_t i = 0; i < workers->len; i++) {
		snprintf(dotted, sizeof dotted, ".%d.", workers->at[i].pid);
		snprintf(of_jvm, sizeof of_jvm, "-pid-%d-", workers->at[i].pid);
		if (view_find(name, dotted) || view_find(name, of_jvm))
			return &workers->at[i];
	}
	return NULL;
}

bool workers_have_perf_map(const struct workers *workers)
{
	char path[64];

	for (size_t i = 0; i < workers->len; i++) {
		snprintf(path, sizeof path, "/tmp/perf-%d.map", workers->at[i].pid);
		if (workers->at[i].is_python && access(path, R_OK) == 0)
			return true;
	}
	return false;
}
