/*
 * Each thread's events arrive in order, so the input falls into long ascending runs, which a heap
 * merges. When the room is used up, all runs in memory are merged into one in a file. Every FAN_IN
 * files of one level are merged into one of the next, so that few are ever open.
 */
#include "cmd/nettrace-to-tsv/sorter.h"

#include <stdalign.h>

#include "cmd/nettrace-to-tsv/decode.h"
#include "common/base/heap.h"
#include "common/pipe/spool.h"

enum { PAGE_SIZE = 32 << 10, FAN_IN = 16, IN_MEMORY = 0 };

/* A record is a struct event, its payload, its stack, and at least PAYLOAD_PADDING zeros. */
struct page {
	struct buf records;
	size_t users; /* its runs, and the sorter while it adds to the page */
};

/* A stretch of a page. A run in a file has a page of its own, which holds one record. */
struct run {
	int64_t time_ns; /* of the next record */
	uint64_t number; /* breaks ties */
	struct page *page;
	size_t next, end;
	unsigned level;
	struct spool *file; /* unless the level is IN_MEMORY */
};

static size_t record_size(const struct event *event)
{
	size_t size = sizeof *event + event->payload.len + event->stack.len + PAYLOAD_PADDING;

	return (size + alignof(struct event) - 1) & ~(alignof(struct event) - 1);
}

/* Needs room for `size`, which is the record's. */
static inline void put_record(struct buf *records, const struct event *event, size_t size)
{
	char *to = records->at + records->len;

	records->len += size;
	memset(to + size - 2 * PAYLOAD_PADDING, 0, 2 * PAYLOAD_PADDING);
	memcpy(to, event, sizeof *event);
	to += sizeof *event;
	if (__builtin_expect(event->stack.len > 0, 0))
		memcpy(to + event->payload.len, event->stack.at, event->stack.len);
	memcpy(to, event->payload.at, event->payload.len);
}

/* Pages are used again, since malloc would hand them back to the kernel at every lull. */
static struct page *take_page(struct sorter *sorter, size_t size)
{
	struct page *page = sorter->spare_pages.len > 0
				    ? sorter->spare_pages.at[--sorter->spare_pages.len]
				    : allocate(1, sizeof *page);

	page->users = 1;
	page->records.len = 0;
	buf_room(&page->records, MAX(size, PAGE_SIZE - 1));
	return page;
}

static void free_page(struct page *page)
{
	buf_free(&page->records);
	free(page);
}

static void leave_page(struct sorter *sorter, struct page *page)
{
	if (--page->users > 0)
		return;
	sorter->memory -= page->records.cap;
	if (page->records.cap <= PAGE_SIZE)
		ARRAY_PUSH(sorter->spare_pages, page);
	else
		free_page(page);
}

static struct run *new_run(struct sorter *sorter, struct page *page, unsigned level)
{
	struct run *run = reallocate(NULL, 1, sizeof *run);

	*run = (struct run){ .number = sorter->runs_made++, .page = page, .level = level };
	return run;
}

static void free_run(struct sorter *sorter, struct run *run)
{
	if (run->level == IN_MEMORY) {
		if (run == sorter->open)
			sorter->open = NULL;
		sorter->memory -= sizeof *run;
		leave_page(sorter, run->page);
	} else {
		spool_close(run->file);
		free(run->file);
		free_page(run->page);
	}
	free(run);
}

static struct event *next_record(const struct run *run)
{
	return (struct event *)(void *)(run->page->records.at + run->next);
}

static bool read_record(struct run *run)
{
	run->next = run->page->records.len = 0;
	if (spool_has_more(run->file))
		buf_add(&run->page->records, spool_take_cell(run->file));
	return run->page->records.len > 0;
}

/* Makes the next record ready; false if there is none. */
static inline bool load_record(struct run *run)
{
	if (run->level == IN_MEMORY ? run->next == run->end : !read_record(run))
		return false;
	run->time_ns = next_record(run)->time_ns;
	return true;
}

static bool comes_before(struct run *const *left, struct run *const *right)
{
	const struct run *a = *left, *b = *right;

	return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->number < b->number;
}

static void heap_add(run_heap *heap, struct run *run)
{
	HEAP_PUSH(*heap, comes_before, run);
}

/* The top run stays on top for all its events before this time. */
static int64_t rival_time(const run_heap *heap)
{
	int64_t time_ns = INT64_MAX;

	for (size_t child = 1; child <= 2 && child < heap->len; child++)
		time_ns = MIN(time_ns, heap->at[child]->time_ns);
	return time_ns;
}

static void merge(struct sorter *sorter, run_heap *heap, int64_t until_ns,
		  void (*deliver)(void *context, const struct event *event), void *context)
{
	while (heap->len > 0 && heap->at[0]->time_ns <= until_ns) {
		struct run *run = heap->at[0];
		int64_t alone_before_ns = MIN(until_ns, rival_time(heap));
		bool has_more;

		do {
			struct event *event = next_record(run);

			run->next += record_size(event);
			event->payload.at = (const char *)(event + 1);
			event->stack.at = event->payload.at + event->payload.len;
			deliver(context, event);
			has_more = load_record(run);
		} while (has_more && run->time_ns < alone_before_ns);
		if (has_more) {
			HEAP_SETTLE(*heap, comes_before);
		} else {
			HEAP_DROP(*heap, comes_before);
			free_run(sorter, run);
		}
	}
}

static void spill_event(void *context, const struct event *event)
{
	struct run *run = context;

	run->page->records.len = 0;
	buf_room(&run->page->records, record_size(event));
	put_record(&run->page->records, event, record_size(event));
	spool_put_cell(run->file, buf_view(&run->page->records));
}

/* Merges the runs of one level, which are the newest, into a file of the next. */
static void spill_level(struct sorter *sorter, unsigned level)
{
	struct run *merged = new_run(sorter, take_page(sorter, 0), level + 1);
	run_heap chosen = { 0 }, others = { 0 };

	merged->file = allocate(1, sizeof *merged->file);
	*merged->file = spool_open();
	for (size_t i = 0; i < sorter->runs.len; i++)
		heap_add(sorter->runs.at[i]->level == level ? &chosen : &others,
			 sorter->runs.at[i]);
	free(sorter->runs.at);
	sorter->runs = others;
	merge(sorter, &chosen, INT64_MAX, spill_event, merged);
	free(chosen.at);
	spool_rewind(merged->file);
	load_record(merged);
	heap_add(&sorter->runs, merged);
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

static void turn_page(struct sorter *sorter, size_t size)
{
	if (sorter->page)
		leave_page(sorter, sorter->page);
	if (sorter->memory > sorter->room)
		spill(sorter);
	sorter->page = take_page(sorter, size);
	sorter->memory += sorter->page->records.cap;
}

static void open_run(struct sorter *sorter, int64_t time_ns)
{
	struct run *run = new_run(sorter, sorter->page, IN_MEMORY);

	run->time_ns = time_ns;
	run->next = sorter->page->records.len;
	sorter->page->users++;
	sorter->memory += sizeof *run;
	sorter->open = run;
	heap_add(&sorter->runs, run);
}

static inline bool page_has_room(const struct sorter *sorter, size_t size)
{
	return size < sorter->page->records.cap - sorter->page->records.len;
}

static inline void extend_run(struct sorter *sorter, const struct event *event, size_t size)
{
	struct buf *records = &sorter->page->records;

	sorter->open->end = records->len + size;
	sorter->open_until = event->time_ns;
	put_record(records, event, size);
}

static __attribute__((noinline)) void add_to_new_run(struct sorter *sorter,
						     const struct event *event, size_t size)
{
	if (!sorter->page || !page_has_room(sorter, size))
		turn_page(sorter, size);
	open_run(sorter, event->time_ns);
	extend_run(sorter, event, size);
}

void sorter_add(struct sorter *sorter, const struct event *event)
{
	size_t size = record_size(event);

	if (sorter->open && event->time_ns >= sorter->open_until && page_has_room(sorter, size))
		extend_run(sorter, event, size);
	else
		add_to_new_run(sorter, event, size);
}

void sorter_release(struct sorter *sorter, int64_t time_ns)
{
	merge(sorter, &sorter->runs, time_ns, sorter->deliver, sorter->context);
}
