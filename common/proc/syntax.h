/* Finding the pipelines and programs in a script for sh. */
#pragma once

#include "common/base/buf.h"

#define NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

enum part_kind {
	PART_PROGRAM, /* a command that is neither built in nor a function, with its arguments */
	PART_STAGE,   /* of a pipeline, before a bar */
	PART_LAST_STAGE,
	PART_PIPELINE,
	PART_STEPS, /* such as `cd app && make`, outside any other command, where none is a test */
	PART_KIND_COUNT,
};

struct part {
	enum part_kind kind;
	struct view text;
};

/* It ends with free(parts.at). */
struct syntax {
	/*
	 * Each comes after those inside it. Conditions and background jobs are left out, and so are
	 * the programs whose status && or || asks for, or a function returns.
	 */
	ARRAY(struct part) parts;
	const char *last_program; /* its name, if the shell has nothing to do after it; or NULL */
	bool has_exit;
	bool is_malformed; /* then there are no parts */
};

struct syntax syntax_of(const char *script);
