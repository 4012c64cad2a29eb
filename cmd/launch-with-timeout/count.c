#include "cmd/launch-with-timeout/count.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cmd/launch-with-timeout/folder.h"
#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/lines.h"

/* The kernel's share of a hardware count depends on interrupts, and needs privileges. */
enum origin { CPU_TIME, VALGRIND, HARDWARE, SOFTWARE, IN_KERNEL };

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
	{ "page-faults", "page_faults", SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "minor-faults", "minor_faults", SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN },
	{ "major-faults", "major_faults", SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ },
	{ "context-switches", "context_switches", IN_KERNEL, PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations", "cpu_migrations", IN_KERNEL, PERF_COUNT_SW_CPU_MIGRATIONS },
	{ "task-clock", "task_clock_ns", SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
};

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
		plan.has_counters |= measure->origin >= HARDWARE;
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

/* A fork copies the count so far and an exec drops it. Only callgrind can write it out first. */
void counts_wrap(struct counts *counts, word_list *words)
{
	static char *const valgrind[] = {
		"valgrind",
		"--tool=callgrind",
		"--quiet",
		"--vgdb=no",
		"--trace-children=yes",
		"--dump-before=fork",
		"--dump-before=vfork",
		"--dump-before=posix_spawn*",
		"--dump-before=execve",
	};
	word_list wrapped = { 0 };
	char *folder;

	make_temporary_folder(&counts->folder);
	folder = absolute_path(buf_str(&counts->folder));
	buf_add_str(&counts->option, "--callgrind-out-file=");
	add_doubling_percent(&counts->option, folder);
	buf_add_str(&counts->option, "/%p");
	for (size_t i = 0; i < LENGTH_OF(valgrind); i++)
		ARRAY_PUSH(wrapped, valgrind[i]);
	ARRAY_PUSH(wrapped, buf_str(&counts->option));
	for (size_t i = 0; i < words->len; i++)
		ARRAY_PUSH(wrapped, words->at[i]);
	free(words->at);
	*words = wrapped;
	free(folder);
}

void counts_attach(struct counts *counts, pid_t process)
{
	for (size_t i = 0; i < counts->plan->len; i++) {
		const struct measure *measure = counts->plan->measures[i];

		ARRAY_PUSH(counts->counters,
			   measure->origin >= HARDWARE ? open_counter(measure, process) : -1);
	}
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

/* Adds the instructions of one of callgrind's files. A process that was killed leaves it empty. */
static bool add_summary(int fd, uint64_t *sum)
{
	struct input *in = input_from_fd(fd, "valgrind's count");
	struct view line;
	uint64_t count = 0;
	bool found = false;

	while (!found && read_line(in, &line))
		found = view_take(&line, "totals:") && parse_uint(view_word(&line), &count);
	input_close(in);
	*sum += count;
	return found;
}

/* Removes valgrind's folder. Returns the sum of its files, or 0 if one of them is unfinished. */
static uint64_t take_valgrind_files(struct buf *folder)
{
	DIR *listing = opendir(buf_str(folder));
	uint64_t sum = 0;
	bool is_whole = true;

	if (!listing)
		return 0;
	for (const struct dirent *entry; (entry = readdir(listing));) {
		if (entry->d_name[0] == '.')
			continue;
		is_whole &= add_summary(openat(dirfd(listing), entry->d_name, O_CLOEXEC), &sum);
		unlinkat(dirfd(listing), entry->d_name, 0);
	}
	closedir(listing);
	rmdir(buf_str(folder));
	folder->len = 0;
	return is_whole ? sum : 0;
}

void counts_read(struct counts *counts, double cpu_s)
{
	const struct count_plan *plan = counts->plan;
	struct buf *cells = &counts->cells;
	uint64_t values[MOST_COUNTS] = { 0 };

	for (size_t i = 0; i < plan->len; i++) {
		if (plan->measures[i]->origin >= HARDWARE)
			values[i] = read_counter(counts->counters.at[i], plan->measures[i]->name);
		if (plan->measures[i]->origin != VALGRIND)
			continue;
		values[i] = take_valgrind_files(&counts->folder);
		if (values[i] == 0)
			die("valgrind left no count for a process; did it get KILL?");
	}
	for (size_t i = 0; i < plan->len; i++) {
		buf_add_char(cells, '\t');
		if (plan->measures[i]->origin == CPU_TIME)
			buf_written(cells, format_fixed(buf_room(cells, NUMBER_ROOM), cpu_s, 6));
		else
			buf_add_uint(cells, values[i]);
	}
}

void counts_free(struct counts *counts)
{
	if (counts->folder.len > 0)
		take_valgrind_files(&counts->folder);
	for (size_t i = 0; i < counts->counters.len; i++)
		if (counts->counters.at[i] >= 0)
			close(counts->counters.at[i]);
	free(counts->counters.at);
	buf_free(&counts->folder);
	buf_free(&counts->option);
	buf_free(&counts->cells);
}
