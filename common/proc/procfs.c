#include "common/proc/procfs.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/number.h"

enum { PATH_ROOM = 64, READ_SIZE = 4096 };

/* Fields of /proc/ID/stat, numbered as in proc(5). */
enum { STATE = 3, PARENT = 4, GROUP = 5, START_TIME = 22, SIGIGNORE = 33, SIGCATCH };
enum { UTIME = 14, STIME, CUTIME, CSTIME };

struct view read_proc(struct buf *to, pid_t id, const char *name)
{
	char path[PATH_ROOM];
	ssize_t count;
	int fd;

	snprintf(path, sizeof path, "/proc/%d/%s", id, name);
	to->len = 0;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		while ((count = read(fd, buf_room(to, READ_SIZE), READ_SIZE)) > 0)
			to->len += (size_t)count;
		close(fd);
	}
	return buf_view(to);
}

uint64_t read_status_number(struct buf *store, pid_t id, const char *key)
{
	struct view rest = read_proc(store, id, "status"), line;
	uint64_t last = 0;

	while (view_split(&rest, '\n', &line))
		if (view_take(&line, key))
			for (struct view word; (word = view_word(&line)).len > 0;)
				parse_uint(word, &last);
	return last;
}

pid_t innermost_id(struct buf *store, pid_t id)
{
	uint64_t innermost = read_status_number(store, id, "NSpid:");

	return innermost ? (pid_t)innermost : id;
}

static bool parse_stat(struct view text, struct task *task)
{
	/* The name may hold anything, brackets too. */
	const char *open = memchr(text.at, '(', text.len);
	const char *close = memrchr(text.at, ')', text.len);
	uint64_t fields[SIGCATCH + 1] = { 0 };
	struct view rest;

	if (!open || !close)
		return false;
	snprintf(task->name, sizeof task->name, "%.*s", VIEW_ARGS(view_between(open + 1, close)));
	rest = view_between(close + 1, text.at + text.len);
	task->state = view_word(&rest).at[0];
	for (size_t field = STATE + 1; field <= SIGCATCH; field++)
		parse_uint(view_word(&rest), &fields[field]);
	task->parent = (pid_t)fields[PARENT];
	task->group = (pid_t)fields[GROUP];
	task->start_ticks = fields[START_TIME];
	task->user_ticks = fields[UTIME] + fields[CUTIME];
	task->sys_ticks = fields[STIME] + fields[CSTIME];
	task->ignored_signals = fields[SIGIGNORE];
	task->caught_signals = fields[SIGCATCH];
	return true;
}

bool read_task(pid_t id, struct task *task)
{
	struct buf text = { 0 };
	bool found;

	*task = (struct task){ .id = id };
	found = parse_stat(read_proc(&text, id, "stat"), task);
	buf_free(&text);
	return found;
}

static task_list list_tasks(const char *folder)
{
	DIR *listing = opendir(folder);
	task_list tasks = { 0 };
	struct task task;
	uint64_t id;

	if (!listing)
		return tasks;
	for (const struct dirent *entry; (entry = readdir(listing));)
		if (parse_uint(view_of(entry->d_name), &id) && read_task((pid_t)id, &task))
			ARRAY_PUSH(tasks, task);
	closedir(listing);
	return tasks;
}

task_list list_processes(void)
{
	return list_tasks("/proc");
}

task_list list_threads(pid_t process)
{
	char folder[PATH_ROOM];

	snprintf(folder, sizeof folder, "/proc/%d/task", process);
	return list_tasks(folder);
}

static int by_parent(const void *a, const void *b)
{
	const struct task *left = a, *right = b;

	return left->parent != right->parent ? left->parent - right->parent : left->id - right->id;
}

static void add_children(task_list *to, const task_list *sorted, pid_t parent, pid_t spared)
{
	size_t low = 0, high = sorted->len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (sorted->at[middle].parent < parent)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < sorted->len && sorted->at[low].parent == parent; low++)
		if (sorted->at[low].id != spared)
			ARRAY_PUSH(*to, sorted->at[low]);
}

/* A /proc from another PID namespace would make us signal the wrong processes. */
static bool proc_is_ours(void)
{
	char link[PATH_ROOM];
	ssize_t len = readlink("/proc/self", link, sizeof link);
	uint64_t id;

	return len > 0 && parse_uint((struct view){ link, (size_t)len }, &id) &&
	       (pid_t)id == getpid();
}

/* The `children` files would be quicker, but not every kernel has them. */
task_list list_descendants(pid_t spared)
{
	task_list all, found = { 0 };

	if (!proc_is_ours())
		return found;
	all = list_processes();
	ARRAY_SORT(all, by_parent);
	add_children(&found, &all, getpid(), spared);
	for (size_t i = 0; i < found.len && found.len < all.len; i++)
		add_children(&found, &all, found.at[i].id, spared);
	free(all.at);
	return found;
}
