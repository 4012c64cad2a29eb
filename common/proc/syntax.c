/* The grammar is that of POSIX, Shell Command Language 2.10. What is wrong is for sh to report. */
#include "common/proc/syntax.h"

enum { DEEPEST = 200 };

static const char built_in[] =
	". : [ alias bg break builtin cd chdir command continue declare echo eval exec exit export "
	"false fc fg getopts hash jobs kill let local mapfile popd printf pushd pwd read readarray "
	"readonly return set shift shopt source test time times trap true type typeset ulimit "
	"umask unalias unset wait";

/* Their status answers a question, so before && it is no failure. */
static const char tests[] = "cmp diff egrep fgrep grep pgrep pidof which";

/* A pipeline that has been read. */
struct step {
	const char *end;
	struct view name; /* of its last command */
	char joiner;      /* & or | if && or || follows, or else 0 */
	bool is_test;
	bool is_unchecked; /* in the background, or after ! */
};

struct reader {
	const char *at;
	struct syntax syntax;
	struct buf functions;             /* their names, between blanks */
	ARRAY(struct view) here_document; /* the words that end those that follow this line */
	size_t next_document, depth;
	struct view name; /* of the last command */
	bool in_backquotes, keeps_shell;
};

static void read_list(struct reader *in);

static bool take(struct reader *in, const char *text)
{
	bool found = strncmp(in->at, text, strlen(text)) == 0;

	in->at += found ? strlen(text) : 0;
	return found;
}

static void give_up(struct reader *in)
{
	in->syntax.is_malformed = true;
	in->at += strlen(in->at);
}

static void need(struct reader *in, const char *text)
{
	if (!take(in, text))
		give_up(in);
}

static bool ends_here_document(struct view line, struct view word)
{
	if (view_take(&word, "-"))
		while (view_take(&line, "\t"))
			continue;
	word = view_trim(word);
	for (size_t i = 0; i < word.len; i++)
		if (!strchr("\\\"'", word.at[i]) && !view_take(&line, (char[]){ word.at[i], '\0' }))
			return false;
	return line.len == 0;
}

/* Skips blanks and a comment. */
static void skip_blanks(struct reader *in)
{
	while (take(in, " ") || take(in, "\t") || take(in, "\\\n"))
		continue;
	if (*in->at == '#')
		in->at = strchrnul(in->at, '\n');
}

static void skip_lines(struct reader *in)
{
	for (skip_blanks(in); take(in, "\n"); skip_blanks(in))
		while (*in->at && in->next_document < in->here_document.len) {
			struct view line = view_between(in->at, strchrnul(in->at, '\n'));

			in->at += line.len;
			take(in, "\n");
			in->next_document +=
				ends_here_document(line, in->here_document.at[in->next_document]);
		}
}

static void read_until(struct reader *in, const char *stops, bool is_quoted);

static void read_enclosed(struct reader *in, const char *end, bool is_quoted)
{
	read_until(in, end, is_quoted);
	need(in, end);
}

/* Reads on to one of `stops` that is outside all quotes and expansions. */
static void read_until(struct reader *in, const char *stops, bool is_quoted)
{
	if (++in->depth > DEEPEST)
		give_up(in);
	while (!strchr(stops, *in->at) && !(in->in_backquotes && *in->at == '`')) {
		if (!is_quoted && take(in, "'")) {
			in->at = strchrnul(in->at, '\'');
			need(in, "'");
		} else if (take(in, "\"")) {
			read_enclosed(in, "\"", true);
		} else if (take(in, "${")) {
			read_enclosed(in, "}", is_quoted);
		} else if (strncmp(in->at, "$((", 3) != 0 && take(in, "$(")) {
			read_list(in);
			need(in, ")");
		} else if (take(in, "$(") || (*stops == ')' && take(in, "("))) { /* arithmetic */
			read_enclosed(in, ")", true);
		} else if (take(in, "`")) {
			in->in_backquotes = true;
			read_list(in);
			in->in_backquotes = false;
			need(in, "`");
		} else {
			in->at += in->at[0] == '\\' && in->at[1] ? 2 : 1;
		}
	}
	in->depth--;
}

/* A word, or a redirection with its word. It is empty at an operator. */
static struct view read_word(struct reader *in)
{
	static const char ends[] = " \t\n;&|()<>";
	const char *start = in->at;

	read_until(in, ends, false);
	while (*in->at == '<' || *in->at == '>') {
		bool is_document = !take(in, "<<<") && take(in, "<<");
		const char *word = in->at;

		in->at += is_document ? strspn(in->at, "-") : strspn(in->at, "<>&|");
		skip_blanks(in);
		read_until(in, ends, false);
		if (is_document)
			ARRAY_PUSH(in->here_document, view_between(word, in->at));
	}
	return view_between(start, in->at);
}

/* Whether one of the blank-separated reserved words is next. They are all in lower case. */
static bool is_next(const struct reader *in, const char *words)
{
	struct view next = { in->at, strcspn(in->at, " \t\n;&|()<>`") }, rest = view_of(words),
		    word;

	while ((word = view_word(&rest)).len > 0)
		if (view_equal(word, next))
			return true;
	return false;
}

static void add_part(struct reader *in, enum part_kind kind, const char *start, const char *end)
{
	ARRAY_PUSH(in->syntax.parts, (struct part){ kind, view_between(start, end) });
}

/* Of the parts from `first` on, forgets those that are programs. */
static void forget_programs(struct reader *in, size_t first)
{
	for (size_t i = first; i < in->syntax.parts.len; i++)
		if (in->syntax.parts.at[i].kind != PART_PROGRAM)
			in->syntax.parts.at[first++] = in->syntax.parts.at[i];
	in->syntax.parts.len = first;
}

/* Reads words up to and with `last`, whatever operators stand between them. */
static void read_words_to(struct reader *in, const char *last)
{
	for (skip_lines(in); *in->at && !is_next(in, last); skip_lines(in))
		if (read_word(in).len == 0)
			in->at++;
	need(in, last);
}

static void read_case(struct reader *in)
{
	read_words_to(in, "in");
	for (skip_lines(in); *in->at && !is_next(in, "esac"); skip_lines(in)) {
		take(in, "(");
		read_enclosed(in, ")", false);
		read_list(in);
		in->at += strspn(in->at, ";&");
	}
	need(in, "esac");
}

/* Reads nothing if a simple command is next. */
static void read_compound(struct reader *in)
{
	if (take(in, "(")) {
		read_list(in);
		need(in, ")");
	} else if (is_next(in, "case")) {
		read_case(in);
	} else if (is_next(in, "[[")) {
		read_words_to(in, "]]");
	} else if (is_next(in, "for")) {
		read_words_to(in, "do");
		read_list(in);
		need(in, "done");
	} else if (is_next(in, "{ if while until")) {
		do {
			bool is_condition = is_next(in, "if elif while until");
			size_t before = in->syntax.parts.len;

			in->at += strspn(in->at, "{" NAME_BYTES);
			read_list(in);
			in->syntax.parts.len = is_condition ? before : in->syntax.parts.len;
		} while (is_next(in, "then elif else do"));
		if (!take(in, "}") && !take(in, "fi"))
			need(in, "done");
	}
}

static bool is_assignment_or_redirection(struct view word)
{
	return word.at[strspn(word.at, NAME_BYTES)] == '=' ||
	       strchr("<>", word.at[strspn(word.at, "0123456789")]);
}

/* Whether the shell would surely look for this word among files. */
static bool names_a_program(struct reader *in, struct view word)
{
	if (word.len == 0 || word.at[0] == '-')
		return false;
	if (strspn(word.at, NAME_BYTES "@%+:,.-") < word.len)
		return view_find(word, "/") != NULL;
	return !view_is_one_of(word, built_in) && !view_is_one_of(word, buf_str(&in->functions));
}

/* Returns where the command ends. Blanks after it are skipped too. */
static const char *read_command(struct reader *in)
{
	const char *start = in->at, *end;
	size_t before = in->syntax.parts.len;
	struct view name = { 0 }, word;

	read_compound(in);
	for (end = in->at; skip_blanks(in), (word = read_word(in)).len > 0 || *in->at == '(';) {
		if (name.len == 0 && word.len > 0 && !is_assignment_or_redirection(word))
			name = word;
		if (name.len > 0 && (take(in, "()") || take(in, "( )"))) {
			buf_printf(&in->functions, "%.*s ", VIEW_ARGS(name));
			skip_lines(in);
			read_compound(in);
			forget_programs(in, before);
		} else if (*in->at == '(') { /* bash's <(command) or NAME=(words) */
			read_compound(in);
		}
		end = in->at;
	}
	in->keeps_shell |= view_is_one_of(name, "trap eval . source alias function");
	in->syntax.has_exit |= view_is(name, "exit");
	in->name = name;
	in->syntax.last_program = NULL;
	if (names_a_program(in, name)) {
		add_part(in, PART_PROGRAM, start, end);
		in->syntax.last_program = name.at;
	}
	return end;
}

static struct step read_pipeline(struct reader *in)
{
	bool is_negated = is_next(in, "!") && take(in, "!");
	size_t before = in->syntax.parts.len, before_last = before;
	const char *start = (skip_blanks(in), in->at), *stage = start, *end = read_command(in);

	while (in->at[0] == '|' && in->at[1] != '|') {
		add_part(in, PART_STAGE, stage, end);
		before_last = in->syntax.parts.len;
		in->at += strspn(in->at, "|&");
		skip_lines(in);
		stage = in->at;
		end = read_command(in);
	}
	if (end == stage)
		give_up(in);
	if (stage != start) {
		add_part(in, PART_LAST_STAGE, stage, end);
		add_part(in, PART_PIPELINE, start, end);
	}
	if (stage != start || is_negated)
		in->syntax.last_program = NULL;

	struct step step = { end, in->name, .is_unchecked = is_negated,
			     .is_test =
				     is_negated || view_is_one_of(in->name, tests) ||
				     !(view_is(in->name, "cd") || names_a_program(in, in->name)) };

	if (take(in, "&&") || take(in, "||")) {
		step.joiner = in->at[-1];
		forget_programs(in, before_last);
	} else if (take(in, "&")) {
		in->keeps_shell = step.is_unchecked = true;
		in->syntax.parts.len = before;
	} else if (in->at[0] == ';' && in->at[1] != ';' && in->at[1] != '&') {
		in->at++;
	}
	if (is_negated)
		in->syntax.parts.len = before;
	return step;
}

/* Reads pipelines that && or || join. set -e would go on after a failure in any but the last. */
static void read_steps(struct reader *in)
{
	const char *start = in->at;
	struct step step = read_pipeline(in);
	bool are_steps = step.joiner && in->depth == 1;

	for (; step.joiner; step = read_pipeline(in)) {
		are_steps &= step.joiner == '&' && !step.is_test;
		skip_lines(in);
	}
	if (are_steps && !step.is_unchecked && !view_is(step.name, "exit"))
		add_part(in, PART_STEPS, start, step.end);
}

static void read_list(struct reader *in)
{
	if (++in->depth > DEEPEST)
		give_up(in);
	while (skip_lines(in), !strchr(in->in_backquotes ? ");`" : ");", *in->at) &&
				       !is_next(in, "} then elif else fi do done esac"))
		read_steps(in);
	in->depth--;
}

struct syntax syntax_of(const char *script)
{
	struct reader in = { .at = script };

	read_list(&in);
	in.syntax.is_malformed |= *in.at != '\0';
	if (in.syntax.is_malformed)
		in.syntax.parts.len = 0;
	if (in.syntax.is_malformed || in.keeps_shell)
		in.syntax.last_program = NULL;
	buf_free(&in.functions);
	free(in.here_document.at);
	return in.syntax;
}
