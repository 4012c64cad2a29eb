#include "common/io/cli.h"

#include <fcntl.h>
#include <getopt.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/io/cli_help.h"
#include "common/io/failure_line.h"
#include "common/io/output.h"

/* getopt_long reports the long form of option i as LONG_FORM + i. */
enum { MAX_OPTIONS = 48, LONG_FORM = 256 };

static bool wants_help, wants_version, wants_options;

static const struct cli_option standard_options[] = {
	{ "help", 'h', NULL, "show this help", CLI_FLAG(&wants_help) },
	{ "version", 0, NULL, "show the version", CLI_FLAG(&wants_version) },
	{ "list-options", 0, NULL, "list the options as TSV, for shell completion",
	  CLI_FLAG(&wants_options) },
	{ 0 },
};

struct parser {
	size_t count;
	struct cli_option options[MAX_OPTIONS + 1];
	bool given[MAX_OPTIONS];
	struct option long_forms[MAX_OPTIONS + 1];
	struct buf letters;
};

void cli_usage_error(const char *format, ...)
{
	char message[1024];

	FORMAT_ARGUMENTS(message, format);
	die("%s; see %s --help", message, program_name);
}

static void add_options(struct parser *parser, const struct cli_option *option)
{
	for (; option && option->name; option++) {
		size_t i = parser->count++;
		int takes = option->argument ? required_argument : no_argument;

		if (i == MAX_OPTIONS)
			die("the option table is too long");
		parser->options[i] = *option;
		parser->long_forms[i] =
			(struct option){ option->name, takes, NULL, LONG_FORM + (int)i };
		if (option->letter)
			buf_printf(&parser->letters, "%c%s", option->letter, takes ? ":" : "");
	}
}

static size_t option_of(const struct parser *parser, int code)
{
	size_t i = 0;

	if (code >= LONG_FORM)
		return (size_t)(code - LONG_FORM);
	while (parser->options[i].letter != code)
		i++;
	return i;
}

static _Noreturn void refuse_word(const struct parser *parser, int code, const char *word)
{
	if (code == ':')
		cli_usage_error("--%s needs a value",
				parser->options[option_of(parser, optopt)].name);
	if (optopt >= LONG_FORM)
		cli_usage_error("--%s takes no value",
				parser->options[option_of(parser, optopt)].name);
	if (optopt != 0)
		cli_usage_error("unknown option -%c", optopt);
	cli_usage_error("unknown option %s", word);
}

/* getopt_long accepts abbreviations, but a script that used one could break on a new option. */
static void require_full_name(const struct cli_option *option, char **argv)
{
	const char *word = argv[optind - (optarg == argv[optind - 1] ? 2 : 1)];

	if (strcspn(word + 2, "=") != strlen(option->name))
		cli_usage_error("unknown option %s (is it --%s?)", word, option->name);
}

static void read_options(struct parser *parser, int argc, char **argv)
{
	const char *letters = buf_str(&parser->letters);
	int code;

	while ((code = getopt_long(argc, argv, letters, parser->long_forms, NULL)) != -1) {
		const struct cli_option *option;
		size_t i;

		if (code == '?' || code == ':')
			refuse_word(parser, code, argv[optind - 1]);
		i = option_of(parser, code);
		option = &parser->options[i];
		if (code >= LONG_FORM)
			require_full_name(option, argv);
		if (parser->given[i] && !option->repeats)
			cli_usage_error("--%s is given twice", option->name);
		parser->given[i] = true;
		option->set(option, optarg);
	}
}

static void answer_questions(const struct cli_program *program, const struct cli_option *options)
{
	if (wants_help)
		cli_print_help(program, options);
	else if (wants_version)
		buf_printf(&standard_output.buf, "%s (perfpipe) " PERFPIPE_VERSION "\n",
			   program->name);
	else if (wants_options)
		cli_print_options(options);
	else
		return;
	exit(cli_finish(EXIT_FINE));
}

/* After `2>&-`, a file or pipe of ours would take that place. Writing there still fails. */
static void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
			die_errno("/dev/null");
}

struct cli_words cli_parse(const struct cli_program *program, int argc, char **argv)
{
	struct parser parser = { 0 };
	struct view usage = view_of(program->operands);
	size_t most = view_find(usage, "...") ? SIZE_MAX : view_count(usage, ' ') + 1;
	struct cli_words operands;

	program_name = program->name;
	fill_closed_streams();
	failure_install(program->emit_failure);

	buf_add_str(&parser.letters, program->options_first ? "+:" : ":");
	add_options(&parser, program->options);
	add_options(&parser, standard_options);
	read_options(&parser, argc, argv);
	answer_questions(program, parser.options);

	operands = (struct cli_words){ argv + optind, (size_t)(argc - optind) };
	if (operands.len < program->min_operands)
		cli_usage_error("missing operand: expected %s", program->operands);
	if (operands.len > most)
		cli_usage_error("extra operand %s", quoted(view_of(operands.at[most])));
	return operands;
}

char **cli_take_command(int *argc, char **argv)
{
	for (int i = 1; i < *argc; i++) {
		if (strcmp(argv[i], "--") == 0) {
			*argc = i;
			return argv + i + 1;
		}
	}
	return NULL;
}

struct cli_words cli_files(struct cli_words operands, size_t skip)
{
	static char *just_stdin[] = { "-" };

	if (operands.len <= skip)
		return (struct cli_words){ just_stdin, 1 };
	return (struct cli_words){ operands.at + skip, operands.len - skip };
}

int cli_finish(int status)
{
	output_close(&standard_output);
	return status;
}
