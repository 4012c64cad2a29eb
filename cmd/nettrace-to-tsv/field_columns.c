/* The JSON here is our own: it is well formed, has no blanks, and has no quote inside a string. */
#include "cmd/nettrace-to-tsv/field_columns.h"

#include "common/base/text.h"
#include "common/io/cli.h"
#include "common/pipe/tsv_writer.h"
#include "common/stream/payload.h"

void field_columns_add(struct field_columns *columns, struct header *header, const char *option)
{
	struct view path = view_of(option), name;

	if (!view_split(&path, '=', &name) || !path.at)
		path = name;
	if (name.len == 0 || path.len == 0)
		cli_usage_error("--field: %s is not NAME or COLUMN=NAME", quoted(view_of(option)));
	if (intern_find(&header->names, name) != NOT_FOUND)
		cli_usage_error(
			"--field: there is already a column %s; choose another with COLUMN=%.*s",
			quoted(name), VIEW_ARGS(path));
	header_add(header, name);
	ARRAY_PUSH(columns->list, (struct field_column){ .path = path });
}

static const char *skip_string(const char *at)
{
	for (at++; *at != '"'; at++)
		;
	return at + 1;
}

/* Returns the comma or brace after a member's value. */
static const char *skip_value(const char *at)
{
	size_t depth = 0;

	while (depth > 0 || (*at != ',' && *at != '}')) {
		if (*at == '{' || *at == '[')
			depth++;
		else if (*at == '}' || *at == ']')
			depth--;
		at = *at == '"' ? skip_string(at) : at + 1;
	}
	return at;
}

/* Empty if the object has no such value. */
static struct view find_value(const char *object, struct view path)
{
	for (const char *at = object; *at != '}' && at[1] == '"';) {
		const char *colon = skip_string(at + 1);
		struct view key = view_between(at + 2, colon - 1);
		struct view rest = view_after(path, key.len);

		at = skip_value(colon + 1);
		if (!view_equal(view_first(path, key.len), key))
			continue;
		if (rest.len == 0)
			return view_between(colon + 1, at);
		if (colon[1] == '{' && view_take(&rest, "."))
			return find_value(colon + 1, rest);
	}
	return (struct view){ 0 };
}

/* A string loses its quotes and escapes; anything else stays JSON. */
static void add_cell(struct field_columns *columns, struct view value)
{
	if (!view_starts_with(value, "\"")) {
		buf_add(&columns->cells, value);
		return;
	}
	columns->text.len = 0;
	payload_unescape(&columns->text, (struct view){ value.at + 1, value.len - 2 });
	tsv_escape(&columns->cells, buf_view(&columns->text));
}

struct view field_columns_pick(struct field_columns *columns, struct view json)
{
	columns->cells.len = 0;
	FOR_EACH (column, columns->list) {
		struct view value = find_value(json.at, column->path);

		column->was_found |= value.len > 0;
		buf_add_char(&columns->cells, '\t');
		add_cell(columns, value);
	}
	return buf_view(&columns->cells);
}

void field_columns_warn(const struct field_columns *columns)
{
	FOR_EACH (column, columns->list)
		if (!column->was_found)
			warning("--field: no event has a field %s", quoted(column->path));
}
