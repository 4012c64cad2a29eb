/* Finding a function in the sources of a checkout, in any language, by how its definition looks. */
#pragma once

#include "cmd/job-explain/study.h"

enum change { CHANGE_UNKNOWN, UNCHANGED, CHANGED };

/*
 * Adds the function's FILE:LINE in the candidate's checkout, or nothing, and says whether the
 * base's text of it differs. `hint` is the FILE[:LINE] that the profile gave, or empty.
 */
enum change source_find(struct buf *source, char *const checkouts[SIDES], struct view function,
			struct view hint);
