#include "common/dotnet/endpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

struct view initial_variable(struct buf *store, pid_t id, const char *name)
{
	FOR_FIELDS (entry, read_proc(store, id, "environ"), '\0')
		if (view_take(&entry, name) && view_take(&entry, "="))
			return entry;
	return VIEW("");
}

/*
 * Adds "FOLDER/KIND-PID-", which the process's start time and an ending follow. Returns the length
 * of the part that only leads, through /proc, to where the process's own path starts.
 */
static size_t add_stem(struct buf *to, pid_t id, const char *kind)
{
	struct buf store = { 0 };
	pid_t own_id = innermost_id(&store, id);
	struct view folder = initial_variable(&store, id, "TMPDIR");
	size_t start = to->len, lead;

	if (folder.len == 0)
		folder = VIEW("/tmp");
	buf_printf(to, "/proc/%d/%s", id, folder.at[0] == '/' ? "root" : "cwd/");
	/* A process with added capabilities is closed even to its own user, but its socket is not.
	 */
	if (access(buf_str(to) + start, X_OK) != 0)
		to->len = start;
	lead = to->len - start;
	buf_printf(to, "%.*s%s%s-%d-", VIEW_ARGS(folder), view_ends_with(folder, "/") ? "" : "/",
		   kind, own_id);
	buf_free(&store);
	return lead;
}

/* How far the boot time of a process's time namespace is ahead. */
static int64_t clock_offset_ticks(pid_t id)
{
	struct buf store = { 0 };
	const char *line = view_find(read_proc(&store, id, "timens_offsets"), "boottime");
	size_t start = line ? (size_t)(line - store.at) + strlen("boottime") : store.len;
	int64_t hertz = sysconf(_SC_CLK_TCK), ticks;
	char *rest;

	ticks = strtoll(buf_str(&store) + start, &rest, 10) * hertz;
	ticks += strtoll(rest, NULL, 10) * hertz / 1000000000;
	buf_free(&store);
	return ticks;
}

/* The start time as the process itself reads it. */
static int64_t key_of(const struct task *process)
{
	return (int64_t)process->start_ticks + clock_offset_ticks(process->id) -
	       clock_offset_ticks(getpid());
}

size_t endpoint_add_socket(struct buf *to, const struct task *process)
{
	size_t own_path = to->len;

	own_path += add_stem(to, process->id, "dotnet-diagnostic");
	buf_printf(to, "%" PRId64 "-socket", key_of(process));
	/* The runtime cuts a path that does not fit a socket's address. */
	to->len = MIN(to->len, own_path + sizeof(struct sockaddr_un){ 0 }.sun_path - 1);
	return own_path;
}

/*
 * An absolute link on the way, such as /var/run, starts at the process's root and not at ours.
 * The socket itself must be no link: the process could lead us to some other socket of ours.
 */
static int open_socket(const struct task *process)
{
	struct open_how how = { O_PATH | O_NOFOLLOW | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	struct buf path = { 0 };
	size_t own_path = endpoint_add_socket(&path, process);
	int file = -1;

	if (own_path > 0 && path.at[own_path] == '/') {
		char *lead = view_dup(view_first(buf_view(&path), own_path));
		int root = open(lead, O_PATH | O_CLOEXEC);

		file = (int)syscall(SYS_openat2, root, buf_str(&path) + own_path, &how, sizeof how);
		close(root);
		free(lead);
	}
	if (file < 0)
		file = open(buf_str(&path), (int)how.flags);
	buf_free(&path);
	return file;
}

bool endpoint_is_usable(const struct task *process)
{
	int file = process->state == 'Z' ? -1 : open_socket(process);
	char *name = text_printf("/proc/self/fd/%d", file);
	bool is_usable = access(name, W_OK) == 0;

	close(file);
	free(name);
	return is_usable;
}

bool endpoint_has_leftover(pid_t id)
{
	struct buf pattern = { 0 };
	glob_t found;
	bool has_one;

	add_stem(&pattern, id, "dotnet-diagnostic");
	buf_add_str(&pattern, "*-socket");
	has_one = glob(buf_str(&pattern), 0, NULL, &found) == 0;
	globfree(&found);
	buf_free(&pattern);
	return has_one;
}

/* Our path to the socket may not fit an address either, but the name of a descriptor does. */
static int connect_through(int file)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	int error;

	snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
	if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0) {
		close(file);
		return fd;
	}
	error = errno;
	close(fd);
	close(file);
	errno = error;
	return -1;
}

int endpoint_connect(const struct task *process)
{
	int file = open_socket(process);

	return file < 0 ? -1 : connect_through(file);
}

void endpoint_remove_all(const struct task *process)
{
	static const char *const pipes[] = { "in", "out" };
	struct buf path = { 0 };

	endpoint_add_socket(&path, process);
	unlink(buf_str(&path));
	for (size_t i = 0; i < LENGTH_OF(pipes); i++) {
		path.len = 0;
		add_stem(&path, process->id, "clr-debug-pipe");
		buf_printf(&path, "%" PRId64 "-%s", key_of(process), pipes[i]);
		unlink(buf_str(&path));
	}
	buf_free(&path);
}
