/*
 * Buffered writing in whole records. Add to `buf`, then call output_commit. A failed write ends
 * the program, and a program that dies still writes what it had committed.
 */
#pragma once

#include <signal.h>
#include <stdatomic.h>

#include "common/base/buf.h"
#include "common/io/loan.h"

enum { OUTPUT_BLOCK = 128 << 10 };

enum { OUTPUT_IDLE, OUTPUT_WRITING, OUTPUT_DYING };

struct output {
	struct buf buf;
	size_t committed;
	int fd;    /* negative once closed, or after a failed write */
	int error; /* of that write */
	const char *name;
	bool started;     /* some bytes have been written */
	bool widened;     /* a pipe has been asked for more room */
	bool is_held;     /* see output_held */
	atomic_int state; /* shared with signal handlers, which may run on any thread */
	void (*volatile after_write)(void); /* what one left to do, as a write was under way */
	struct loan loan;
};

/* The only way to standard output: stdio would pass rows and the failure line. */
extern struct output standard_output;

/* Creates or empties a file. The path must outlive the output. */
struct output *output_create(const char *path);

/* An output that only gathers, for a thread that must wait its turn. It ends with buf_free. */
static inline struct output output_held(void)
{
	return (struct output){ .fd = -1, .is_held = true };
}

/* Commits to `to` what a held output has committed, and empties that. */
void output_pass_on(struct output *held, struct output *to);

/* Writes what is committed. */
void output_flush(struct output *out);

static inline void output_commit(struct output *out)
{
	out->committed = out->buf.len;
	if (out->committed >= OUTPUT_BLOCK && !out->is_held)
		output_flush(out);
}

/* Commits, writes, closes and frees, and dies if any of that fails. */
void output_close(struct output *out);

/* Writes all the bytes; false with errno set if it cannot. Safe in a signal handler. */
bool write_all(int fd, struct view bytes);

/* $TMPDIR, or /tmp, or else the current folder. */
const char *temporary_folder(void);

/* An empty, nameless file there, open for reading and writing. */
int open_temporary(void);

/* Returns the descriptor of such a file, back at its start. */
int rewound(int fd);

/* Whether fd is a terminal, and neither NO_COLOR nor TERM=dumb forbids colour. */
bool wants_colour(int fd);
