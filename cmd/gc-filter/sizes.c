/* The payloads that tell the heap's size. Field names are those of ClrEtwAll.man. */
#include "cmd/gc-filter/gc.h"
#include "common/io/lines.h"

enum {
	ALLOCATION_SMALL = 0,
	COMMITTED_VERSION_DIGITS = 4,
	COMMITTED_PART_DIGITS = 16,
};

void read_heap_stats(struct heap_stats *stats, struct payload *payload)
{
	*stats = (struct heap_stats){ .generations = GEN_POH };
	stats->size[GEN_0] = payload_uint(payload, VIEW("GenerationSize0"));
	stats->promoted += payload_uint(payload, VIEW("TotalPromotedSize0"));
	stats->size[GEN_1] = payload_uint(payload, VIEW("GenerationSize1"));
	stats->promoted += payload_uint(payload, VIEW("TotalPromotedSize1"));
	stats->size[GEN_2] = payload_uint(payload, VIEW("GenerationSize2"));
	stats->promoted += payload_uint(payload, VIEW("TotalPromotedSize2"));
	stats->size[GEN_LOH] = payload_uint(payload, VIEW("GenerationSize3"));
	stats->promoted += payload_uint(payload, VIEW("TotalPromotedSize3"));
	stats->pinned_objects = payload_uint(payload, VIEW("PinnedObjectCount"));
	if (payload_find_uint(payload, VIEW("GenerationSize4"), &stats->size[GEN_POH])) {
		stats->promoted += payload_uint(payload, VIEW("TotalPromotedSize4"));
		stats->generations = GEN_COUNT;
	}
}

static void add_generation(struct gc *gc, size_t gen, struct payload *values)
{
	struct heap_history *history = &gc->history;
	uint64_t size_before = payload_uint(values, VIEW("SizeBefore"));
	uint64_t free_before = payload_uint(values, VIEW("FreeListBefore"));

	free_before += payload_uint(values, VIEW("FreeObjBefore"));

	uint64_t size_after = payload_uint(values, VIEW("SizeAfter"));
	uint64_t free_after = payload_uint(values, VIEW("FreeListAfter"));

	free_after += payload_uint(values, VIEW("FreeObjAfter"));

	/* A gen 0 GC may leave zeros for the LOH and POH, which it has not changed. */
	if (gc->gen == GEN_0 && gen >= GEN_LOH && size_after == free_after) {
		size_after = size_before;
		free_after = free_before;
	}
	history->size_before[gen] += size_before;
	history->objects_before[gen] += size_before - free_before;
	history->objects_after[gen] += size_after - free_after;
	history->fragmentation += free_after;
}

void add_heap_history(struct gc *gc, struct payload *payload)
{
	struct payload list = payload_list(payload, VIEW("Values")), values;
	size_t gen = 0;

	while (gen < GEN_COUNT && payload_next_item(&list, &values))
		add_generation(gc, gen++, &values);
	gc->history.generations = gen;
	gc->history.heaps_seen++;
}

void add_tick(struct allocation_ticks *ticks, struct payload *payload)
{
	uint64_t kind = payload_uint(payload, VIEW("AllocationKind"));
	uint64_t amount = payload_uint(payload, VIEW("AllocationAmount64"));

	if (kind == ALLOCATION_SMALL)
		ticks->small += amount;
	else
		ticks->large += amount;
	ticks->known = true;
}

/* The data is a 16-bit version and then the parts, each of 64 bits, little-endian. */
bool read_committed(struct committed *committed, struct payload *payload)
{
	if (!view_is(payload_string(payload, VIEW("Name")), "CommittedUsage"))
		return false;

	struct view hex = payload_string(payload, VIEW("Data"));

	hex = view_after(hex, COMMITTED_VERSION_DIGITS);
	if (hex.len < COMMITTED_PARTS * COMMITTED_PART_DIGITS)
		return false;
	for (size_t i = 0; i < COMMITTED_PARTS; i++) {
		uint64_t reversed;

		if (!parse_hex(view_first(hex, COMMITTED_PART_DIGITS), &reversed))
			die_at_line(payload->source, "payload: Data is not hexadecimal");
		committed->part[i] = __builtin_bswap64(reversed);
		hex = view_after(hex, COMMITTED_PART_DIGITS);
	}
	committed->known = true;
	return true;
}
