#include "common/git/git.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/signal_name.h"
#include "common/io/folder.h"
#include "common/io/output.h"
#include "common/proc/child.h"
#include "common/proc/stop.h"

typedef ARRAY(const char *) words_list;

static const char *const settings[] = { "core.hooksPath=/dev/null", "core.fsmonitor=false",
					"core.splitIndex=false",    "core.quotePath=false",
					"log.showSignature=false",  "gc.auto=0",
					"maintenance.auto=false" };

/* In memory, so that git can still tell us that the disk is full. */
static int file_of(struct view text)
{
	int fd = memfd_create("git", MFD_CLOEXEC);

	if (fd < 0 || !write_all(fd, text))
		die_errno("cannot run git");
	return rewound(fd);
}

static void take_file(struct buf *to, int fd)
{
	size_t size = (size_t)lseek(fd, 0, SEEK_END);

	to->len = 0;
	for (ssize_t got; to->len < size; to->len += (size_t)got)
		if ((got = pread(fd, buf_room(to, size - to->len), size - to->len,
				 (off_t)to->len)) <= 0)
			die_errno("cannot read git's output");
	to->len -= view_ends_with(buf_view(to), "\n");
	close(fd);
}

static void add_word_pair(words_list *list, const char *option, const char *value)
{
	if (value) {
		ARRAY_PUSH(*list, option);
		ARRAY_PUSH(*list, value);
	}
}

/* Of two variables with one name, the first holds. */
static bool run_with(struct git *git, const char *const words[], const char *const variables[])
{
	struct process_streams streams = { file_of(git->input), file_of(VIEW("")),
					   file_of(VIEW("")) };
	char *index = git->index ? text_printf("GIT_INDEX_FILE=%s", git->index) : NULL;
	const char *command = words[0];
	words_list argv = { 0 }, env = { 0 };
	struct child child;

	ARRAY_PUSH(argv, "git");
	add_word_pair(&argv, "-C", git->folder);
	add_word_pair(&argv, "--work-tree", git->tree);
	for (size_t i = 0; i < LENGTH_OF(settings); i++)
		add_word_pair(&argv, "-c", settings[i]);
	do
		ARRAY_PUSH(argv, *words);
	while (*words++);
	add_word_pair(&env, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0");
	if (index)
		ARRAY_PUSH(env, index);
	for (; *variables; variables++)
		ARRAY_PUSH(env, *variables);
	for (char **variable = environ; *variable; variable++)
		ARRAY_PUSH(env, *variable);
	ARRAY_PUSH(env, NULL);

	bool has_started = child_start(&child, (char **)argv.at, (char **)env.at, streams);

	if (has_started)
		child_await(&child, INFINITY);

	int status = has_started ? child_finish(&child, stop_signal()) : 0;

	stop_die_if_signalled();
	if (WIFSIGNALED(status)) /* to return would be to answer no */
		die("git %s died of SIG%s", command, signal_name(WTERMSIG(status)));
	close(streams.in);
	take_file(&git->out, streams.out);
	take_file(&git->said, streams.err);
	if (!has_started)
		buf_add_str(&git->said, "git is not installed");
	git->input = VIEW("");
	free(index);
	free(argv.at);
	free(env.at);
	return has_started && status == 0;
}

bool git_try(struct git *git, const char *const words[])
{
	return run_with(git, words, (const char *[]){ NULL });
}

char *git_ask(struct git *git, const char *const words[])
{
	return git_try(git, words) ? view_dup(buf_view(&git->out)) : NULL;
}

char *git_run(struct git *git, const char *const words[])
{
	char *answer = git_ask(git, words);

	if (!answer)
		die("git %s: %s", words[0], buf_str(&git->said));
	return answer;
}

char *temporary_index(void)
{
	static unsigned count;

	return text_printf("%s/index-%u", scratch_folder(), ++count);
}

void temporary_index_remove(char *index)
{
	unlink(index);
	free(index);
}

char *git_commit_tree(struct git *git, const char *tree, const char *parent, const char *subject)
{
	static const char *const identity[] = { "GIT_AUTHOR_NAME=perfpipe",
						"GIT_AUTHOR_EMAIL=",
						"GIT_AUTHOR_DATE=@0 +0000",
						"GIT_COMMITTER_NAME=perfpipe",
						"GIT_COMMITTER_EMAIL=",
						"GIT_COMMITTER_DATE=@0 +0000",
						NULL };
	const char *words[] = { "commit-tree", "--no-gpg-sign",      "-m",   subject,
				tree,          parent ? "-p" : NULL, parent, NULL };

	if (!run_with(git, words, identity))
		die("git commit-tree: %s", buf_str(&git->said));
	return view_dup(buf_view(&git->out));
}
