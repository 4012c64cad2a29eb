#include "cmd/tsv-each/environment.h"

#include <ctype.h>
#include <unistd.h>

#define LOWER_CASE_WORD "abcdefghijklmnopqrstuvwxyz0123456789_"
#define ANY_WORD LOWER_CASE_WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { MAX_VARIABLE = 128 << 10 }; /* the kernel's MAX_ARG_STRLEN, terminator included */

/*
 * Any word counts as a mention, with or without a dollar: $((n + 1)) and awk's ENVIRON["n"] have
 * none. Upper case is left out so that a table cannot set PATH, IFS or LD_PRELOAD.
 */
static void find_mentions(struct environment *environment, const char *script,
			  const struct header *header)
{
	while (*script) {
		struct view word = { script, strspn(script, ANY_WORD) };
		bool is_name = word.len > 0 && word.len == strspn(script, LOWER_CASE_WORD) &&
			       !isdigit((unsigned char)*script);
		size_t column = is_name ? header_find(header, word) : NOT_FOUND;

		if (column != NOT_FOUND &&
		    intern_add(&environment->names, word) == environment->columns.len)
			ARRAY_PUSH(environment->columns, column);
		script += MAX(word.len, 1);
	}
}

struct environment environment_for(const char *script, const struct header *header)
{
	struct environment environment = { 0 };

	find_mentions(&environment, script, header);
	for (char **variable = environ; *variable; variable++) {
		struct view name = { *variable, strcspn(*variable, "=") };

		if (intern_find(&environment.names, name) == NOT_FOUND)
			ARRAY_PUSH(environment.variables, *variable);
	}
	environment.inherited = environment.variables.len;
	return environment;
}

bool environment_set_row(struct environment *environment, const struct tsv_reader *in,
			 struct buf *trouble)
{
	arena_free(&environment->row);
	environment->variables.len = environment->inherited;
	for (size_t i = 0; i < environment->columns.len; i++) {
		struct view name = intern_key(&environment->names, i);
		struct view cell = tsv_cell(in, environment->columns.at[i]);
		size_t size = name.len + cell.len + sizeof "=";

		if (size > MAX_VARIABLE || memchr(cell.at, '\0', cell.len)) {
			buf_printf(trouble, "the cell %s cannot be an environment variable: it %s",
				   name.at,
				   size > MAX_VARIABLE ? "is above 128 KiB" : "holds a NUL");
			return false;
		}
		char *variable = arena_allocate(&environment->row, size);

		memcpy(stpcpy(stpcpy(variable, name.at), "="), cell.at, cell.len);
		ARRAY_PUSH(environment->variables, variable);
	}
	ARRAY_PUSH(environment->variables, NULL);
	return true;
}

void environment_free(struct environment *environment)
{
	intern_free(&environment->names);
	free(environment->columns.at);
	free(environment->variables.at);
	arena_free(&environment->row);
}
