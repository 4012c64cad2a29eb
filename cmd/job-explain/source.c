#include "cmd/job-explain/source.h"

#include <ctype.h>

#include "common/base/intern.h"
#include "common/git/git.h"
#include "common/io/folder.h"
#include "common/io/pattern.h"

enum { LONGEST_LINE = 1000 }; /* a longer one is minified or generated */

/* What compilers add to a name: for closures, state machines, constructors and clones. */
static const char added_word[] = "^(\\d+|(func|gowrap)\\d+|[a-z]?__\\w*|MoveNext|lambda|c?ctor|"
				 "(cl)?init|h[0-9a-f]{16}|constprop|isra|part|cold|closure)$";

/* With %s for the name. In the first form a keyword or an arrow leaves no doubt. */
#define SURE_DEFINITION                                            \
	"\\b(def|func|function|fn|fun)[ *]+(\\([^)]*\\) *)?%s\\b|" \
	"\\b%s *[:=] *(async +)?(function\\b|\\([^)]*\\) *=>|\\w+ *=>)"
#define LIKELY_DEFINITION                                                                          \
	"^(?!\\s*(return|else|new|await|throw|yield|for|if|while|in|\\*|//|#)(\\s|\\*))"           \
	"(\\s*[\\w@[][\\w<>\\[\\],.?*&: \\t()]*[ \\t*&:~]|\\s+(?=.*\\{\\s*$))?(%s%s) *(<[^>]*>)? " \
	"*\\("                                                                                     \
	"(.*(=>|\\{).*|[^;]*)$"

/* The last two identifiers of a frame's name, such as the method and its class. */
struct name {
	struct view own, outer;
};

static bool is_of_identifier(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

/* Brackets after an identifier hold its parameters or types; others, as in Go's (*T), a name. */
static struct name name_of(struct view function)
{
	struct pattern *is_added = pattern_compile(view_of(added_word), 0);
	struct name name = { 0 };
	size_t depth = 0, start = 0;

	for (size_t i = 0; i <= function.len; i++) {
		char byte = (char)(i < function.len ? function.at[i] : ' ');
		struct view word = { function.at + start, i - start };

		if (is_of_identifier(byte))
			continue;
		if (depth == 0 && word.len > 0 &&
		    (!name.own.len || !pattern_matches(is_added, word)))
			name = (struct name){ word, name.own };
		if (depth == 0 && word.len > 0 && byte == '(')
			break;
		if (strchr("<[", byte) && (depth > 0 || word.len > 0))
			depth++;
		else if (strchr(">]", byte) && depth > 0)
			depth--;
		start = i + 1;
	}
	pattern_free(is_added);
	return name;
}

static size_t indent_of(struct view line)
{
	return line.len > 0 ? strspn(line.at, " \t") : 0;
}

/* From the first line of a definition, up to where the indentation says that it ends. */
static struct view body_at(struct view text)
{
	struct view rest = text, line;
	const char *end;

	view_split(&rest, '\n', &line);
	end = line.at + line.len;
	for (size_t indent = indent_of(line); view_split(&rest, '\n', &line);) {
		struct view code = view_trim(line);
		bool is_label = view_ends_with(code, ":") && !view_find(code, " ");

		if (code.len == 0 || (indent_of(line) <= indent && code.at[0] == '#'))
			continue;
		if (indent_of(line) <= indent && !strchr("{)", code.at[0]) && !is_label)
			break;
		end = line.at + line.len;
	}
	return view_between(text.at, end);
}

struct place {
	struct view file;
	uint64_t line;
	bool is_there; /* the file is known to be in the checkout */
};

static char *read_source(const char *checkout, struct view file)
{
	char *path = text_printf("%s/%.*s", checkout, VIEW_ARGS(file));
	char *text = file_read(path);

	free(path);
	return text;
}

/* 0 if the base has the same definition; else 1, and 1 more for each line that its file lacks. */
static size_t change_at(char *const checkouts[SIDES], struct place place)
{
	char *base = read_source(checkouts[BASE], place.file);
	char *cand = read_source(checkouts[CAND], place.file);
	struct view rest = view_of(cand), line, body;
	struct intern old_lines = { 0 };
	size_t change = 1;

	for (uint64_t number = 1; number < place.line; number++)
		view_split(&rest, '\n', &line);
	body = rest.len > 0 ? body_at(rest) : rest;
	for (rest = view_of(base); rest.len > 0 && change > 0;) {
		if (view_equal(view_first(rest, body.len), body) && body_at(rest).len == body.len)
			change = 0;
		view_split(&rest, '\n', &line);
		intern_add(&old_lines, line);
	}
	while (change > 0 && view_split(&body, '\n', &line))
		change += intern_find(&old_lines, line) == NOT_FOUND;
	intern_free(&old_lines);
	free(base);
	free(cand);
	return change;
}

static struct place place_of(struct view source)
{
	const char *colon = memrchr(source.at, ':', source.len);
	struct place place = { .file = source };

	if (colon && parse_uint(view_between(colon + 1, source.at + source.len), &place.line))
		place.file = view_between(source.at, colon);
	return place;
}

/* Higher for a better fit to what the profile says; negative if it rules the place out. */
static int fit_of(struct place place, struct place hint, struct name name)
{
	bool is_that_file = hint.is_there ? view_equal(place.file, hint.file)
					  : view_equal(view_last_field(place.file, '/'),
						       view_last_field(hint.file, '/'));

	if (hint.file.len > 0)
		return is_that_file && (hint.line == 0 || place.line <= hint.line) ? 0 : -1;
	return name.outer.len > 0 &&
			       memmem(place.file.at, place.file.len, name.outer.at, name.outer.len)
		       ? 4
		       : 0;
}

static bool is_prose(struct view file)
{
	const char *dot = memrchr(file.at, '.', file.len);

	return !dot || view_is_one_of(view_between(dot + 1, file.at + file.len),
				      "md rst txt html xml json yaml yml patch diff");
}

/*
 * Of definitions that fit equally, it is the last before the profile's line. If the profile gave
 * none, it is the one that changed most.
 */
static struct place best_definition(struct view matches, char *const checkouts[SIDES],
				    struct name name, struct place hint)
{
	char *own = view_dup(name.own);
	char *forms[] = { text_printf(SURE_DEFINITION, own, own),
			  text_printf(LIKELY_DEFINITION, own,
				      hint.line > 0 ? "|constructor" : "") };
	struct pattern *sure = pattern_compile(view_of(forms[0]), 0);
	struct pattern *likely = pattern_compile(view_of(forms[1]), 0);
	struct place best = { 0 }, place = { 0 };
	struct view line, number;
	size_t most_change = 0;
	int best_fit = -1;

	while (view_split(&matches, '\n', &line) && view_split(&line, '\0', &place.file)) {
		if (!view_split(&line, '\0', &number) || !parse_uint(number, &place.line) ||
		    line.len > LONGEST_LINE || is_prose(place.file))
			continue;

		int fit = fit_of(place, hint, name);
		bool is_sure = fit >= 0 && pattern_matches(sure, line);

		if (fit < 0 || (!is_sure && !pattern_matches(likely, line)))
			continue;

		size_t change = hint.line == 0 ? change_at(checkouts, place) : 0;

		fit += 2 * is_sure;
		if (fit > best_fit ||
		    (fit == best_fit && (hint.line > 0 || change > most_change))) {
			best = place;
			best_fit = fit;
			most_change = change;
		}
	}
	pattern_free(sure);
	pattern_free(likely);
	free(forms[0]);
	free(forms[1]);
	free(own);
	return best;
}

/* A build may reach a file through a link or a `..`. NULL unless it is in the checkout. */
static char *path_in(const char *checkout, struct view file)
{
	char *path = view_starts_with(file, "/")
			     ? view_dup(file)
			     : text_printf("%s/%.*s", checkout, VIEW_ARGS(file));
	char *real = realpath(path, NULL);
	struct view rest = view_of(real);
	char *within = view_take(&rest, checkout) && view_take(&rest, "/") ? view_dup(rest) : NULL;

	free(path);
	free(real);
	return within;
}

enum change source_find(struct buf *source, char *const checkouts[SIDES], struct view function,
			struct view hint)
{
	struct git git = { .folder = checkouts[CAND] };
	struct place given = place_of(hint), found = { 0 };
	struct name name = name_of(function);
	enum change change = CHANGE_UNKNOWN;
	char *word = view_dup(name.own);
	char *file = path_in(checkouts[CAND], given.file);

	given.is_there = file != NULL;
	given.file = file ? view_of(file) : given.file;
	/* A name in brackets, such as [GC], is no function. */
	if (*word && !view_starts_with(function, "[") &&
	    GIT_TRY(&git, "grep", "--no-index", "--exclude-standard", "--no-color", "--no-column",
		    "-InzwF", "-e", "constructor", "-e", word))
		found = best_definition(buf_view(&git.out), checkouts, name, given);
	if (found.line == 0)
		buf_add(source, hint);
	else
		buf_printf(source, "%.*s:%zu", VIEW_ARGS(found.file),
			   (size_t)(given.line > 0 ? given.line : found.line));
	if (found.line > 0 && strcmp(checkouts[BASE], checkouts[CAND]) != 0)
		change = change_at(checkouts, found) > 0 ? CHANGED : UNCHANGED;
	free(word);
	free(file);
	return change;
}
