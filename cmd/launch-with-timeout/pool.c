#include "cmd/launch-with-timeout/pool.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/queue.h>

#include "cmd/launch-with-timeout/lifeline.h"
#include "cmd/launch-with-timeout/options.h"
#include "cmd/launch-with-timeout/progress.h"
#include "cmd/launch-with-timeout/supervisor.h"

enum {
	MOST_QUEUED_BYTES = 512 << 10, /* of jobs read ahead, so that progress can show a total */
	MOST_HELD_BYTES = 4 << 20,     /* of rows that wait for a slow job before them */
};

/* A job, from when it is read until its row is written. */
struct entry {
	STAILQ_ENTRY(entry) link;
	struct job_place place;
	char *row; /* the job's, and then the result's */
	size_t row_len;
	int exit_status;
	bool is_done;
};

static struct {
	struct supervisor *supervisors;
	struct entry **running; /* by supervisor; NULL if it is idle */
	struct pollfd *events;  /* by supervisor, and then the lifeline and the input */
	size_t size, busy;
	int lifeline;

	STAILQ_HEAD(, entry) entries;
	struct entry *next; /* the first that has not started */
	size_t queued_bytes, held_bytes;
	uint64_t added, done;
	bool is_complete; /* no more will be added */

	bool is_signalled;
	uint64_t lost_line; /* of a job whose supervisor has gone, or 0 */
	struct tsv_writer out;
	struct tally *tally;
	double started;
	int exit_status;
} pool;

static bool must_stop(void)
{
	return pool.is_signalled || pool.lost_line;
}

static size_t size_of(const struct entry *entry)
{
	return sizeof *entry + entry->row_len;
}

static void set_row(struct entry *entry, struct view row)
{
	free(entry->row);
	entry->row = view_dup(row);
	entry->row_len = row.len;
}

static void start_jobs(void)
{
	for (size_t i = 0; i < pool.size; i++) {
		struct entry *entry = pool.next;

		if (!entry || must_stop() || pool.held_bytes > MOST_HELD_BYTES)
			return;
		if (pool.running[i])
			continue;
		/* If the supervisor has gone, its channel says so next. */
		supervisor_send(&pool.supervisors[i], entry->place,
				(struct view){ entry->row, entry->row_len });
		pool.running[i] = entry;
		pool.busy++;
		pool.next = STAILQ_NEXT(entry, link);
		pool.queued_bytes -= size_of(entry);
	}
}

static void take_report(size_t supervisor)
{
	struct entry *entry = pool.running[supervisor];
	struct report report = { 0 };

	if (supervisor_receive(&pool.supervisors[supervisor], &report)) {
		pool.tally->count[report.status]++;
		pool.done++;
		if (report.description.len > 0)
			progress_print(buf_view(&report.description), pool.done, pool.added,
				       pool.is_complete);
	} else {
		pool.lost_line = entry->place.line;
		report.row.len = 0;
	}
	set_row(entry, buf_view(&report.row));
	entry->exit_status = report.exit_status;
	entry->is_done = true;
	pool.held_bytes += size_of(entry);
	pool.running[supervisor] = NULL;
	pool.busy--;
	buf_free(&report.row);
	buf_free(&report.description);
}

static void write_rows(void)
{
	struct entry *entry;

	while ((entry = STAILQ_FIRST(&pool.entries)) && entry->is_done) {
		if (entry->row_len > 0)
			tsv_write_line(&pool.out, (struct view){ entry->row, entry->row_len });
		pool.exit_status = entry->exit_status;
		pool.held_bytes -= size_of(entry);
		STAILQ_REMOVE_HEAD(&pool.entries, link);
		free(entry->row);
		free(entry);
	}
}

/* Waits for a report, a signal or `input`, which may be CLOSED. Returns whether input has come. */
static bool step(int input)
{
	struct pollfd *lifeline = &pool.events[pool.size], *more = lifeline + 1;

	start_jobs();
	output_flush(&standard_output);
	for (size_t i = 0; i < pool.size; i++)
		pool.events[i].fd = pool.running[i] ? pool.supervisors[i].channel : CLOSED;
	lifeline->fd = pool.is_signalled ? CLOSED : pool.lifeline;
	more->fd = input;
	while (poll(pool.events, pool.size + 2, -1) < 0)
		if (errno != EINTR)
			die_errno("cannot wait for the jobs");
	pool.is_signalled |= lifeline->revents != 0;
	for (size_t i = 0; i < pool.size; i++)
		if (pool.running[i] && pool.events[i].revents)
			take_report(i);
	write_rows();
	return more->revents != 0;
}

/* Also runs at exit, so that no job outlives a launcher that gives up, even for a moment. */
static void stop_supervisors(void)
{
	if (pool.size == 0)
		return;
	lifeline_hang_up();
	supervisors_stop(pool.supervisors, pool.size);
	pool.size = 0;
}

void pool_start(const struct header *jobs, size_t labels, struct tally *tally)
{
	struct header header = result_header(jobs, labels);

	pool.size = options.lone_command ? 1 : options.parallel;
	pool.lifeline = lifeline_open();
	pool.supervisors = supervisors_start(pool.size, jobs, pool.lifeline);
	atexit(stop_supervisors);
	pool.running = allocate(pool.size, sizeof *pool.running);
	pool.events = allocate(pool.size + 2, sizeof *pool.events);
	for (size_t i = 0; i < pool.size + 2; i++)
		pool.events[i].events = POLLIN;
	STAILQ_INIT(&pool.entries);
	pool.out = tsv_stdout(&header);
	pool.tally = tally;
	pool.started = now();
	header_free(&header);
	output_flush(&standard_output);
}

static void die_if_stopping(void)
{
	if (must_stop())
		die("the run was stopped");
}

void pool_add(struct view row, uint64_t line)
{
	struct entry *entry = allocate(1, sizeof *entry);

	entry->place = (struct job_place){ ++pool.added, line };
	set_row(entry, row);
	STAILQ_INSERT_TAIL(&pool.entries, entry, link);
	if (!pool.next)
		pool.next = entry;
	pool.queued_bytes += size_of(entry);
	while (pool.queued_bytes > MOST_QUEUED_BYTES && !must_stop())
		step(CLOSED);
	die_if_stopping();
}

void pool_await(int fd)
{
	while (!must_stop() && !step(fd))
		continue;
	die_if_stopping();
}

int pool_finish(void)
{
	pool.is_complete = true;
	while (pool.busy > 0 || (pool.next && !must_stop()))
		step(CLOSED);
	output_flush(&standard_output);
	stop_supervisors();
	if (pool.done > 1 && !options.quiet)
		progress_print_summary(pool.tally, now() - pool.started);
	lifeline_die_if_signalled();
	if (pool.lost_line && options.lone_command)
		die("the job's supervisor has gone");
	if (pool.lost_line)
		die("stdin:%" PRIu64 ": the job's supervisor has gone", pool.lost_line);
	return pool.exit_status;
}
