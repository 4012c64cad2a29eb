/* Under --only gc, each sum holds exactly the ticks that the full stream has before its GC. */
#include <inttypes.h>

#include "cmd/nettrace-to-tsv/ticks.h"
#include "common/stream/payload.h"
#include "tests/unit/trace_builder.h"

enum { TICK = 1, HEAP_STATS };

static void define_runtime_event(int metadata, int id, int event_version)
{
	const char *payload =
		words("4:%d w:" RUNTIME " 4:%d 2:0 8:0 4:%d 4:4 4:0", metadata, id, event_version);

	add_block(METADATA, words(COMPRESSED "1:0x80 v:0 v:%zu %s", size_of(payload), payload));
}

static void add_thread_event(int metadata, int thread, int sequence, int time_ms,
			     const char *payload)
{
	add_block(EVENTS, words(COMPRESSED "1:0x87 v:%d v:%d v:%d v:0 v:%d v:%d v:%zu %s", metadata,
				sequence - 1, thread, thread, time_ms, size_of(payload), payload));
}

/* Each thread in turn goes through the same span of time, in which many events tie. */
static void build_trace(int threads, int events, uint64_t *seed)
{
	start_trace(5, 8);
	define_runtime_event(TICK, 10, 2);
	define_runtime_event(HEAP_STATS, 4, 1);
	for (int thread = 1; thread <= threads; thread++) {
		for (int sequence = 1, time_ms = 0; sequence <= events; sequence++) {
			uint64_t dice = next_random(seed);
			/* Heaps 0 and 256 compete for one slot. */
			const char *tick =
				words("4:0 4:%d 2:0 8:%d 8:0 w:%.*s 4:%d", (int)(dice >> 8 & 1),
				      (int)(dice >> 16 & 0xFFFF), (int)(dice >> 32 & 15),
				      "System.String[][]", (int)(dice >> 9 & 1) * 256);

			time_ms += (int)(dice >> 10 & 1);
			if (dice % 16 == 0)
				add_thread_event(HEAP_STATS, thread, sequence, time_ms, "z:94");
			else
				add_thread_event(TICK, thread, sequence, time_ms, tick);
		}
	}
	end_trace();
}

/* Gives a line of sums for each GCHeapStats and for the end, and returns the number of ticks. */
static size_t sum_ticks(enum purpose only, struct buf *lines)
{
	struct settings settings = default_settings();
	uint64_t sums[4] = { 0 };
	double latest_ms = 0, time_ms = 0;
	size_t ticks = 0;

	settings.only = only;
	assert_string_equal(convert_bytes(SIZE_MAX, settings), "");

	struct view rest = buf_view(&rows), row, cells[9];

	while (view_split(&rest, '\n', &row) && row.len > 0) {
		for (size_t i = 0; i < LENGTH_OF(cells); i++)
			view_split(&row, '\t', &cells[i]);
		if (parse_real(cells[TIME], &time_ms))
			assert_true(time_ms >= latest_ms);
		latest_ms = time_ms;
		if (view_is(cells[EVENT], "GCAllocationTick")) {
			struct payload payload = { .text = cells[8] };
			uint64_t place = payload_uint(&payload, VIEW("AllocationKind")) +
					 payload_uint(&payload, VIEW("HeapIndex")) / 128;

			sums[place] += payload_uint(&payload, VIEW("AllocationAmount64"));
			ticks++;
		} else {
			for (size_t i = 0; i < LENGTH_OF(sums); sums[i++] = 0)
				buf_printf(lines, "%" PRIu64 " ", sums[i]);
			buf_add_char(lines, '\n');
		}
	}
	return ticks;
}

static void check_sums(int threads, int events, uint64_t seed)
{
	struct buf whole = { 0 }, summed = { 0 };

	build_trace(threads, events, &seed);
	assert_true(sum_ticks(FOR_GC, &summed) < sum_ticks(FOR_ANYTHING, &whole));
	assert_string_equal(buf_str(&summed), buf_str(&whole));
	buf_free(&whole);
	buf_free(&summed);
}

static void sums_are_exact_when_threads_overlap(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < 20; seed++)
		check_sums(3, 100, seed);
}

static void sums_are_exact_when_the_lanes_are_too_few_or_too_short(void **state)
{
	(void)state;
	check_sums(2 * TICK_LANES, 50, 1);
	check_sums(2, 2 * LANE_TICKS, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sums_are_exact_when_threads_overlap),
		cmocka_unit_test(sums_are_exact_when_the_lanes_are_too_few_or_too_short),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
