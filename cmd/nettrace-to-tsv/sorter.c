/*
 * Each thread's events arrive in order, so the input falls into long ascending runs, which a heap
 * merges. Past the memory limit, all runs in memory are merged into one in a file. Every FAN_IN
 * files of one level are merged into one of the next, so that few are ever open.
 */
#include "cmd/nettrace-to-tsv/sorter.h"

#include <stdalign.h>
#include <unistd.h>

#include "common/io/output.h"

enum { RUN_SIZE = 32 << 10, FAN_IN = 16, IN_MEMORY = 0 };

/* A record is a struct event, its payload, its stack, and padding. */
struct run {
	int64_t time_ns; /* of the next record */
	uint64_t number; /* breaks ties */
	struct buf records;
	size_t next; /* where that record starts */
	unsigned level;
	int fd; /* has the records that are not yet in `records`, unless the level is IN_MEMORY */
};

static size_t record_size(const struct event *event)
{
	size_t size = sizeof *event + event->payload.len + event->stack.len;

	return (size + alignof(struct event) - 1) & ~(alignof(struct event) - 1);
}

static inline void add_record(struct buf *records, const struct event *event)
{
	size_t size = record_size(event);
	char *to = buf_room(records, size);

	memset(to + size - alignof(struct event), 0, alignof(struct event));
	to = mempcpy(to, event, sizeof *event);
	if (event->payload.len > 0)
		to = mempcpy(to, event->payload.at, event->payload.len);
	if (event->stack.len > 0)
		memcpy(to, event->stack.at, event->stack.len);
	records->len += size;
}

static struct event *next_record(const struct run *run)
{
	return (struct event *)(void *)(run->records.at + run->next);
}

static bool has_whole_record(const struct run *run)
{
	size_t left = run->records.len - run->next;

	return left >= sizeof(struct event) && left >= record_size(next_record(run));
}

static bool read_more(struct run *run)
{
	struct buf *records = &run->records;

	if (run->next > 0) {
		records->len -= run->next;
		memmove(records->at, records->at + run->next, records->len);
		run->next = 0;
	}

	char *to = buf_room(records, RUN_SIZE / 2);
	ssize_t got = read(run->fd, to, records->cap - records->len);

	if (got < 0)
		die_errno("cannot read back a temporary file");
	records->len += (size_t)got;
	return got > 0;
}

/* Makes the next record ready; false if there is none. */
static inline bool load_record(struct run *run)
{
	if (run->level == IN_MEMORY && run->next == run->records.len)
		return false;
	while (run->level != IN_MEMORY && !has_whole_record(run))
		if (!read_more(run))
			return false;
	run->time_ns = next_record(run)->time_ns;
	return true;
}

static void free_run(struct sorter *sorter, struct run *run)
{
	if (run == sorter->open)
		sorter->open = NULL;
	if (run->level == IN_MEMORY)
		sorter->memory -= sizeof *run + run->records.cap;
	else
		close(run->fd);
	buf_free(&run->records);
	free(run);
}

static bool comes_before(const struct run *a, const struct run *b)
{
	return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->number < b->number;
}

static void heap_add(struct run_heap *heap, struct run *run)
{
	size_t place = heap->len;

	ARRAY_PUSH(*heap, run);
	for (; place > 0 && comes_before(run, heap->at[(place - 1) / 2]); place = (place - 1) / 2)
		heap->at[place] = heap->at[(place - 1) / 2];
	heap->at[place] = run;
}

static inline void heap_replace_top(struct run_heap *heap, struct run *run)
{
	size_t place = 0;

	for (size_t child = 1; child < heap->len; child = 2 * place + 1) {
		if (child + 1 < heap->len && comes_before(heap->at[child + 1], heap->at[child]))
			child++;
		if (!comes_before(heap->at[child], run))
			break;
		heap->at[place] = heap->at[child];
		place = child;
	}
	heap->at[place] = run;
}

static void merge(struct sorter *sorter, struct run_heap *heap, int64_t until_ns,
		  void (*deliver)(void *context, const struct event *event), void *context)
{
	while (heap->len > 0 && heap->at[0]->time_ns <= until_ns) {
		struct run *run = heap->at[0];
		struct event *event = next_record(run);

		event->payload.at = (const char *)(event + 1);
		event->stack.at = event->payload.at + event->payload.len;
		deliver(context, event);
		run->next += record_size(event);
		if (load_record(run)) {
			heap_replace_top(heap, run);
		} else {
			heap_replace_top(heap, heap->at[--heap->len]);
			free_run(sorter, run);
		}
	}
}

static struct run *new_run(struct sorter *sorter, unsigned level)
{
	struct run *run = allocate(1, sizeof *run);

	run->number = sorter->runs_made++;
	run->level = level;
	return run;
}

static void write_records(struct run *file)
{
	if (!write_all(file->fd, buf_view(&file->records)))
		die_errno("cannot write a temporary file to sort events (see $TMPDIR)");
	file->records.len = 0;
}

static void spill_event(void *context, const struct event *event)
{
	struct run *file = context;

	add_record(&file->records, event);
	if (file->records.len >= RUN_SIZE)
		write_records(file);
}

/* Merges the runs of one level, which are the newest, into a file of the next. */
static void spill_level(struct sorter *sorter, unsigned level)
{
	struct run *file = new_run(sorter, level + 1);
	struct run_heap chosen = { 0 }, others = { 0 };

	file->fd = open_temporary();
	for (size_t i = 0; i < sorter->runs.len; i++)
		heap_add(sorter->runs.at[i]->level == level ? &chosen : &others,
			 sorter->runs.at[i]);
	free(sorter->runs.at);
	sorter->runs = others;
	merge(sorter, &chosen, INT64_MAX, spill_event, file);
	free(chosen.at);
	write_records(file);
	if (lseek(file->fd, 0, SEEK_SET) < 0 || !load_record(file))
		die_errno("cannot read back a temporary file");
	heap_add(&sorter->runs, file);
}

static size_t count_level(const struct sorter *sorter, unsigned level)
{
	size_t count = 0;

	for (size_t i = 0; i < sorter->runs.len; i++)
		count += sorter->runs.at[i]->level == level;
	return count;
}

static void spill(struct sorter *sorter)
{
	unsigned level = IN_MEMORY;

	do
		spill_level(sorter, level++);
	while (count_level(sorter, level) >= FAN_IN);
}

/* Runs are kept short, as the memory of one comes back only when all of it is delivered. */
static bool continues_open_run(const struct sorter *sorter, const struct event *event)
{
	return sorter->open && event->time_ns >= sorter->open_until &&
	       sorter->open->records.len + record_size(event) < RUN_SIZE;
}

void sorter_add(struct sorter *sorter, const struct event *event)
{
	if (!continues_open_run(sorter, event)) {
		if (sorter->memory > sorter->memory_limit)
			spill(sorter);
		sorter->open = new_run(sorter, IN_MEMORY);
		sorter->open->time_ns = event->time_ns;
		sorter->memory += sizeof(struct run);
		heap_add(&sorter->runs, sorter->open);
	}

	struct buf *records = &sorter->open->records;

	sorter->memory -= records->cap;
	add_record(records, event);
	sorter->memory += records->cap;
	sorter->open_until = event->time_ns;
}

void sorter_release(struct sorter *sorter, int64_t time_ns)
{
	merge(sorter, &sorter->runs, time_ns, sorter->deliver, sorter->context);
}

void sorter_free(struct sorter *sorter)
{
	for (size_t i = 0; i < sorter->runs.len; i++)
		free_run(sorter, sorter->runs.at[i]);
	free(sorter->runs.at);
}
