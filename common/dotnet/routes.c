#include "common/dotnet/routes.h"

#include <ctype.h>

enum { LONGEST_NAME = 32, LONGEST_STATEMENT = 500 };

/* Such as "api" and "v2", which come before the name that tells routes apart. */
static bool is_prefix(struct view segment)
{
	return view_is_one_of(segment, "api rest") ||
	       (segment.len == 2 && segment.at[0] == 'v' && isdigit((unsigned char)segment.at[1]));
}

/* Words in lower case, or with capitals as in "OrderItems"; a key or a token looks otherwise. */
static bool is_name(struct view segment)
{
	if (segment.len > 1 && isalpha((unsigned char)segment.at[segment.len - 2]) &&
	    isdigit((unsigned char)segment.at[segment.len - 1]))
		segment.len--; /* as in "oauth2" */
	for (size_t i = 0; i < segment.len; i++) {
		unsigned char byte = (unsigned char)segment.at[i];
		bool starts_word = isupper(byte) && i + 1 < segment.len &&
				   islower((unsigned char)segment.at[i + 1]);

		if (!islower(byte) && !starts_word && byte != '-' && byte != '_' && byte != '.')
			return false;
	}
	return segment.len <= LONGEST_NAME;
}

/* The parameter whose value is in the path's next segment or, for a catch-all, is all of it. */
static struct view take_parameter(struct view *path, struct view segment, struct view values)
{
	struct view pair, name;

	while (view_split(&values, ']', &pair)) {
		view_take(&pair, ",");
		if (!view_take(&pair, "[") || !view_split(&pair, ',', &name) ||
		    !view_take(&pair, " ") || pair.len == 0 ||
		    view_is_one_of(name, "controller action area page"))
			continue;
		if (path->at && view_equal(pair, view_between(segment.at, path->at + path->len))) {
			*path = (struct view){ 0 };
			return name;
		}
		for (struct view piece; view_split(&pair, '/', &piece);)
			if (view_equal(piece, segment) ||
			    (piece.len > 2 && memmem(segment.at, segment.len, piece.at, piece.len)))
				return name;
	}
	return VIEW("");
}

void add_route(struct buf *to, struct view path, const struct view *values)
{
	struct view rest = { 0 }, segment;
	bool has_name = false;

	view_split(&path, '?', &rest);
	view_take(&rest, "/");
	while (view_split(&rest, '/', &segment)) {
		struct view name = values ? take_parameter(&rest, segment, *values) : VIEW("");
		bool is_safe = segment.len == 0 || is_prefix(segment) ||
			       (is_name(segment) && (values || !has_name));

		if (name.len > 0 || !is_safe)
			buf_printf(to, "/{%.*s}", VIEW_ARGS(name.len > 0 ? name : VIEW("id")));
		else
			buf_printf(to, "/%.*s", VIEW_ARGS(segment));
		has_name |= !is_prefix(segment);
	}
}

static bool is_in_name(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

/* What follows the next `end`. Dialects disagree on a backslash before a quote, so nothing does. */
static struct view after(struct view text, struct view end)
{
	const char *found = memmem(text.at, text.len, end.at, end.len);

	if (!found || (end.at[0] == '\'' && found > text.at && found[-1] == '\\'))
		return VIEW("");
	return view_between(found + end.len, text.at + text.len);
}

/* Removes a string, a number, or PostgreSQL's $tag$text$tag$. */
static bool take_literal(struct view *sql)
{
	struct view start = *sql;
	size_t len = 1;

	while (view_take(sql, "'"))
		*sql = after(*sql, VIEW("'"));
	if (sql->len < start.len)
		return true;
	while (len < sql->len && (is_in_name(sql->at[len]) || sql->at[len] == '.'))
		len++;
	if (isdigit((unsigned char)sql->at[0]))
		*sql = view_after(*sql, len);
	else if (sql->at[0] == '$' && len < sql->len && sql->at[len] == '$')
		*sql = after(view_after(*sql, len + 1), view_first(*sql, len + 1));
	return sql->len < start.len;
}

void add_statement(struct buf *to, struct view sql)
{
	size_t start = to->len;
	char last = ' ';

	while (sql.len > 0 && to->len - start < LONGEST_STATEMENT) {
		char byte = ' ';

		if (view_take(&sql, "--")) {
			sql = after(sql, VIEW("\n"));
		} else if (view_take(&sql, "/*")) {
			sql = after(sql, VIEW("*/"));
		} else if ((!is_in_name(last) || sql.at[0] == '\'') && take_literal(&sql)) {
			byte = '?';
		} else if (view_starts_with(sql, "= \"") || view_starts_with(sql, "=\"")) {
			/* MySQL and SQLite take double quotes for a string. A column has its table.
			 */
			struct view rest = after(after(sql, VIEW("\"")), VIEW("\""));

			byte = view_starts_with(rest, ".") ? '=' : '?';
			buf_add_str(to, byte == '?' ? "= " : "");
			sql = byte == '?' ? rest : view_after(sql, 1);
		} else {
			byte = isspace((unsigned char)sql.at[0]) ? ' ' : sql.at[0];
			sql = view_after(sql, 1);
		}
		if (byte != ' ' || (last != ' ' && sql.len > 0))
			buf_add_char(to, byte);
		last = byte;
	}
}
