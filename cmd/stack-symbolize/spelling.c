#include "cmd/stack-symbolize/spelling.h"

/* Removes the text up to the first `mark`, and the mark. */
static bool take_until(struct view *rest, const char *mark, struct view *before)
{
	const char *found = view_find(*rest, mark);

	if (!found)
		return false;
	*before = view_between(rest->at, found);
	*rest = view_after(*rest, before->len + strlen(mark));
	return true;
}

/* The return type may name assemblies too, but with no blank after the bracket. */
static bool take_assembly(struct view *rest, struct view *assembly)
{
	struct view skipped;

	while (take_until(rest, " [", &skipped) && take_until(rest, "]", assembly))
		if (view_take(rest, " "))
			return true;
	return false;
}

bool split_managed_name(struct view symbol, struct managed_name *name)
{
	if (!view_ends_with(symbol, "]") || !take_assembly(&symbol, &name->assembly) ||
	    !take_until(&symbol, "::", &name->type))
		return false;
	name->parameters = parameters_of(symbol);
	name->method = view_between(symbol.at, name->parameters.at);
	return name->parameters.len > 0;
}

/* The last balanced parentheses, since a return type such as a function pointer has its own. */
struct view parameters_of(struct view signature)
{
	const char *close = memrchr(signature.at, ')', signature.len);
	size_t depth = 0;

	for (size_t i = close ? (size_t)(close - signature.at) + 1 : 0; i-- > 0;) {
		if (signature.at[i] == ')')
			depth++;
		else if (signature.at[i] == '(' && --depth == 0)
			return view_between(signature.at + i, close + 1);
	}
	return view_first(signature, 0);
}

struct view program_of(struct view command_line)
{
	char end = view_take(&command_line, "\"") ? '"' : ' ';
	struct view path = { 0 };

	view_split(&command_line, end, &path);
	for (size_t i = path.len; i-- > 0;)
		if (path.at[i] == '/' || path.at[i] == '\\')
			return view_after(path, i + 1);
	return path;
}
