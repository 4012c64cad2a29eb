#include "cmd/nettrace-to-tsv/sorter.h"
#include "tests/unit/unit.h"

enum { EVENTS = 30000, LARGEST_PAYLOAD = 100000 };

/* An event's tid is its place in the input, and decides its payload and stack. */
static char bytes[LARGEST_PAYLOAD + 256];

static struct view payload_of(uint64_t place)
{
	return (struct view){ bytes + place % 100,
			      place % 997 == 0 ? LARGEST_PAYLOAD : place % 61 };
}

static struct view stack_of(uint64_t place)
{
	return (struct view){ bytes + place % 50, place % 3 * 8 };
}

struct receiver {
	size_t count;
	int64_t time_ns;
	uint64_t place;
};

static void receive(void *context, const struct event *event)
{
	struct receiver *last = context;

	assert_true(last->count == 0 || event->time_ns > last->time_ns ||
		    (event->time_ns == last->time_ns && event->tid > last->place));
	assert_true(view_equal(event->payload, payload_of(event->tid)));
	assert_true(view_equal(event->stack, stack_of(event->tid)));
	*last = (struct receiver){ last->count + 1, event->time_ns, event->tid };
}

/* Times drift upwards, each up to `spread` ahead. Every `period` events, the past is released. */
static void check_sort(size_t room, uint64_t spread, uint64_t period)
{
	struct receiver receiver = { 0 };
	struct sorter sorter = { receive, &receiver, .room = room };
	uint64_t seed = spread;

	for (size_t i = 0; i < sizeof bytes; i++)
		bytes[i] = (char)next_random(&seed);
	for (uint64_t place = 0; place < EVENTS; place++) {
		struct event event = {
			.time_ns = (int64_t)(place / 4 + next_random(&seed) % spread),
			.tid = place,
			.payload = payload_of(place),
			.stack = stack_of(place),
		};

		if (place % period == 0)
			sorter_release(&sorter, (int64_t)(place / 4));
		sorter_add(&sorter, &event);
		assert_in_range(sorter.memory, 0, room + 3 * LARGEST_PAYLOAD);
	}
	sorter_release(&sorter, INT64_MAX);
	assert_int_equal(receiver.count, EVENTS);
}

static void sorting_in_memory_is_stable(void **state)
{
	(void)state;
	check_sort(1 << 30, 1, 100);
	check_sort(1 << 30, 50, 100);
}

static void sorting_through_files_is_stable_and_bounded(void **state)
{
	(void)state;
	check_sort(0, 100000, EVENTS);
	check_sort(200000, 100000, EVENTS);
}

static void events_may_be_released_while_some_are_in_files(void **state)
{
	(void)state;
	check_sort(0, 2000, 700);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sorting_in_memory_is_stable),
		cmocka_unit_test(sorting_through_files_is_stable_and_bounded),
		cmocka_unit_test(events_may_be_released_while_some_are_in_files),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
