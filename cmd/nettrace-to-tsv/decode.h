/* An event's payload as one JSON object. */
#pragma once

#include "cmd/nettrace-to-tsv/layout.h"
#include "common/base/buf.h"

/* Readable bytes that must follow a payload, so that any integer in it takes one load. */
enum { PAYLOAD_PADDING = 8 };

/*
 * Adds the layout's fields. A payload that has no layout, or does not fit it, gives {"hex":"..."}.
 */
void decode_payload(struct buf *json, const struct layout *layout, struct view payload);
