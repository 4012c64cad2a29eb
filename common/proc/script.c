/*
 * set -e stops a script at a command that fails. Pipelines need more: dash has no pipefail, and
 * where there is one it also fails a stage that head cuts short. So each stage is put in a subshell
 * that reports its status on a descriptor, and the worst of them becomes the pipeline's. Nothing
 * that is added holds a line end, so sh's messages give the user's own line numbers.
 */
#include "common/proc/script.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/intern.h"
#include "common/proc/syntax.h"

enum { LONGEST_ARGUMENT = 128 << 10, STATUS_COUNT = 256 };

/* In these, \1 is the descriptor for statuses, and \2 holds the pipeline's standard output. */
static const char *const around[PART_KIND_COUNT][2] = {
	[PART_PROGRAM] = { "{ ", " || _allowed \"$?\"; }" },
	[PART_STEPS] = { "{ ", "; _allowed \"$?\"; }" },
	[PART_STAGE] = { "(trap _stage EXIT; ( ", " ) \1>&- \2>&-)" },
	[PART_LAST_STAGE] = { "( ", " ) >&\2 \1>&- \2>&-" },
	[PART_PIPELINE] = { "{ (trap 'echo \"$? last\" >&\1' EXIT; ", ") \1>&1 | _worst; } \2>&1" },
};

static const char for_pipelines[] =
	"_stage() { echo \"$(($? == 141 ? 0 : $?))\" >&\1; }; "
	"_worst() { _w=0; while IFS=' ' read _s _last || return 137; do "
	"_w=$((_s > _w ? _s : _w)); [ -z \"$_last\" ] || return \"$_w\"; done; }; ";

/* sh makes 128 + N of a program's death by signal N. This makes a death of it again. */
static const char for_signals[] = "trap '_s=$?; case $_s in 129|13?|14[0-3]|15[239]) ulimit -c 0; "
				  "kill -$((_s - 128)) $$;; esac' EXIT; ";

struct insertion {
	const char *at, *text;
	long order; /* at one place: the ends of inner parts, of outer ones, then their starts */
};

static int by_place(const void *one, const void *other)
{
	const struct insertion *a = one, *b = other;

	if (a->at != b->at)
		return a->at < b->at ? -1 : 1;
	return ORDER(a->order, b->order);
}

/*
 * sh has only ten descriptors. This is the highest below `digit` that the script leaves alone, and
 * that it does not inherit. If it inherits them all, 4 and 3 give way, and stderr does not.
 */
static char spare_descriptor(const char *script, char digit)
{
	while (--digit > '3' && ((digit > '4' && fcntl(digit - '0', F_GETFD) == 0) ||
				 strstr(script, (char[]){ digit, '>', '\0' }) ||
				 strstr(script, (char[]){ digit, '<', '\0' }) ||
				 strstr(script, (char[]){ '&', digit, '\0' })))
		continue;
	return digit;
}

static void add_ours(struct buf *to, const char *text, const char descriptors[static 2])
{
	for (; *text; text++)
		buf_add(to, (struct view){ *text > '\2' ? text : &descriptors[*text - 1], 1 });
}

static void add_checked(struct buf *to, const char *script, const struct syntax *syntax,
			bool allows)
{
	ARRAY(struct insertion) insertions = { 0 };
	long count = (long)syntax->parts.len;
	char descriptors[2] = { spare_descriptor(script, '9' + 1) };

	descriptors[1] = spare_descriptor(script, descriptors[0]);
	if (strchr(script, '|'))
		add_ours(to, for_pipelines, descriptors);
	/* A shell that waits for its last program costs time, and hides how that program ends. */
	if (syntax->last_program && !allows)
		ARRAY_PUSH(insertions, (struct insertion){ syntax->last_program, "exec ", count });
	for (long i = 0; i < count; i++) {
		struct view text = syntax->parts.at[i].text;
		const char *const *ends = around[syntax->parts.at[i].kind];

		if (syntax->parts.at[i].kind == PART_PROGRAM && !allows)
			continue;
		ARRAY_PUSH(insertions, (struct insertion){ text.at, ends[0], count - i });
		ARRAY_PUSH(insertions,
			   (struct insertion){ text.at + text.len, ends[1], i - count });
	}
	ARRAY_PUSH(insertions, (struct insertion){ script + strlen(script), "", 0 });
	ARRAY_SORT(insertions, by_place);
	for (size_t i = 0; i < insertions.len; script = insertions.at[i++].at) {
		buf_add(to, view_between(script, insertions.at[i].at));
		add_ours(to, insertions.at[i].text, descriptors);
	}
	free(insertions.at);
}

static void add_allowed(struct buf *to, const bool *allowed)
{
	buf_add_str(to, "_allowed() { case $1 in 0");
	for (int status = 1; allowed && status < STATUS_COUNT; status++)
		if (allowed[status])
			buf_printf(to, "|%d", status);
	buf_add_str(to, ") ;; *) return \"$1\";; esac; }; ");
}

char **script_argv(const char *script, struct script_rules rules)
{
	/* A longer one cannot be run anyway. */
	struct syntax syntax = syntax_of(strlen(script) < LONGEST_ARGUMENT ? script : "");
	bool is_bash = rules.prefers_bash && access("/bin/bash", X_OK) == 0;
	char *words[] = { is_bash ? "/bin/bash" : "/bin/sh", "-ec", NULL, "sh", NULL }, **argv;
	struct buf text = { 0 };

	buf_add(&text, KEY_OF(words));
	if (rules.hides_pwd)
		buf_add_str(&text, "_s=$PWD; unset PWD SHLVL; PWD=$_s; ");
	add_allowed(&text, rules.allowed);
	if (!syntax.has_exit)
		buf_add_str(&text, for_signals);
	add_checked(&text, script, &syntax, rules.allowed != NULL);
	if (syntax.is_malformed)
		buf_add_str(&text, "\necho 'cannot follow the syntax of this script; put it in a "
				   "file' >&2; exit 2");
	free(syntax.parts.at);
	argv = (char **)(void *)buf_str(&text);
	argv[2] = text.at + sizeof words;
	return argv;
}
