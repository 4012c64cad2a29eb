#include "common/proc/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/signal_name.h"

#define PLAIN_MARKS "_-+./:,@%"

void prepend_words(word_list *words, char *const *first)
{
	size_t count = 0;

	while (first[count])
		count++;
	ARRAY_RESERVE(*words, words->len + count);
	memmove(words->at + count, words->at, words->len * sizeof *words->at);
	memcpy(words->at, first, count * sizeof *first);
	words->len += count;
}

/* With SIGCHLD inherited as ignored, no child could be waited for. */
static void allow_waiting(void)
{
	struct sigaction now;

	if (sigaction(SIGCHLD, NULL, &now) == 0 && now.sa_handler == SIG_IGN)
		signal(SIGCHLD, SIG_DFL);
}

pid_t process_start(char *const argv[], char *const env[], struct process_streams streams)
{
	const int fds[] = { streams.in, streams.out, streams.err };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t signals;
	pid_t pid;

	allow_waiting();
	posix_spawn_file_actions_init(&actions);
	for (int i = 0; i < (int)LENGTH_OF(fds); i++)
		if (fds[i] != INHERIT)
			posix_spawn_file_actions_adddup2(&actions, fds[i], i);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(&attributes, &signals);

	errno = posix_spawnp(&pid, argv[0], &actions, &attributes, argv, env ? env : environ);
	if (errno != 0)
		pid = -1;
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return pid;
}

/* Unlike /proc/self/exe, the name that exec was given is there in a root without /proc. */
const char *own_folder(void)
{
	static char *folder;

	if (folder)
		return folder;

	const char *self = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)

	folder = realpath(self, NULL);
	if (!folder)
		die_errno("cannot find the other programs: %s", self);
	folder = dirname(folder);
	return folder;
}

/* The launcher stands for them all, since every release has it. */
bool path_finds_siblings(void)
{
	struct view rest = view_of(getenv("PATH")), folder;
	struct buf path = { 0 };
	char *found = NULL;
	bool is_ours;

	while (!found && view_split(&rest, ':', &folder)) {
		buf_format(&path, "%.*s/launch-with-timeout", VIEW_ARGS(folder));
		found = realpath(buf_str(&path), NULL);
	}
	is_ours = found && strcmp(dirname(found), own_folder()) == 0;
	free(found);
	buf_free(&path);
	return is_ours;
}

void put_siblings_on_path(void)
{
	const char *old = getenv("PATH");
	struct buf path = { 0 };

	if (path_finds_siblings())
		return;
	buf_printf(&path, "%s:%s", own_folder(), old ? old : "/usr/local/bin:/usr/bin:/bin");
	if (setenv("PATH", buf_str(&path), true) != 0)
		die_errno("cannot set PATH");
	buf_free(&path);
}

void process_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC) != 0)
		die_errno("cannot make a pipe");
}

int open_nothing(void)
{
	int ends[2] = { open("/dev/null", O_RDWR | O_CLOEXEC) };

	if (ends[0] < 0) {
		process_pipe(ends);
		close(ends[1]);
	}
	return ends[0];
}

int process_wait(pid_t pid)
{
	int status;

	while (waitpid(pid, &status, 0) < 0)
		if (errno != EINTR)
			die_errno("cannot wait for process %d", (int)pid);
	return status;
}

int shell_status(int wait_status)
{
	return WIFSIGNALED(wait_status) ? EXIT_SIGNAL_BASE + WTERMSIG(wait_status)
					: WEXITSTATUS(wait_status);
}

void process_describe(struct buf *to, int wait_status)
{
	if (!WIFSIGNALED(wait_status))
		buf_printf(to, "exited with status %d", WEXITSTATUS(wait_status));
	else if (signal_name(WTERMSIG(wait_status)))
		buf_printf(to, "died of SIG%s", signal_name(WTERMSIG(wait_status)));
	else
		buf_printf(to, "died of signal %d", WTERMSIG(wait_status));
}

static bool needs_quotes(struct view word, const char *plain)
{
	for (size_t i = 0; i < word.len; i++)
		if (!isalnum((unsigned char)word.at[i]) && !strchr(plain, word.at[i]))
			return true;
	return word.len == 0;
}

void shell_quote(struct buf *to, struct view word)
{
	struct view part;

	if (!needs_quotes(word, PLAIN_MARKS)) {
		buf_add(to, word);
		return;
	}
	buf_add_char(to, '\'');
	while (view_split(&word, '\'', &part)) {
		buf_add(to, part);
		if (word.at)
			buf_add_str(to, "'\\''");
	}
	buf_add_char(to, '\'');
}

void add_argument(struct buf *to, const char *word)
{
	if (needs_quotes(view_of(word), PLAIN_MARKS "="))
		shell_quote(to, view_of(word));
	else
		buf_add_str(to, word);
}
