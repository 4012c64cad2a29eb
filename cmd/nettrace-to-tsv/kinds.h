/* Metadata, which describes each kind of event. */
#pragma once

#include "cmd/nettrace-to-tsv/reader.h"

bool read_metadata(struct trace *trace, struct view row);
void read_metadata_rows(struct trace *trace, struct cursor from);
const struct event_kind *labelled_kind(struct trace *trace, const struct event_kind *kind,
				       const struct labels *labels, const char *at);
