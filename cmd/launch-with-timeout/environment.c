#include "cmd/launch-with-timeout/environment.h"

#include "common/base/buf.h"

void environment_put(struct environment *env, struct view entry)
{
	struct view rest = entry, name;
	char *copy = (char *)arena_copy(&env->arena, entry).at;
	size_t number;

	view_split(&rest, '=', &name);
	number = intern_add(&env->names, name);
	if (number == env->entries.len)
		ARRAY_PUSH(env->entries, copy);
	else
		env->entries.at[number] = copy;
}

void environment_set(struct environment *env, const char *name, const char *value)
{
	struct buf entry = { 0 };

	buf_printf(&entry, "%s=%s", name, value);
	environment_put(env, buf_view(&entry));
	buf_free(&entry);
}

void environment_suggest(struct environment *env, const char *name, const char *value)
{
	if (intern_find(&env->names, view_of(name)) == NOT_FOUND)
		environment_set(env, name, value);
}

const char *environment_get(const struct environment *env, const char *name)
{
	size_t number = intern_find(&env->names, view_of(name));

	return number == NOT_FOUND
		       ? ""
		       : view_after(view_of(env->entries.at[number]), strlen(name) + 1).at;
}

char **environment_list(struct environment *env)
{
	ARRAY_RESERVE(env->entries, env->entries.len + 1);
	env->entries.at[env->entries.len] = NULL;
	return env->entries.at;
}

void environment_free(struct environment *env)
{
	intern_free(&env->names);
	free(env->entries.at);
	arena_free(&env->arena);
}
