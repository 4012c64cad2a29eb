/* The commits between two, as a line in which each is a parent of the next. */
#pragma once

#include "common/base/alloc.h"

/* Full hashes, which are never freed. */
typedef ARRAY(const char *) commit_list;

/* From `good` to `bad`, which descends from it. It keeps to first parents where it can. */
commit_list line_between(const char *good, const char *bad);

commit_list parents_of(const char *commit);
