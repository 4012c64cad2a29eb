#include "cmd/launch-with-timeout/count.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/number.h"
#include "common/base/text.h"

/*
 * What the kernel sums up for a process that ends is best: it needs no privileges, and covers
 * system calls and set-uid programs. A counter leaves out the kernel's share, which depends on
 * interrupts.
 */
enum origin { CPU_TIME, THREAD, QUEUE, VALGRIND, USAGE, HARDWARE, IN_KERNEL };

/* What a job may spend before its counters start and after they stop. */
#define UNCOUNTED_S 0.01

static const struct measure {
	const char *name, *column;
	enum origin origin;
	uint64_t event;
} measures[MOST_COUNTS] = {
	{ "cpu", "cpu_s", CPU_TIME, 0 },
	{ "valgrind", "instructions", VALGRIND, 0 },
	{ "instructions", "instructions", HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "cycles", "cycles", HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "branches", "branches", HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", "branch_misses", HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
	{ "cache-references", "cache_references", HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", "cache_misses", HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	{ "page-faults", "page_faults", USAGE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "minor-faults", "minor_faults", USAGE, PERF_COUNT_SW_PAGE_FAULTS_MIN },
	{ "major-faults", "major_faults", USAGE, PERF_COUNT_SW_PAGE_FAULTS_MAJ },
	{ "context-switches", "context_switches", USAGE, PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations", "cpu_migrations", IN_KERNEL, PERF_COUNT_SW_CPU_MIGRATIONS },
	{ "task-clock", "task_clock_ns", USAGE, PERF_COUNT_SW_TASK_CLOCK },
	{ "thread", "thread_s", THREAD, 0 },
	{ "queue", "queue_s", QUEUE, 0 },
};

/* For a measure of USAGE the counter is only a check, which may be missing. */
static int open_counter(const struct measure *measure, pid_t process)
{
	struct perf_event_attr request = {
		.size = sizeof request,
		.type = measure->origin == HARDWARE ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
		.config = measure->event,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = true,
		.enable_on_exec = true,
		.inherit = true,
		.exclude_kernel = measure->origin != IN_KERNEL,
		.exclude_hv = true,
	};
	int fd = (int)syscall(SYS_perf_event_open, &request, process, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (measure->origin == USAGE)
		return fd;
	if (fd < 0 && (errno == EACCES || errno == EPERM))
		die("cannot count %s without permission: run `sudo sysctl "
		    "kernel.perf_event_paranoid=1`, give a container --cap-add PERFMON, or use "
		    "--count valgrind or --count cpu",
		    measure->name);
	if (fd < 0)
		die("cannot count %s: this machine has no such counter, as is usual for a virtual "
		    "one (%s); use --count valgrind or --count cpu",
		    measure->name, strerror(errno));
	return fd;
}

static const struct measure *find_measure(struct view name)
{
	for (size_t i = 0; i < MOST_COUNTS; i++)
		if (view_is_one_of(name, measures[i].name))
			return &measures[i];
	cli_usage_error("--count: %s is not one of " COUNT_WORDS, quoted(name));
}

struct count_plan count_plan(struct cli_words names)
{
	struct count_plan plan = { 0 };

	for (size_t i = 0; i < names.len; i++) {
		const struct measure *measure = find_measure(view_trim(view_of(names.at[i])));

		for (size_t earlier = 0; earlier < plan.len; earlier++)
			if (plan.measures[earlier] == measure)
				cli_usage_error("--count: %s is given twice", measure->name);
		plan.measures[plan.len++] = measure;
		plan.has_valgrind |= measure->origin == VALGRIND;
		plan.has_first_thread |= measure->origin == THREAD || measure->origin == QUEUE;
		plan.has_counters |= measure->origin >= USAGE;
	}
	if (plan.has_valgrind && plan.has_counters)
		cli_usage_error(
			"--count: counters cannot go with valgrind, as they would count it");
	for (size_t i = 0; i < plan.len; i++)
		if (plan.measures[i]->origin >= HARDWARE)
			close(open_counter(plan.measures[i], 0));
	return plan;
}

void count_add_columns(const struct count_plan *plan, struct header *header)
{
	for (size_t i = 0; i < plan->len; i++)
		header_add(header, view_of(plan->measures[i]->column));
}

void counts_attach(struct counts *counts, pid_t process)
{
	static const struct measure clock = { .origin = USAGE, .event = PERF_COUNT_SW_TASK_CLOCK };

	for (size_t i = 0; i < counts->plan->len; i++) {
		const struct measure *measure = counts->plan->measures[i];

		ARRAY_PUSH(counts->counters,
			   measure->origin >= USAGE ? open_counter(measure, process) : -1);
	}
	ARRAY_PUSH(counts->counters, open_counter(&clock, process));
}

static uint64_t read_counter(int fd, const char *name)
{
	struct {
		uint64_t value, enabled_ns, running_ns;
	} reading;

	if (read(fd, &reading, sizeof reading) != sizeof reading)
		die_errno("cannot read the counter of %s", name);
	if (reading.running_ns == 0 || reading.running_ns < reading.enabled_ns)
		die("%s was counted only part of the time: ask for fewer counters, or set cpus to "
		    "cores of one kind",
		    name);
	return reading.value;
}

/* The kernel takes the counters off a process that gains privileges. Its time still adds up. */
static uint64_t take_counter(const struct counts *counts, size_t place, const struct tree *tree)
{
	const char *name = counts->plan->measures[place]->name;
	double counted_s = (double)read_counter(counts->counters.at[counts->plan->len], name) / 1e9;

	if (tree->user_s > counted_s * 1.01 + UNCOUNTED_S)
		die("%s was not counted for all of the job, as happens in a set-uid program; use "
		    "--count cpu",
		    name);
	return read_counter(counts->counters.at[place], name);
}

static uint64_t take_usage(const struct measure *measure, int counter, const struct tree *tree)
{
	uint64_t faults = measure->event == PERF_COUNT_SW_PAGE_FAULTS_MAJ ? 0 : tree->minor_faults;

	if (measure->event == PERF_COUNT_SW_TASK_CLOCK)
		return (uint64_t)((tree->user_s + tree->sys_s) * 1e9);
	if (measure->event == PERF_COUNT_SW_CONTEXT_SWITCHES)
		return tree->switches;
	faults += measure->event == PERF_COUNT_SW_PAGE_FAULTS_MIN ? 0 : tree->major_faults;
	if (counter >= 0 && read_counter(counter, measure->name) > faults + faults / 20 + 10)
		die("%s was not counted for all of the job, as happens to the children of a "
		    "process "
		    "that ignores SIGCHLD",
		    measure->name);
	return faults;
}

void counts_read(struct counts *counts, const struct tree *tree)
{
	struct buf *cells = &counts->cells;
	uint64_t values[MOST_COUNTS] = { 0 };

	for (size_t i = 0; i < counts->plan->len; i++) {
		const struct measure *measure = counts->plan->measures[i];

		if (measure->origin == VALGRIND)
			values[i] = valgrind_total(&counts->valgrind);
		else if (measure->origin == USAGE)
			values[i] = take_usage(measure, counts->counters.at[i], tree);
		else if (measure->origin >= HARDWARE)
			values[i] = take_counter(counts, i, tree);
	}
	for (size_t i = 0; i < counts->plan->len; i++) {
		enum origin origin = counts->plan->measures[i]->origin;
		double seconds = origin == THREAD  ? tree->first_thread.run_s
				 : origin == QUEUE ? tree->first_thread.queue_s
						   : tree->user_s + tree->sys_s;

		buf_add_char(cells, '\t');
		if (origin >= VALGRIND)
			buf_add_uint(cells, values[i]);
		else if (!isnan(seconds))
			buf_written(cells, format_fixed(buf_room(cells, NUMBER_ROOM), seconds, 6));
	}
}

void counts_free(struct counts *counts)
{
	for (size_t i = 0; i < counts->counters.len; i++)
		if (counts->counters.at[i] >= 0)
			close(counts->counters.at[i]);
	free(counts->counters.at);
	valgrind_free(&counts->valgrind);
	buf_free(&counts->cells);
}
