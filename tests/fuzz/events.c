/* The reader of events and payloads, and what gc-filter and stack-symbolize make of them. */
#include "cmd/gc-filter/tracker.h"
#include "cmd/stack-symbolize/weight.h"
#include "common/dotnet/symbols.h"
#include "tests/fuzz/harness.h"

static void write_row(void *out, const struct gc *gc, const struct gc *previous)
{
	write_gc(out, (struct gc_row){ .gc = gc, .previous = previous });
}

/* Wherever the map has a bound, on either side of it. */
static void look_up_bounds(struct symbols *symbols, const struct address_map *map)
{
	for (size_t i = 0; i < 2 * map->bounds.len; i++) {
		struct address address = map->bounds.at[i / 2];

		address.at -= i % 2;
		if (view_find(symbols_frame(symbols, address, i).function, ";"))
			abort();
	}
}

void fuzz_one(struct input *input)
{
	struct events in = events_open_input(input, "gc");
	struct tsv_writer out = start_gc_table();
	struct tracker tracker = { .reporter = { write_row, &out } };
	struct symbols symbols = { .signatures = true };
	struct buf detail = { 0 };
	struct ticks ticks = ticks_start(&in);
	uint64_t period;

	while (events_next(&in)) {
		if (in.provider == PROVIDER_RUNTIME)
			tracker_add(&tracker, &in);
		if (event_is_mark(&in, "EventsLost"))
			tracker_skip_gap(&tracker);
		symbols_learn(&symbols, &in);
		weigh_sample(&in, &ticks, &period, &detail);
	}
	tracker_report(&tracker);
	symbols_seal(&symbols);
	look_up_bounds(&symbols, &symbols.methods);
	look_up_bounds(&symbols, &symbols.mappings);

	buf_free(&detail);
	events_close(&in);
}
