#include "common/io/cli_help.h"

#include "common/io/output.h"

/* The help of an option wider than this starts on the next line. */
enum { WIDEST_SPELLING = 30 };

static void spell(struct buf *to, const struct cli_option *option)
{
	to->len = 0;
	if (option->letter)
		buf_printf(to, "-%c, ", option->letter);
	else
		buf_add_str(to, "    ");
	buf_printf(to, "--%s", option->name);
	if (option->argument)
		buf_printf(to, " %s", option->argument);
}

static void add_options(struct buf *to, const struct cli_option *options)
{
	struct buf spelling = { 0 };
	size_t width = 0;

	for (const struct cli_option *option = options; option->name; option++) {
		spell(&spelling, option);
		if (spelling.len <= WIDEST_SPELLING)
			width = MAX(width, spelling.len);
	}
	for (const struct cli_option *option = options; option->name; option++) {
		spell(&spelling, option);
		if (spelling.len > width) {
			buf_printf(to, "  %s\n", buf_str(&spelling));
			spelling.len = 0;
		}
		buf_printf(to, "  %-*s  %s\n", (int)width, buf_str(&spelling), option->help);
	}
	buf_free(&spelling);
}

void cli_print_help(const struct cli_program *program, const struct cli_option *options)
{
	struct buf *to = &standard_output.buf;

	buf_printf(to, "%s - %s\n\n", program->name, program->summary);
	buf_printf(to, "Usage: %s [OPTION...] %s\n\nOptions:\n", program->name, program->operands);
	add_options(to, options);
	if (program->details)
		buf_printf(to, "\n%.*s\n", VIEW_ARGS(view_trim(view_of(program->details))));
	buf_printf(to, "\nExample:\n  %s\n\nSee %s(1).\n", program->example, program->name);
}

void cli_print_options(const struct cli_option *options)
{
	struct buf *to = &standard_output.buf;

	buf_add_str(to, "option\tletter\targument\tchoices\thelp\n");
	for (const struct cli_option *option = options; option->name; option++)
		buf_printf(to, "%s\t%.1s\t%.*s\t%.*s\t%s\n", option->name, &option->letter,
			   VIEW_ARGS(view_of(option->argument)),
			   VIEW_ARGS(view_of(option->choices)), option->help);
}
