/* An event's payload as one JSON object. */
#pragma once

#include "cmd/nettrace-to-tsv/layout.h"
#include "common/base/buf.h"

/*
 * Adds the layout's fields. A payload that has no layout, or does not fit it, gives {"hex":"..."}.
 */
void decode_payload(struct buf *json, const struct layout *layout, struct view payload);
