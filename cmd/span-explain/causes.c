#include "cmd/span-explain/causes.h"

#include <math.h>

const char *part_name(size_t part)
{
	static const char *const names[] = {
		"running",  "queue", "call",     "sql",         "lock",
		"blocked",  "await", "gc_pause", "other",       "runtime",
		"assembly", "type",  "jit",      "constructor", "exception",
	};

	return names[part];
}

void causes_add(cause_map *causes, size_t route, struct label label, struct amount amount)
{
	size_t key[] = { route, label.part, label.where, label.what };
	struct cause *cause =
		MAP_ADD(*causes, KEY_OF(key), (struct cause){ .route = route, .label = label });

	cause->sum.ms += amount.ms;
	cause->sum.count += amount.count;
	cause->sum.longest_ms = fmax(cause->sum.longest_ms, amount.longest_ms);
	cause->sum.stuck_ms = fmax(cause->sum.stuck_ms, amount.stuck_ms);
	cause->most_ms = fmax(cause->most_ms, amount.ms);
	cause->most_count = MAX(cause->most_count, amount.count);
	cause->requests++;
	cause->slow += amount.ms >= SLOW_MS;
	cause->stuck += amount.stuck_ms >= STUCK_MS;
}

const struct cause *causes_find_route(const cause_map *causes, size_t route)
{
	size_t key[] = { route, PART_WHOLE, 0, 0 };

	return MAP_FIND(*causes, KEY_OF(key));
}
