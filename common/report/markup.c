#include "common/report/markup.h"

#include <math.h>

#include "common/base/number.h"
#include "common/base/text.h"

const char units_script[] = {
#include "common/report/units.js.inc"
};

static const char *entity_of(char byte)
{
	switch (byte) {
	case '&':
		return "&amp;";
	case '<':
		return "&lt;";
	case '>':
		return "&gt;";
	case '"':
		return "&quot;";
	default:
		return NULL;
	}
}

static void add_escaped(struct buf *to, struct view printable)
{
	for (size_t i = 0; i < printable.len; i++) {
		const char *entity = entity_of(printable.at[i]);

		if (entity)
			buf_add_str(to, entity);
		else
			buf_add_char(to, printable.at[i]);
	}
}

void markup_add(struct buf *to, struct view text)
{
	struct buf printable = { 0 };

	text_add_printable(&printable, text);
	add_escaped(to, buf_view(&printable));
	buf_free(&printable);
}

void markup_add_excerpt(struct buf *to, struct view text, size_t size)
{
	struct buf excerpt = { 0 };

	add_excerpt(&excerpt, text, size);
	add_escaped(to, buf_view(&excerpt));
	buf_free(&excerpt);
}

void markup_add_json_text(struct buf *to, struct view text, size_t size)
{
	struct buf excerpt = { 0 };

	add_excerpt(&excerpt, text, size);
	json_add_string(to, buf_view(&excerpt), "<>&");
	buf_free(&excerpt);
}

void markup_add_json_number(struct buf *to, double value)
{
	if (isfinite(value))
		buf_add_real(to, value, REAL_DIGITS);
	else
		buf_add_str(to, "null");
}

void add_excerpt(struct buf *to, struct view text, size_t size)
{
	size_t start = to->len;

	text_add_printable(to, utf8_first(text, size));
	for (size_t i = start; i < to->len; i++)
		if (to->at[i] == '\n' || to->at[i] == '\r' || to->at[i] == '\t')
			to->at[i] = ' ';
	if (text.len > size)
		buf_add_str(to, "…");
}
