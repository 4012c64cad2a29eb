#include "cmd/nettrace-to-tsv/nodes.h"

#include "cmd/nettrace-to-tsv/cursor.h"
#include "cmd/nettrace-to-tsv/decode.h"

enum { SLOT_BITS = 8 };

struct sum {
	uint64_t type_id, bytes, objects;
};

static void add_sum(struct buf *json, const struct sum *sum)
{
	if (sum->objects == 0)
		return;
	buf_add_str(json, json->at[json->len - 1] == '[' ? "{\"Size\":" : ",{\"Size\":");
	buf_add_uint(json, sum->bytes);
	buf_add_str(json, ",\"TypeID\":");
	buf_add_uint(json, sum->type_id);
	buf_add_str(json, ",\"Objects\":");
	buf_add_uint(json, sum->objects);
	buf_add_char(json, '}');
}

/* The fields are those of GCBulkNode in layouts.txt. */
void sum_nodes(struct buf *json, const struct event *event, unsigned pointer_size)
{
	struct cursor from = cursor_over(event->payload);
	uint64_t index = take_u32(&from), count = take_u32(&from);
	struct sum sums[1 << SLOT_BITS] = { 0 };

	take_bytes(&from, sizeof(uint16_t)); /* ClrInstanceID */
	if (from.failed || cursor_left(&from) != count * (pointer_size + 3 * sizeof(uint64_t))) {
		decode_payload(json, &event->kind->layout, event->payload);
		return;
	}
	buf_add_str(json, "{\"Index\":");
	buf_add_uint(json, index);
	buf_add_str(json, ",\"Values\":[");
	while (count-- > 0) {
		take_bytes(&from, pointer_size); /* Address */

		uint64_t bytes = take_uint(&from, 8), type_id = take_uint(&from, 8);
		struct sum *sum = &sums[type_id * 0x9E3779B97F4A7C15 >> (64 - SLOT_BITS)];

		take_bytes(&from, sizeof(uint64_t)); /* EdgeCount */
		if (sum->type_id != type_id) {
			add_sum(json, sum);
			*sum = (struct sum){ .type_id = type_id };
		}
		sum->bytes += bytes;
		sum->objects++;
	}
	for (size_t i = 0; i < LENGTH_OF(sums); i++)
		add_sum(json, &sums[i]);
	buf_add_str(json, "]}");
}
