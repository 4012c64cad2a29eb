/* Starting other programs and telling how they ended. */
#pragma once

#include <sys/types.h>

#include "common/base/buf.h"

enum { INHERIT = -1, EXIT_SIGNAL_BASE = 128 };

/* How long a process that was told to end has before KILL, unless the user says otherwise. */
#define GRACE_S 2.0

enum ending { ENDED_BY_ITSELF, TIMED_OUT, INTERRUPTED };

typedef ARRAY(char *) word_list;

/* `first` ends in NULL. */
void prepend_words(word_list *words, char *const *first);

/* Descriptors for the child's standard streams, or INHERIT. */
struct process_streams {
	int in, out, err;
};

/*
 * Starts argv[0], found on PATH, with default signal handling and no signal blocked. A NULL
 * `env` is our own environment. Returns -1 with errno set if it cannot be run.
 */
pid_t process_start(char *const argv[], char *const env[], struct process_streams streams);

/* The folder of this program, where the rest of perfpipe is too. Call it before any chdir. */
const char *own_folder(void);

/* Whether PATH leads to the programs in that folder, and not to others of the same names. */
bool path_finds_siblings(void);

/* Unless it does, puts the folder first, so that the programs and scripts we start find ours. */
void put_siblings_on_path(void);

/* A pipe whose ends close on exec. */
void process_pipe(int ends[2]);

/* /dev/null or, in a root without one, a pipe that reads as empty. It closes on exec. */
int open_nothing(void);

/* The wait status of a child, once it has ended. */
int process_wait(pid_t pid);

/* As a shell gives it: the exit code, or 128 plus the signal. */
int shell_status(int wait_status);

/* Adds "exited with status 3" or "died of SIGSEGV". */
void process_describe(struct buf *to, int wait_status);

/* Adds one word for sh, quoted if it needs to be. */
void shell_quote(struct buf *to, struct view word);

/* The same for a word after the first, where = needs no quotes. */
void add_argument(struct buf *to, const char *word);
