#include "common/proc/command.h"

#include <unistd.h>

#include "common/proc/process.h"

#define NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define PLAIN_BYTES NAME_BYTES "@%+=:,./-"
#define BLANKS " \t"

/* The keywords and built-in commands of dash, bash and ash. */
static const char shell_words[] =
	". : alias bg bind break builtin caller case cd chdir command compgen complete continue "
	"coproc declare dirs disown do done echo elif else enable esac eval exec exit export false "
	"fc fg fi for function getopts hash help history if in jobs kill let local logout mapfile "
	"popd printf pushd pwd read readarray readonly return select set shift shopt source "
	"suspend "
	"test then time times trap true type typeset ulimit umask unalias unset until wait while";

/* Whether the byte at `at` starts an expansion with quoting rules of its own. */
static bool starts_nesting(const char *at)
{
	if (at[0] == '$' && at[1] == '{')
		return at[2 + strspn(at + 2, NAME_BYTES)] != '}';
	return at[0] == '`' || (at[0] == '$' && (at[1] == '(' || at[1] == '\''));
}

/* The end of the word at `at`, or NULL if it holds anything that may start another command. */
static const char *end_of_word(const char *at)
{
	char quote = '\0';

	for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
		if (*at == quote)
			quote = '\0';
		else if (quote == '\'')
			continue;
		else if (starts_nesting(at) || (!quote && strchr(";&|()#\n", *at)))
			return NULL;
		else if ((*at == '\\' && at[1]) || (*at == '>' && at[1] == '&'))
			at++;
		else if (!quote && (*at == '\'' || *at == '"'))
			quote = *at;
	}
	return quote ? NULL : at;
}

static bool is_assignment(const char *word)
{
	return word[strspn(word, NAME_BYTES)] == '=';
}

/* Whether the shell would surely look for this word among files. */
static bool names_a_program(struct view word)
{
	if (word.at[0] == '-' || strcspn(word.at, "<>") < word.len)
		return false;
	if (strspn(word.at, PLAIN_BYTES) < word.len)
		return view_find(word, "/") != NULL;
	return !view_is_one_of(word, shell_words);
}

/* Where the name of the program starts, if the text runs one program and nothing else. */
static const char *find_only_program(const char *text)
{
	const char *program = NULL;

	while (*text) {
		const char *end = end_of_word(text);

		if (!end)
			return NULL;
		if (!program && !is_assignment(text)) {
			if (!names_a_program(view_between(text, end)))
				return NULL;
			program = text;
		}
		text = end + strspn(end, BLANKS);
	}
	return program;
}

static void use_shell(struct command *command, char *shell)
{
	char *const words[] = { shell, "-c", buf_str(&command->script), NULL };

	command->shell = shell;
	for (size_t i = 0; i < LENGTH_OF(words); i++)
		ARRAY_PUSH(command->words, words[i]);
}

void command_prepare(struct command *command, const char *text, bool pipefail)
{
	char *trimmed = view_dup(view_trim(view_of(text)));
	const char *program = find_only_program(trimmed);
	char *rest;

	command->storage = trimmed;
	if (!program) {
		buf_printf(&command->script, "%s%s", pipefail ? "set -o pipefail; " : "", text);
		/* Debian's sh has no pipefail. Alpine's has, and there bash is missing. */
		use_shell(command,
			  pipefail && access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh");
		return;
	}
	buf_add(&command->script, view_between(trimmed, program));
	buf_printf(&command->script, "exec %s", program);
	if (program != trimmed || trimmed[strspn(trimmed, PLAIN_BYTES BLANKS)] != '\0') {
		use_shell(command, "/bin/sh");
		return;
	}
	ARRAY_PUSH(command->words, strtok_r(trimmed, BLANKS, &rest));
	while (command->words.at[command->words.len - 1])
		ARRAY_PUSH(command->words, strtok_r(NULL, BLANKS, &rest));
}

void command_free(struct command *command)
{
	free(command->words.at);
	buf_free(&command->script);
	free(command->storage);
}

void add_argument(struct buf *to, const char *word)
{
	if (*word && word[strspn(word, PLAIN_BYTES)] == '\0')
		buf_add_str(to, word);
	else
		shell_quote(to, view_of(word));
}
