/* Leaves in each stack only the frames that may be a cause: the user's, if it has any. */
#pragma once

#include "cmd/stack-diff/owners.h"
#include "common/profile/profile.h"

#define NO_NAME UINT32_MAX

/* What a stack had before. */
struct trimmed {
	uint32_t beneath;   /* the name of what its innermost frame called, or NO_NAME */
	uint32_t benchmark; /* the name of the user's function that a harness called, or NO_NAME */
	bool has_name;      /* of more than a trampoline */
	bool is_users;
	bool is_gc;   /* and nothing else */
	bool is_work; /* the user's, and not in a harness that it called */
};

/* The profile must have its origins. The result has an entry for each stack; the caller frees it.
 */
struct trimmed *blame_users_code(struct profile *profile, struct owners *owners);

/* The frame at that place in `calls`. */
struct frame_cells frame_at(const struct profile *profile, size_t call);
