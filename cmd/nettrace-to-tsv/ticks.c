#include "cmd/nettrace-to-tsv/ticks.h"

#include "cmd/nettrace-to-tsv/values.h"

enum { ALLOCATION_KINDS = 4, SUM_JSON_ROOM = 256 };

/* Where the fields lie, up to the type's address and name. layouts.txt has the whole event. */
enum { AT_AMOUNT = 0, AT_KIND = 4, AT_AMOUNT_64 = 10, AT_TYPE = 18, OLD_SIZE = 8 };

static inline uint64_t field_at(const struct event *tick, size_t place, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, tick->payload.at + place, size);
	return value;
}

/* The process, heap and kind of allocation tell sums apart; the last two make one number. */
static bool parse_tick(const struct event *tick, unsigned pointer_size, uint64_t *bytes,
		       uint64_t *heap_and_kind)
{
	bool is_old = tick->kind->version < 2;

	if (tick->payload.len < (is_old ? OLD_SIZE : AT_TYPE + pointer_size))
		return false;
	*heap_and_kind = field_at(tick, AT_KIND, 4);
	*bytes = is_old ? field_at(tick, AT_AMOUNT, 4) : field_at(tick, AT_AMOUNT_64, 8);
	if (is_old)
		return true;

	struct cursor from = cursor_over(tick->payload);

	from.at += AT_TYPE + pointer_size;
	take_utf16_string(&from);
	*heap_and_kind |= take_uint(&from, 4) << 32;
	return !from.failed;
}

static __attribute__((noinline)) void write_sum(struct rows *rows, const struct tick_sum *sum,
						int64_t time_ns)
{
	struct event event = { time_ns, sum->pid, .tid = ABSENT, .cpu = ABSENT, .kind = sum->kind };
	char json[SUM_JSON_ROOM];
	char *to = json;

	to = format_uint(put_text(to, VIEW("{\"AllocationKind\":")), (uint32_t)sum->heap_and_kind);
	to = format_uint(put_text(to, VIEW(",\"AllocationAmount64\":")), sum->bytes);
	to = format_uint(put_text(to, VIEW(",\"HeapIndex\":")), sum->heap_and_kind >> 32);
	*to++ = '}';
	rows_write_json(rows, &event, view_between(json, to));
}

void ticks_add(struct tick_sums *sums, struct rows *rows, const struct event *tick)
{
	uint64_t bytes, heap_and_kind;

	if (!parse_tick(tick, rows->pointer_size, &bytes, &heap_and_kind)) {
		rows_write(rows, tick);
		return;
	}

	size_t place =
		((tick->pid * 31 + (heap_and_kind >> 32)) * ALLOCATION_KINDS + heap_and_kind) %
		TICK_SLOTS;
	struct tick_sum *slot = &sums->slots[place];

	if (!slot->kind)
		sums->used[sums->used_count++] = (uint16_t)place;
	else if (slot->pid == tick->pid && slot->heap_and_kind == heap_and_kind &&
		 slot->bytes <= UINT64_MAX - bytes)
		bytes += slot->bytes;
	else
		write_sum(rows, slot, tick->time_ns); /* early, which changes no total */
	*slot = (struct tick_sum){ tick->kind, tick->pid, bytes, heap_and_kind };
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
