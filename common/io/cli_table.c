/* Turning an option's text into its variable. */
#include "common/io/cli_table.h"

#include <inttypes.h>

#include "common/base/number.h"
#include "common/base/text.h"

void cli_refuse(const struct cli_option *option, const char *value, const char *expected)
{
	die("--%s: %s is not %s", option->name, quoted(view_of(value)), expected);
}

void cli_set_flag(const struct cli_option *option, const char *value)
{
	(void)value;
	*option->to.flag = true;
}

void cli_set_text(const struct cli_option *option, const char *value)
{
	*option->to.text = value;
}

static void append(struct cli_words *list, struct view word)
{
	list->at = reallocate(list->at, list->len + 1, sizeof *list->at);
	list->at[list->len++] = view_dup(word);
}

void cli_set_list(const struct cli_option *option, const char *value)
{
	append(option->to.list, view_of(value));
}

void cli_set_names(const struct cli_option *option, const char *value)
{
	FOR_FIELDS (name, view_of(value), ',') {
		if (view_trim(name).len == 0)
			cli_refuse(option, value, "a list of names with commas between them");
		append(option->to.list, view_trim(name));
	}
}

void cli_set_count(const struct cli_option *option, const char *value)
{
	uint64_t *count = option->to.count;

	if (parse_uint(view_of(value), count) && *count >= option->least && *count <= option->most)
		return;
	cli_refuse(option, value,
		   text_printf("a whole number from %" PRIu64 " to %" PRIu64, option->least,
			       option->most));
}

void cli_set_real(const struct cli_option *option, const char *value)
{
	if (!parse_real(view_of(value), option->to.real))
		cli_refuse(option, value, "a number");
}

void cli_set_seconds(const struct cli_option *option, const char *value)
{
	if (!parse_duration(view_of(value), option->to.real))
		cli_refuse(option, value, "a duration such as 500ms, 30s, 10m or 2h");
}

void cli_set_choice(const struct cli_option *option, const char *value)
{
	struct view rest = view_of(option->choices), word;
	struct buf expected = { 0 };

	for (int i = 0; (word = view_word(&rest)).len > 0; i++) {
		if (view_equal_nocase(word, view_of(value))) {
			*option->to.choice = i;
			return;
		}
		buf_separate(&expected, rest.len > 0 ? ", " : " or ");
		buf_add(&expected, word);
	}
	cli_refuse(option, value, buf_str(&expected));
}
