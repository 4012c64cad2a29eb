/* Which events are samples, and what each one stands for. */
#pragma once

#include "common/dotnet/ticks.h"

/* False for other events. For a sample, sets its period and adds its detail, if it has one. */
bool weigh_sample(struct events *in, struct ticks *ticks, uint64_t *period, struct buf *detail);
