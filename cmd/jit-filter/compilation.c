#include "cmd/jit-filter/compilation.h"

#include <math.h>

/* Oldest first. They nest and overlap, and one that fails never ends, so the oldest give way. */
enum { MAX_UNDER_WAY = 1024 };
static struct compilation under_way[MAX_UNDER_WAY];
static size_t under_way_count;

static void forget(size_t place)
{
	under_way_count--;
	memmove(&under_way[place], &under_way[place + 1],
		(under_way_count - place) * sizeof *under_way);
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

void begin_compilation(struct events *in)
{
	struct compilation begun = compilation_of(in);

	begun.il_bytes = payload_uint(&in->payload, VIEW("MethodILSize"));
	begun.start_ms = event_time_ms(in);
	if (under_way_count == MAX_UNDER_WAY)
		forget(0);
	under_way[under_way_count++] = begun;
}

struct compilation end_compilation(struct events *in)
{
	struct compilation ended = compilation_of(in);

	for (size_t i = under_way_count; i-- > 0;) {
		struct compilation begun = under_way[i];

		if (begun.method_id == ended.method_id && begun.tid == ended.tid &&
		    begun.pid == ended.pid) {
			forget(i);
			return begun;
		}
	}
	return ended;
}
