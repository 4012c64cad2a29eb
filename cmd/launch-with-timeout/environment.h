/* The environment that a job gets. It starts zeroed and owns its strings. */
#pragma once

#include "common/base/intern.h"

struct environment {
	struct intern names;
	ARRAY(char *) entries; /* NAME=VALUE, by the name's number */
	struct arena arena;
};

/* Each replaces any earlier value. */
void environment_put(struct environment *env, struct view entry);
void environment_set(struct environment *env, const char *name, const char *value);

/* Sets the variable only if it has no value yet. */
void environment_suggest(struct environment *env, const char *name, const char *value);

/* The value, or "". */
const char *environment_get(const struct environment *env, const char *name);

/* As execve wants it; good until the environment changes. */
char **environment_list(struct environment *env);

void environment_free(struct environment *env);
