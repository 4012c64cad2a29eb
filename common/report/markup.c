#include "common/report/markup.h"

#include <math.h>
#include <stdio.h>

#include "common/base/number.h"
#include "common/base/text.h"

const char units_script[] = {
#include "common/report/units.js.inc"
};

void markup_add(struct buf *to, struct view text)
{
	static const char *const entities[UINT8_MAX + 1] = {
		['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"
	};
	struct buf printable = { 0 };

	text_add_printable(&printable, text);
	FOR_EACH (byte, printable) {
		if (entities[(uint8_t)*byte])
			buf_add_str(to, entities[(uint8_t)*byte]);
		else
			buf_add_char(to, *byte);
	}
	buf_free(&printable);
}

const char *escaped(struct view text, size_t size)
{
	static char slots[4][sizeof "&quot;" * MAX_TEXT_BYTES];
	static unsigned turn;
	char *slot = slots[turn++ % LENGTH_OF(slots)];
	struct buf excerpt = { 0 }, markup = { 0 };

	add_excerpt(&excerpt, text, MIN(size, MAX_TEXT_BYTES));
	markup_add(&markup, buf_view(&excerpt));
	snprintf(slot, sizeof slots[0], "%s", buf_str(&markup));
	buf_free(&excerpt);
	buf_free(&markup);
	return slot;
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
