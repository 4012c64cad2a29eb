/* Other programs' names for their counters, as column names of ours. */
#pragma once

#include "common/base/buf.h"

/* Adds the name's words in lower case, joined by `_`: GCInfoBytes becomes gc_info_bytes. */
void column_name_add(struct buf *to, struct view name);
