/*
 * How to run a job's command. It means what it means to `sh -c`, but a shell that waits for its
 * one program costs time, and turns that program's death by a signal into an exit code.
 */
#pragma once

#include "common/base/buf.h"

typedef ARRAY(char *) word_list;

/* A command starts zeroed and owns its text. */
struct command {
	word_list words;   /* what to run, and NULL */
	const char *shell; /* the first word, or NULL if the text needs none */
	struct buf script; /* for sh -c, should the words fail; it execs its program where that
			      changes nothing */
	char *storage;
};

void command_prepare(struct command *command, const char *text, bool pipefail);
void command_free(struct command *command);

/* As shell_quote, for a word after the first, where = needs no quotes. */
void add_argument(struct buf *to, const char *word);
