#include "cmd/launch-with-timeout/spawn.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* execvp copies the arguments of a script without #! to the stack, and they may fill 6 MiB. */
enum { STACK_SIZE = 8 << 20, NOT_STARTED = 127 };

/* Shared with the child, even when the rest of our memory is not. */
static struct spawn_failure *failure;
static char *stack;

static void *map(size_t size, int flags)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		die_errno("cannot start the job");
	return memory;
}

static void redirect(int from, int to)
{
	if (from != INHERIT)
		dup2(from, to);
}

/* The kernel leaves out, without a word, the CPUs that are missing or forbidden. */
static bool keep_to(const cpu_set_t *cpus)
{
	cpu_set_t given;

	return sched_setaffinity(0, sizeof *cpus, cpus) == 0 &&
	       sched_getaffinity(0, sizeof given, &given) == 0 && CPU_EQUAL(&given, cpus);
}

/* exec never returns, so AddressSanitizer's marks on this stack would stay for the next job. */
__attribute__((no_sanitize("address"))) static int become_job(void *argument)
{
	const struct spawn_request *request = argument;
	sigset_t none;

	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	redirect(request->streams.in, STDIN_FILENO);
	redirect(request->streams.out, STDOUT_FILENO);
	redirect(request->streams.err, STDERR_FILENO);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (request->stopped)
		kill(getpid(), SIGSTOP);
	if (request->cwd && chdir(request->cwd) != 0) {
		*failure = (struct spawn_failure){ errno, SPAWN_CWD };
		return NOT_STARTED;
	}
	if (request->cpus && !keep_to(request->cpus)) {
		*failure = (struct spawn_failure){ EINVAL, SPAWN_CPUS };
		return NOT_STARTED;
	}
	execvp(request->words[0], request->words);
	*failure = (struct spawn_failure){ errno, SPAWN_EXEC };
	return NOT_STARTED;
}

/*
 * posix_spawn would do, but it searches our PATH and not the job's, cannot tell a bad folder from
 * a bad program, and cannot stop before exec. Like it, we lend the child our memory.
 */
pid_t spawn(const struct spawn_request *request)
{
	int sharing = request->stopped ? 0 : CLONE_VM | CLONE_VFORK;
	char **our_environment = environ;
	siginfo_t stop;
	pid_t pid;

	if (!stack) {
		failure = map(sizeof *failure, MAP_SHARED);
		stack = map(STACK_SIZE, MAP_PRIVATE | MAP_STACK);
	}
	failure->error = 0;
	environ = request->env;
	pid = clone(become_job, stack + STACK_SIZE, sharing | SIGCHLD, (void *)request);
	environ = our_environment;
	if (pid < 0)
		die_errno("cannot start the job");
	if (request->stopped)
		waitid(P_PID, (id_t)pid, &stop, WSTOPPED | WEXITED | WNOWAIT);
	return pid;
}

struct spawn_failure spawn_failure(void)
{
	return *failure;
}
