#include "cmd/tsv-sort/sorter.h"

#include "cmd/tsv-sort/radix.h"
#include "cmd/tsv-sort/record.h"
#include "common/base/heap.h"
#include "common/pipe/spool.h"

enum { FETCH_AHEAD = 16, WIDEST_MERGE = 64, MEMORY_PER_RUN = 2 << 20 };

struct sorted_run {
	struct spool spool;
	size_t merges; /* that its records have been through */
};

/* Where sorted records go: to a run, or else out as rows. */
struct sink {
	struct spool *spool;
	struct tsv_writer *out;
};

static void put_record(struct sink sink, const char *record)
{
	if (sink.spool)
		spool_put_cell(sink.spool, record_whole(record));
	else
		tsv_write_line(sink.out, record_line(record));
}

static void drain_blocks(struct sorter *sorter, struct sink sink)
{
	struct item *items = reallocate(NULL, sorter->count, sizeof *items);
	size_t count = 0;

	for (size_t i = 0; i < sorter->blocks.len; i++) {
		struct block block = sorter->blocks.at[i];

		for (size_t at = 0; at < block.len; at += record_whole(block.at + at).len)
			items[count++].record = block.at + at;
	}
	radix_sort(items, count);
	for (size_t i = 0; i < count; i++) {
		const char *later = items[MIN(i + FETCH_AHEAD, count - 1)].record;

		__builtin_prefetch(later);
		__builtin_prefetch(later + 64);
		put_record(sink, items[i].record);
	}
	free(items);
	for (size_t i = 0; i < sorter->blocks.len; i++)
		free(sorter->blocks.at[i].at);
	sorter->blocks.len = sorter->count = sorter->size = 0;
}

/* A run and its next record. */
struct cursor {
	struct sorted_run *run;
	const char *record;
};

static bool is_before(const struct cursor *a, const struct cursor *b)
{
	int order = view_compare(record_key(a->record), record_key(b->record));

	return order != 0 ? order < 0 : a->run < b->run;
}

/* Merges the last `count` runs, none of which is empty, and removes them. */
static void drain_runs(struct sorter *sorter, size_t count, struct sink sink)
{
	ARRAY(struct cursor) heap = { 0 };

	for (; count > 0; count--) {
		struct sorted_run *run = &sorter->runs.at[--sorter->runs.len];

		spool_rewind(&run->spool);
		HEAP_PUSH(heap, is_before,
			  ((struct cursor){ run, spool_take_cell(&run->spool).at }));
	}
	while (heap.len > 0) {
		struct spool *spool = &heap.at[0].run->spool;

		put_record(sink, heap.at[0].record);
		if (spool_has_more(spool)) {
			heap.at[0].record = spool_take_cell(spool).at;
			HEAP_SETTLE(heap, is_before);
		} else {
			spool_close(spool);
			HEAP_DROP(heap, is_before);
		}
	}
	free(heap.at);
}

/* A run that waits holds no buffer. */
static void keep_run(struct sorter *sorter, struct sorted_run run)
{
	output_flush(&run.spool.writer);
	buf_free(&run.spool.writer.buf);
	ARRAY_PUSH(sorter->runs, run);
}

static size_t merge_width(void)
{
	return MAX(2, MIN(memory_limit() / MEMORY_PER_RUN, WIDEST_MERGE));
}

static void merge_last_runs(struct sorter *sorter)
{
	size_t width = merge_width();
	struct sorted_run run = { spool_open(),
				  sorter->runs.at[sorter->runs.len - width].merges + 1 };

	drain_runs(sorter, width, (struct sink){ .spool = &run.spool });
	keep_run(sorter, run);
}

/* Runs of like size are merged as they gather, so that few files are open at once. */
static void spill(struct sorter *sorter)
{
	struct sorted_run run = { spool_open(), 0 };
	size_t width = merge_width();

	drain_blocks(sorter, (struct sink){ .spool = &run.spool });
	keep_run(sorter, run);
	while (sorter->runs.len >= width && sorter->runs.at[sorter->runs.len - width].merges ==
						    sorter->runs.at[sorter->runs.len - 1].merges)
		merge_last_runs(sorter);
}

void sorter_add(struct sorter *sorter, struct block block)
{
	ARRAY_PUSH(sorter->blocks, block);
	sorter->count += block.count;
	sorter->size += block.len + 2 * block.count * sizeof(struct item);
	if (sorter->size > memory_limit() / 2)
		spill(sorter);
}

void sorter_finish(struct sorter *sorter, struct tsv_writer *out)
{
	if (sorter->runs.len > 0 && sorter->count > 0)
		spill(sorter);
	while (sorter->runs.len > merge_width())
		merge_last_runs(sorter);
	drain_runs(sorter, sorter->runs.len, (struct sink){ .out = out });
	drain_blocks(sorter, (struct sink){ .out = out });
}
