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
ALWAYS_INLINE bool parse_tick(const struct event *tick, unsigned pointer_size,
			      struct tick_sum *amount)
{
	bool is_old = tick->kind->version < 2;

	if (tick->payload.len < (is_old ? OLD_SIZE : AT_TYPE + pointer_size))
		return false;
	*amount = (struct tick_sum){
		.kind = tick->kind,
		.pid = tick->pid,
		.bytes = is_old ? field_at(tick, AT_AMOUNT, 4) : field_at(tick, AT_AMOUNT_64, 8),
		.heap_and_kind = field_at(tick, AT_KIND, 4),
	};
	if (is_old)
		return true;

	struct cursor from = cursor_over(tick->payload);

	from.at += AT_TYPE + pointer_size;
	take_utf16_string(&from);
	amount->heap_and_kind |= take_uint(&from, 4) << 32;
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

/* Adds to a sum, if the amount is of its sort and fits. */
static inline bool absorb(struct tick_sum *sum, const struct tick_sum *amount)
{
	if (!sum->kind || sum->pid != amount->pid || sum->heap_and_kind != amount->heap_and_kind ||
	    sum->bytes > UINT64_MAX - amount->bytes)
		return false;
	sum->kind = amount->kind;
	sum->bytes += amount->bytes;
	return true;
}

static inline void add_amount(struct tick_sums *sums, struct rows *rows,
			      const struct tick_sum *amount, int64_t time_ns)
{
	uint64_t key = amount->heap_and_kind;

	if (absorb(&sums->slots[sums->last_slot], amount))
		return;
	sums->last_slot = ((amount->pid * 31 + (key >> 32)) * ALLOCATION_KINDS + key) % TICK_SLOTS;

	struct tick_sum *slot = &sums->slots[sums->last_slot];

	if (absorb(slot, amount))
		return;
	if (slot->kind)
		write_sum(rows, slot, time_ns); /* early, which changes no total */
	else
		sums->used[sums->used_count++] = (uint16_t)sums->last_slot;
	*slot = *amount;
}

void ticks_add(struct tick_sums *sums, struct rows *rows, const struct event *tick)
{
	struct tick_sum amount;

	if (parse_tick(tick, rows->pointer_size, &amount))
		add_amount(sums, rows, &amount, tick->time_ns);
	else
		rows_write(rows, tick);
}

static inline bool lane_takes(const struct lane *lane, int64_t time_ns)
{
	size_t waiting = lane->added - lane->taken;

	return lane->ticks && (waiting == 0 || (waiting < LANE_TICKS && lane->last_ns <= time_ns));
}

static __attribute__((noinline)) bool change_lane(struct tick_sums *sums, int64_t time_ns)
{
	size_t i = 0;

	while (i < sums->lane_count && !lane_takes(&sums->lanes[i], time_ns))
		i++;
	if (i == TICK_LANES)
		return false;
	if (i == sums->lane_count)
		sums->lanes[sums->lane_count++].ticks =
			allocate(LANE_TICKS, sizeof(struct waiting_tick));
	sums->last_lane = i;
	return true;
}

bool ticks_hold(struct tick_sums *sums, const struct rows *rows, const struct event *tick)
{
	if (!lane_takes(&sums->lanes[sums->last_lane], tick->time_ns) &&
	    !change_lane(sums, tick->time_ns))
		return false;

	struct lane *lane = &sums->lanes[sums->last_lane];
	struct waiting_tick *held = &lane->ticks[lane->added % LANE_TICKS];

	if (!parse_tick(tick, rows->pointer_size, &held->amount))
		return false;
	held->time_ns = lane->last_ns = tick->time_ns;
	held->number = tick->number;
	lane->added++;
	return true;
}

/* As in the sorter, the file's order settles a tie. */
static bool comes_before(const struct waiting_tick *tick, const struct event *event)
{
	return tick->time_ns < event->time_ns ||
	       (tick->time_ns == event->time_ns && tick->number < event->number);
}

void ticks_write(struct tick_sums *sums, struct rows *rows, const struct event *next)
{
	for (struct lane *lane = sums->lanes; lane < sums->lanes + sums->lane_count; lane++) {
		for (; lane->taken < lane->added; lane->taken++) {
			const struct waiting_tick *tick = &lane->ticks[lane->taken % LANE_TICKS];

			if (!comes_before(tick, next))
				break;
			add_amount(sums, rows, &tick->amount, next->time_ns);
		}
	}
	for (size_t i = 0; i < sums->used_count; i++) {
		struct tick_sum *slot = &sums->slots[sums->used[i]];

		write_sum(rows, slot, next->time_ns);
		slot->kind = NULL;
	}
	sums->used_count = 0;
}

void ticks_finish(struct tick_sums *sums, struct rows *rows, int64_t time_ns)
{
	for (size_t i = 0; i < sums->lane_count; i++)
		time_ns = MAX(time_ns, sums->lanes[i].last_ns);
	ticks_write(sums, rows, &(struct event){ time_ns, .number = UINT64_MAX });
}
