/* Whose code a frame is, as its name, module and source tell. */
#pragma once

#include "common/base/intern.h"
#include "common/io/cli.h"
#include "common/io/pattern.h"
#include "common/profile/names.h"

enum code {
	CODE_CHECKED_OUT, /* the user's, for certain */
	CODE_USER,        /* since nothing says that it is another's */
	CODE_ELSEWHERE,   /* no checkout has it */
	CODE_LIBRARY,
	CODE_HARNESS, /* runs benchmarks, usually for a fixed time */
	CODE_GC,
	CODE_JIT,
	CODE_START_UP,
	CODE_TRAMPOLINE, /* only passes a call on, or starts a thread */
	CODE_UNNAMED,
};

struct owners {
	struct pattern *own; /* or NULL */
	ARRAY(char *) roots; /* of the checkouts, each with a slash at its end */
	struct intern paths; /* the last part, and the last two, of each path in them */
	ARRAY(struct pattern *) rules;
	struct buf text;
};

/* Frames whose names match `own` are the user's, whatever they look like. */
struct owners owners_start(struct cli_words checkouts, struct pattern *own);
void owners_free(struct owners *owners);

enum code code_of(struct owners *owners, struct frame_cells frame);

/* The path from the root of its checkout, if it is in one. */
struct view within_checkout(const struct owners *owners, struct view path);
