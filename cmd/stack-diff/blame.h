/* Leaves in each stack only the frames that may be a cause: the user's, if it has any. */
#pragma once

#include "cmd/stack-diff/owners.h"
#include "common/profile/profile.h"

#define NO_NAME UINT32_MAX

/* What a stack had before. */
struct trimmed {
	uint32_t beneath; /* the name of what its innermost frame called, or NO_NAME */
	bool has_name;    /* of more than a trampoline */
	bool is_users, is_in_harness;
	bool is_work; /* the user's, and not in a harness that it called */
};

struct blame {
	struct trimmed *stacks; /* at the profile's places; the caller frees them */
	bool has_harness;       /* under which most of the weight is, once the runs are joined */
};

/* The profile must have its origins. */
struct blame blame_users_code(struct profile *profile, struct owners *owners);

/* The frame at that place in `calls`. */
struct frame_cells frame_at(const struct profile *profile, size_t call);
