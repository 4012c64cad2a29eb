#include <math.h>
#include <sched.h>
#include <sys/resource.h>

#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/folder.h"
#include "common/io/parallel.h"

#define COUNT_VARIABLE "PERFPIPE_THREADS"

/* Beyond eight, the steps that take turns set the pace, and buffers would only add up. */
enum { MOST_UNASKED = 8, MOST_THREADS = 256, SMALLEST_SHARED_FILE = 512 << 10 };

/* Empty if there is no such file. */
static struct view read_setting(const char *folder, const char *name)
{
	return view_trim(view_of(file_read(text_printf("%s/%s", folder, name))));
}

/* In cores. Version 2 of cgroups has quota and period in one file, and version 1 in two. */
static double quota_of(const char *folder)
{
	struct view period = read_setting(folder, "cpu.max");
	struct view quota = view_word(&period);
	double time, per;

	if (quota.len == 0) {
		quota = read_setting(folder, "cpu.cfs_quota_us");
		period = read_setting(folder, "cpu.cfs_period_us");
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
		least = fmin(least, quota_of(buf_str(&folder)));
	}
	buf_free(&folder);
	return least;
}

static size_t threads_wanted(void)
{
	struct view setting = view_of(getenv(COUNT_VARIABLE));
	double cores = MOST_UNASKED;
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
	FOR_FIELDS (line, read_setting("/proc/self", "cgroup"), '\n')
		cores = fmin(cores, ceil(least_quota(line)));
	return (size_t)cores;
}

/* Each thread reserves a stack and a heap, which must not use up what `ulimit -v` allows. */
size_t thread_count(void)
{
	struct rlimit space = { .rlim_cur = RLIM_INFINITY };
	static size_t wanted;

	if (wanted == 0)
		wanted = threads_wanted();
	getrlimit(RLIMIT_AS, &space);
	return MIN(wanted, MAX((size_t)(space.rlim_cur >> 30), 1));
}

size_t threads_for(const struct input *in)
{
	return in->file_size >= SMALLEST_SHARED_FILE ? thread_count() : 1;
}
