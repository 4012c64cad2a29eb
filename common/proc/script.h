/*
 * How every script of a user's is run: by sh, so that it fails when any part of it fails. See
 * SCRIPTS in launch-with-timeout(1).
 */
#pragma once

#include "common/base/buf.h"

/* Zeroed for the usual ones. */
struct script_rules {
	const bool *allowed; /* by exit status: those that are no failure of a program; or NULL */
	bool prefers_bash;
	bool hides_pwd; /* the shell does not export PWD */
};

/* What to run, ending in NULL. It is one block, for free(3). */
char **script_argv(const char *script, struct script_rules rules);
