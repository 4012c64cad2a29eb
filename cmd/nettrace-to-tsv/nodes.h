/* For --only heap: the thousands of objects in a GCBulkNode event become a sum for each type. */
#pragma once

#include "cmd/nettrace-to-tsv/event.h"

/*
 * Adds {"Index":0,"Values":[{"Size":48,"TypeID":7,"Objects":2},...]}, in which a type may come more
 * than once. A payload that does not fit is added as decode_payload has it.
 */
void sum_nodes(struct buf *json, const struct event *event, unsigned pointer_size);
