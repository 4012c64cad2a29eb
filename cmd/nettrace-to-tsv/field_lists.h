/* The three encodings of the fields in an event's metadata. */
#pragma once

#include "cmd/nettrace-to-tsv/reader.h"

/* Fields that cannot be understood give a layout without an object. */
void read_fields_before_v6(struct trace *trace, struct cursor from, struct event_kind *kind);
struct layout take_fields_v6(struct trace *trace, struct cursor *from, struct view provider);
