#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/parallel.h"

#define COUNT_VARIABLE "PERFPIPE_THREADS"

/* Beyond eight, the steps that take turns set the pace, and buffers would only add up. */
enum { MOST_UNASKED = 8, MOST_THREADS = 256, SMALLEST_SHARED_FILE = 512 << 10 };

enum { FILE_ROOM = 4096 };

/* Empty if the file cannot be read. */
static struct view read_small_file(struct view folder, const char *name, char text[FILE_ROOM])
{
	struct buf path = { 0 };
	ssize_t len = 0;

	buf_printf(&path, "%.*s/%s", VIEW_ARGS(folder), name);

	int fd = open(buf_str(&path), O_RDONLY | O_CLOEXEC);

	if (fd >= 0) {
		len = read(fd, text, FILE_ROOM);
		close(fd);
	}
	buf_free(&path);
	return view_trim((struct view){ text, len > 0 ? (size_t)len : 0 });
}

/* In cores. Version 2 of cgroups has quota and period in one file, and version 1 in two. */
static double quota_of(struct view folder)
{
	char text[2][FILE_ROOM];
	struct view period = read_small_file(folder, "cpu.max", text[0]);
	struct view quota = view_word(&period);
	double time, per;

	if (quota.len == 0) {
		quota = read_small_file(folder, "cpu.cfs_quota_us", text[0]);
		period = read_small_file(folder, "cpu.cfs_period_us", text[1]);
	}
	if (!parse_real(quota, &time) || !parse_real(period, &per) || time <= 0 || per <= 0)
		return INFINITY;
	return time / per;
}

/* A line of /proc/self/cgroup is ID:CONTROLLERS:PATH. Every group above ours limits it too. */
static double least_quota(struct view line)
{
	struct view id, controllers = { 0 };
	struct buf folder = { 0 };
	double least = INFINITY;

	view_split(&line, ':', &id);
	view_split(&line, ':', &controllers);
	if (!view_is_one_of(controllers, "cpu cpu,cpuacct") && controllers.len > 0)
		return least;
	buf_printf(&folder, "/sys/fs/cgroup/%.*s", VIEW_ARGS(controllers));
	for (struct view name; view_split(&line, '/', &name);) {
		buf_printf(&folder, "/%.*s", VIEW_ARGS(name));
		least = fmin(least, quota_of(buf_view(&folder)));
	}
	buf_free(&folder);
	return least;
}

static size_t threads_wanted(void)
{
	struct view setting = view_of(getenv(COUNT_VARIABLE)), groups, line;
	double cores = MOST_UNASKED;
	char text[FILE_ROOM];
	cpu_set_t allowed;
	uint64_t count;

	if (setting.len > 0) {
		if (!parse_uint(setting, &count) || count < 1 || count > MOST_THREADS)
			die(COUNT_VARIABLE ": %s is not a whole number from 1 to %d",
			    quoted(setting), MOST_THREADS);
		return count;
	}
	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		cores = fmin(cores, CPU_COUNT(&allowed));
	groups = read_small_file(VIEW("/proc/self"), "cgroup", text);
	while (view_split(&groups, '\n', &line))
		cores = fmin(cores, ceil(least_quota(line)));
	return (size_t)cores;
}

/* Each thread reserves a stack and a heap, which must not use up what `ulimit -v` allows. */
size_t thread_count(void)
{
	struct rlimit space = { .rlim_cur = RLIM_INFINITY };
	size_t wanted = threads_wanted();

	getrlimit(RLIMIT_AS, &space);
	return MIN(wanted, MAX((size_t)(space.rlim_cur >> 30), 1));
}

size_t threads_for(const struct input *in)
{
	return in->file_size >= SMALLEST_SHARED_FILE ? thread_count() : 1;
}
