#include "common/dotnet/spelling.h"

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

/* The place of the bracket that the text's last byte closes, or 0. */
static size_t opening_of(struct view text, char open)
{
	size_t depth = 0;

	for (size_t i = text.len; i-- > 0;) {
		depth += text.at[i] == text.at[text.len - 1];
		if (text.at[i] == open && --depth == 0)
			return i;
	}
	return 0;
}

void add_source_name(struct buf *to, struct view function)
{
	const char *method = view_find(function, ".MoveNext");
	struct view type = view_between(function.at, method ? method : function.at);

	if (view_ends_with(type, "]"))
		type.len = opening_of(type, '[');
	while (type.len > 0 && strchr("0123456789_`", type.at[type.len - 1]))
		type.len--;

	size_t open =
		view_ends_with(type, ">d") ? opening_of(view_first(type, type.len - 1), '<') : 0;

	if (open == 0 || type.at[open - 1] != '+')
		buf_add(to, function);
	else
		buf_printf(to, "%.*s.%.*s", (int)open - 1, type.at, (int)(type.len - open - 3),
			   type.at + open + 1);
}

struct view top_folder_of(struct view path)
{
	for (size_t i = 1; i < path.len; i++)
		if (path.at[i] == '/' || path.at[i] == '\\')
			return view_first(path, i);
	return view_first(path, 0);
}

bool starts_with_any(struct view name, const char *prefixes)
{
	FOR_FIELDS (prefix, view_of(prefixes), ' ')
		if (view_equal(view_first(name, prefix.len), prefix))
			return true;
	return false;
}

bool contains_any(struct view text, const char *words)
{
	FOR_FIELDS (word, view_of(words), ' ')
		if (text.len > 0 && memmem(text.at, text.len, word.at, word.len))
			return true;
	return false;
}

#define LIBRARIES                                                                                 \
	"System. Microsoft. Interop Internal. dynamicClass ILStubClass DomainNeutralILStubClass " \
	"<PrivateImplementationDetails> Azure. Amazon. Google. Grpc. Newtonsoft. Dapper. Polly. " \
	"Serilog. NLog. StackExchange. OpenTelemetry. MediatR. AutoMapper. " DATABASES

bool is_library_name(struct view method)
{
	return starts_with_any(method, LIBRARIES);
}
