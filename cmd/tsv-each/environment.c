#include "cmd/tsv-each/environment.h"

#include <ctype.h>

#define LOWER_CASE_WORD "abcdefghijklmnopqrstuvwxyz0123456789_"
#define ANY_WORD LOWER_CASE_WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { MAX_VARIABLE = 128 << 10 }; /* the kernel's MAX_ARG_STRLEN, terminator included */

/*
 * Any word counts as a mention, with or without a dollar: $((n + 1)) and awk's ENVIRON["n"] have
 * none. Upper case is left out so that a table cannot set PATH, IFS or LD_PRELOAD.
 */
variable_map environment_for(const char *script, const struct header *header)
{
	variable_map environment = { 0 };

	while (*script) {
		struct view word = { script, strspn(script, ANY_WORD) };
		bool is_name = word.len > 0 && word.len == strspn(script, LOWER_CASE_WORD) &&
			       !isdigit((unsigned char)*script);
		size_t column = is_name ? header_find(header, word) : NOT_FOUND;

		if (column != NOT_FOUND)
			MAP_ADD(environment, word, (struct variable){ .column = column });
		script += MAX(word.len, 1);
	}
	return environment;
}

/* setenv would keep every value that it was ever given. */
bool environment_set_row(variable_map *environment, const struct view *row, struct buf *trouble)
{
	FOR_EACH (variable, *environment) {
		struct view name = MAP_KEY(*environment, variable), cell = row[variable->column];
		size_t size = name.len + cell.len + sizeof "=";

		if (size > MAX_VARIABLE || memchr(cell.at, '\0', cell.len)) {
			buf_printf(trouble, "the cell %s cannot be an environment variable: it %s",
				   name.at,
				   size > MAX_VARIABLE ? "is above 128 KiB" : "holds a NUL");
			return false;
		}
		unsetenv(name.at);
		buf_format(&variable->entry, "%s=%.*s", name.at, VIEW_ARGS(cell));
		if (putenv(buf_str(&variable->entry)) != 0)
			die_errno("cannot set %s", name.at);
	}
	return true;
}
