#include "cmd/nettrace-to-tsv/ticks.h"

#include "cmd/nettrace-to-tsv/values.h"

enum { ALLOCATION_KINDS = 4, SUM_JSON_ROOM = 256 };

/* Where the fields lie, up to the type's address and name. layouts.txt has the whole event. */
enum { AT_AMOUNT = 0, AT_KIND = 4, AT_AMOUNT_64 = 10, AT_TYPE = 18, OLD_SIZE = 8 };

static bool parse_tick(struct tick_sum *sum, const struct event *tick, unsigned pointer_size)
{
	const char *fields = tick->payload.at;
	bool is_old = tick->kind->version < 2;

	*sum = (struct tick_sum){ .kind = tick->kind, .pid = tick->pid };
	if (tick->payload.len < (is_old ? OLD_SIZE : AT_TYPE + pointer_size))
		return false;
	memcpy(&sum->allocation_kind, fields + AT_KIND, 4);
	if (is_old) {
		memcpy(&sum->bytes, fields + AT_AMOUNT, 4);
		return true;
	}
	memcpy(&sum->bytes, fields + AT_AMOUNT_64, 8);

	struct cursor from = { fields + AT_TYPE + pointer_size, fields + tick->payload.len, false };

	take_utf16_string(&from);
	sum->heap = take_u32(&from);
	return !from.failed;
}

static __attribute__((noinline)) void write_sum(struct rows *rows, const struct tick_sum *sum,
						int64_t time_ns)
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
