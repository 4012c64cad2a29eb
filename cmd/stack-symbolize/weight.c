#include "cmd/stack-symbolize/weight.h"

#include <math.h>

#include "common/dotnet/names.h"

enum { MEAN_BYTES_BETWEEN_SAMPLES = 100 << 10 };

/* The runtime picks bytes at random, so an object counts as its size over its chance of a pick. */
static uint64_t bytes_behind_sample(uint64_t size)
{
	double chance = -expm1(-(double)size / MEAN_BYTES_BETWEEN_SAMPLES);

	return size > 0 && chance < 1 ? (uint64_t)llround((double)size / chance) : size;
}

static bool weigh_runtime_event(struct events *in, uint64_t *period, struct buf *detail)
{
	struct payload *payload = &in->payload;

	switch (in->id) {
	case GC_ALLOCATION_TICK:
		*period = payload_uint(payload, VIEW("AllocationAmount64"));
		payload_add_text(detail, payload, VIEW("TypeName"));
		return true;
	case ALLOCATION_SAMPLED:
		payload_add_text(detail, payload, VIEW("TypeName"));
		*period = bytes_behind_sample(payload_uint(payload, VIEW("ObjectSize")));
		return true;
	case EXCEPTION_THROWN:
		payload_add_text(detail, payload, VIEW("ExceptionType"));
		return true;
	default:
		return in->id == CONTENTION_START;
	}
}

bool weigh_sample(struct events *in, struct ticks *ticks, uint64_t *period, struct buf *detail)
{
	*period = 1;
	switch (in->provider) {
	case PROVIDER_RUNTIME:
		return weigh_runtime_event(in, period, detail);
	case PROVIDER_SAMPLER:
		if (in->id != THREAD_SAMPLE)
			return false;
		buf_add_str(detail, thread_state_name(in));
		*period = (uint64_t)llround(sample_weight_ms(ticks, in) * 1e6);
		return true;
	case PROVIDER_UNIVERSAL_EVENTS:
		payload_find_uint(&in->payload, VIEW("Value"), period);
		return true;
	default:
		return false;
	}
}
