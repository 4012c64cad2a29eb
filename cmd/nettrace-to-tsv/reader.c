#include "cmd/nettrace-to-tsv/reader.h"

#include <inttypes.h>

#include "common/base/number.h"

bool damaged_at_offset(struct trace *trace, uint64_t offset, const char *format, ...)
{
	char cause[256];

	FORMAT_ARGUMENTS(cause, format);
	if (!is_damaged(trace))
		buf_printf(&trace->damage, "byte %" PRIu64 ": %s", offset, cause);
	return false;
}

bool damaged_by_cut(struct trace *trace)
{
	const char *cause = trace->in->damage;

	return damaged_at_offset(trace, trace->in->delivered, "the trace is cut short: %s",
				 cause ? cause : "it has no end mark");
}

bool damaged_record(struct trace *trace, const char *at, const char *what)
{
	if (trace->block.is_cut)
		return damaged_by_cut(trace);
	return damaged_at(trace, at, "%s is malformed or runs past its block", what);
}

static __attribute__((noinline)) int64_t scale_exactly(const struct trace *trace, int64_t elapsed)
{
	int128 exact = (int128)elapsed * 1000000000 / trace->ticks_per_second;

	return (int64_t)MAX(MIN(exact, INT64_MAX), INT64_MIN);
}

int64_t reach_time(struct trace *trace, uint64_t ticks)
{
	int64_t elapsed = (int64_t)(ticks - trace->start_ticks);
	int64_t ns;

	if (!trace->ns_per_tick || __builtin_mul_overflow(elapsed, trace->ns_per_tick, &ns))
		ns = scale_exactly(trace, elapsed);
	trace->totals.end_ns = MAX(trace->totals.end_ns, ns);
	return ns;
}
