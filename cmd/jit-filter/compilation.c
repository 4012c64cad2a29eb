#include "cmd/jit-filter/compilation.h"

#include <math.h>

static void forget(struct under_way *under_way, size_t place)
{
	struct compilation *gap = &under_way->at[place];

	memmove(gap, gap + 1, (--under_way->len - place) * sizeof *gap);
}

static struct compilation compilation_of(struct events *in)
{
	return (struct compilation){
		.pid = event_pid(in),
		.tid = event_tid(in),
		.method_id = payload_uint(&in->payload, VIEW("MethodID")),
		.start_ms = NAN,
	};
}

void begin_compilation(struct under_way *under_way, struct events *in)
{
	struct compilation begun = compilation_of(in);

	begun.il_bytes = payload_uint(&in->payload, VIEW("MethodILSize"));
	begun.start_ms = event_time_ms(in);
	if (under_way->len == MAX_UNDER_WAY)
		forget(under_way, 0);
	under_way->at[under_way->len++] = begun;
}

struct compilation end_compilation(struct under_way *under_way, struct events *in)
{
	struct compilation ended = compilation_of(in);

	for (size_t i = under_way->len; i-- > 0;) {
		struct compilation begun = under_way->at[i];

		if (begun.method_id == ended.method_id && begun.tid == ended.tid &&
		    begun.pid == ended.pid) {
			forget(under_way, i);
			return begun;
		}
	}
	return ended;
}
