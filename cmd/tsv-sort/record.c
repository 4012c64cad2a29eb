#include "cmd/tsv-sort/record.h"

#include <endian.h>

#include "common/base/text.h"
#include "common/stats/numbers.h"
#include "common/stream/schema.h"

/* What starts the key of a cell that is no number. Every finite double's key is below both. */
#define WORD_MARK "\xFF\xF0"
#define EMPTY_MARK "\xFF\xFF"

#define SIGN_BIT (UINT64_C(1) << 63)

static struct sort_column parse_column(struct view name, const struct tsv_reader *in)
{
	struct sort_column sort = { 0 };

	for (;;) {
		if (view_take_end(&name, ":down"))
			sort.is_down = true;
		else if (view_take_end(&name, ":text"))
			sort.is_text = true;
		else if (!view_take_end(&name, ":up"))
			break;
	}

	char *text = view_dup(name);

	if (tsv_find(in, text) == NOT_FOUND && strchr(text, ':'))
		cli_usage_error("no column %s; only :down, :up or :text may follow a name",
				quoted(name));
	sort.column = tsv_require(in, text);
	sort.has_unit = unit_of(header_name(&in->header, sort.column)) != UNIT_NONE;
	return sort;
}

sort_order parse_order(const char *text, const struct tsv_reader *in)
{
	sort_order order = { 0 };
	struct view rest = view_of(text), name;

	while (view_split(&rest, ',', &name))
		ARRAY_PUSH(order, parse_column(name, in));
	return order;
}

static void add_bits(struct buf *to, uint64_t bits, bool is_down)
{
	bits = htobe64(is_down ? ~bits : bits);
	buf_add(to, KEY_OF(bits));
}

static void add_number(struct buf *to, struct number value, bool is_down)
{
	double real = value.real == 0 ? 0 : value.real; /* -0 is 0 */
	uint64_t bits;

	memcpy(&bits, &real, sizeof bits);
	add_bits(to, bits & SIGN_BIT ? ~bits : bits | SIGN_BIT, is_down);
	/* Several integers share such a double, so what it rounded away follows. */
	if (fabs(real) >= EXACT_IN_DOUBLE)
		add_bits(to,
			 (value.is_integer ? (uint64_t)(value.integer - (int128)real) : 0) ^
				 SIGN_BIT,
			 is_down);
}

/* A NUL is followed by 1, so that two of them can end the word. */
static void add_word(struct buf *to, struct view word, bool is_down)
{
	char flip = is_down ? (char)~0 : 0;

	buf_add(to, VIEW(WORD_MARK));

	char *end = buf_room(to, 2 * word.len + 2);

	for (size_t i = 0; i < word.len; i++) {
		*end++ = (char)(word.at[i] ^ flip);
		if (word.at[i] == '\0')
			*end++ = (char)(1 ^ flip);
	}
	end[0] = end[1] = flip;
	buf_written(to, end + 2);
}

static void add_cell(struct buf *to, const struct sort_column *sort, const struct tsv_reader *in)
{
	struct view cell = tsv_cell(in, sort->column);
	struct number value;

	if (!sort->is_text &&
	    (sort->has_unit ? tsv_number(in, sort->column, &value) : parse_number(cell, &value)))
		add_number(to, value, sort->is_down);
	else if (view_trim(cell).len > 0)
		add_word(to, cell, sort->is_down);
	else
		buf_add(to, VIEW(EMPTY_MARK));
}

void record_add(struct buf *to, const sort_order *order, struct tsv_reader *in)
{
	struct view line = tsv_line(in);
	struct record_head head = { .line_len = (uint32_t)line.len };
	size_t start = to->len;

	buf_add(to, KEY_OF(head));
	for (size_t i = 0; i < order->len; i++)
		add_cell(to, &order->at[i], in);
	head.key_len = (uint32_t)(to->len - start - sizeof head);
	memcpy(to->at + start, &head, sizeof head);
	buf_add(to, line);
}
