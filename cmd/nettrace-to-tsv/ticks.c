#include "cmd/nettrace-to-tsv/ticks.h"

#include "cmd/nettrace-to-tsv/values.h"

enum { ALLOCATION_KINDS = 4, SUM_JSON_ROOM = 256 };

static bool parse_tick(struct tick_sum *sum, const struct event *tick, unsigned pointer_size)
{
	struct cursor from = cursor_over(tick->payload);

	*sum = (struct tick_sum){ .kind = tick->kind, .pid = tick->pid };
	sum->bytes = take_u32(&from);
	sum->allocation_kind = take_u32(&from);
	if (tick->kind->version >= 2) {
		take_bytes(&from, 2); /* ClrInstanceID */
		sum->bytes = take_uint(&from, 8);
		take_bytes(&from, pointer_size); /* TypeID */
		take_utf16_string(&from);        /* TypeName */
		sum->heap = take_u32(&from);
	}
	return !from.failed;
}

static void write_sum(struct rows *rows, const struct tick_sum *sum, int64_t time_ns)
{
	struct event event = { time_ns, sum->pid, .tid = ABSENT, .cpu = ABSENT, .kind = sum->kind };
	char json[SUM_JSON_ROOM];
	char *to = json;

	to = format_uint(put_text(to, VIEW("{\"AllocationKind\":")), sum->allocation_kind);
	to = format_uint(put_text(to, VIEW(",\"AllocationAmount64\":")), sum->bytes);
	to = format_uint(put_text(to, VIEW(",\"HeapIndex\":")), sum->heap);
	*to++ = '}';
	rows_write_json(rows, &event, view_between(json, to));
}

static bool belong_together(const struct tick_sum *a, const struct tick_sum *b)
{
	return a->pid == b->pid && a->allocation_kind == b->allocation_kind && a->heap == b->heap &&
	       a->bytes <= UINT64_MAX - b->bytes;
}

void ticks_add(struct tick_sums *sums, struct rows *rows, const struct event *tick)
{
	struct tick_sum sum;

	if (!parse_tick(&sum, tick, rows->pointer_size)) {
		rows_write(rows, tick);
		return;
	}

	size_t place =
		((sum.pid * 31 + sum.heap) * ALLOCATION_KINDS + sum.allocation_kind) % TICK_SLOTS;
	struct tick_sum *slot = &sums->slots[place];

	if (!slot->kind)
		sums->used[sums->used_count++] = (uint16_t)place;
	else if (belong_together(slot, &sum))
		sum.bytes += slot->bytes;
	else
		write_sum(rows, slot, tick->time_ns); /* early, which changes no total */
	*slot = sum;
}

void ticks_write(struct tick_sums *sums, struct rows *rows, int64_t time_ns)
{
	for (size_t i = 0; i < sums->used_count; i++) {
		struct tick_sum *slot = &sums->slots[sums->used[i]];

		write_sum(rows, slot, time_ns);
		slot->kind = NULL;
	}
	sums->used_count = 0;
}
