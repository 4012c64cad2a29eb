/*
 * Buffered writing in whole records. Add to `buf`, then call output_commit. A failed write ends
 * the program, and a program that dies still writes what it had committed.
 */
#pragma once

#include <signal.h>

#include "common/base/buf.h"
#include "common/io/seal.h"

enum { OUTPUT_BLOCK = 128 << 10 };

struct output {
	struct buf buf;
	size_t committed;
	int fd;    /* negative once closed, or after a failed write */
	int error; /* of that write */
	const char *name;
	bool started;               /* some bytes have been written */
	bool widened;               /* a pipe has been asked for more room */
	volatile sig_atomic_t busy; /* a write is under way, so a line may be half written */
	void (*volatile after_write)(void); /* what a signal that came meanwhile left to do */
	struct seal seal;                   /* only standard output has one */
};

/* The only way to standard output: stdio would pass rows and the failure line. */
extern struct output standard_output;

/* Creates or empties a file. The path must outlive the output. */
struct output *output_create(const char *path);

/* Writes what is committed. */
void output_flush(struct output *out);

static inline void output_commit(struct output *out)
{
	out->committed = out->buf.len;
	if (out->committed >= OUTPUT_BLOCK)
		output_flush(out);
}

/* Commits, writes, closes and frees, and dies if any of that fails. */
void output_close(struct output *out);

/* Writes all the bytes; false with errno set if it cannot. Safe in a signal handler. */
bool write_all(int fd, struct view bytes);

/* $TMPDIR, or /tmp. */
const char *temporary_folder(void);

/* An empty, nameless file there, open for reading and writing. */
int open_temporary(void);

/* Whether fd is a terminal, and neither NO_COLOR nor TERM=dumb forbids colour. */
bool wants_colour(int fd);
