#include "common/base/local_number.h"

#include <ctype.h>

#include "common/base/alloc.h"

/* Blank, apostrophe, no-break space, narrow no-break space and right single quotation mark. */
static const char *const GROUP_MARKS[] = { " ", "'", "\u00A0", "\u202F", "\u2019" };

static bool take_group_mark(struct view *text, char decimal_mark)
{
	for (size_t i = 0; i < LENGTH_OF(GROUP_MARKS); i++)
		if (view_take(text, GROUP_MARKS[i]))
			return true;
	return view_take(text, decimal_mark == ',' ? "." : ",");
}

static size_t copy_digits(char **to, struct view *text)
{
	size_t count = 0;

	while (count < text->len && isdigit((unsigned char)text->at[count]))
		*(*to)++ = text->at[count++];
	*text = view_after(*text, count);
	return count;
}

/* The last group has three digits. Those before it have three, or two in India. */
static bool copy_whole_part(char **to, struct view *text, char decimal_mark)
{
	bool starts_with_zero = view_starts_with(*text, "0");
	size_t digits = copy_digits(to, text);

	if (!take_group_mark(text, decimal_mark))
		return digits > 0;
	if (digits == 0 || digits > 3 || starts_with_zero)
		return false;
	for (;;) {
		digits = copy_digits(to, text);
		if (!take_group_mark(text, decimal_mark))
			return digits == 3;
		if (digits != 2 && digits != 3)
			return false;
	}
}

char *delocalize_number(char *to, struct view text, char decimal_mark)
{
	char *end = to;
	double value;

	text = view_trim(text);
	if (text.len == 0 || text.len > NUMBER_ROOM)
		return NULL;
	if (view_take(&text, "-"))
		*end++ = '-';
	else
		view_take(&text, "+");
	if (!copy_whole_part(&end, &text, decimal_mark))
		return NULL;
	if (view_take(&text, decimal_mark == ',' ? "," : ".")) {
		*end++ = '.';
		if (copy_digits(&end, &text) == 0)
			return NULL;
	}
	end = mempcpy(end, text.at, text.len); /* an exponent, if this is a number */
	return parse_real(view_between(to, end), &value) ? end : NULL;
}

bool parse_local_number(struct view text, char decimal_mark, struct number *value)
{
	char plain[NUMBER_ROOM];
	const char *end = delocalize_number(plain, text, decimal_mark);

	return end && parse_number(view_between(plain, end), value);
}
