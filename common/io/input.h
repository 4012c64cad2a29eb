/* Buffered reading of a file, pipe or FIFO: plain, zstd or gzip, told by content. */
#pragma once

#include "common/base/buf.h"
#include "common/io/failure_line.h"
#include "common/io/source.h"

enum {
	INPUT_BLOCK = 128 << 10, /* stays in the processor's cache between a read and its use */
	INPUT_MAX_LINE = 64 << 20,
	INPUT_PADDING = 64, /* line feeds after the window, for scans and vector loads */
};

struct input {
	char *name;         /* for messages: the path, or "stdin" */
	uint64_t line;      /* the number of the line last read */
	struct view window; /* bytes read and not yet skipped */
	uint64_t delivered; /* bytes that have entered the window, after decompression */
	uint64_t file_size; /* of a regular file as it is stored; otherwise 0 */
	bool keep_damage;   /* end the input at damage, and leave the caller to report it */
	const char *damage; /* why the input ended early (a read error, cut zstd), or NULL */
	struct await await;
	struct source *source; /* private, as is the rest */
	struct buf store;
	char *failure; /* a failure line that was taken off the end of the window */
};

/* "-" is standard input. Nothing is read yet. Dies if the file cannot be opened. */
struct input *input_open(const char *path);

/* input_close closes the descriptor. */
struct input *input_from_fd(int fd, const char *name);

/* The bytes must outlive the input. */
struct input *input_from_memory(struct view bytes, const char *name);

void input_close(struct input *in);

/*
 * Reads once more, and returns false at the end. The window grows but may move, which spoils
 * every view into it. Standard output is flushed first if the read could wait.
 */
bool input_fill(struct input *in);

/* The window, with at least `want` bytes unless the input ends. Memory follows the bytes read. */
static inline struct view input_peek(struct input *in, size_t want)
{
	while (in->window.len < want && input_fill(in))
		;
	return in->window;
}

/* Passes `line` on and exits if it is a failure line. For readers that find lines themselves. */
void relay_failure(const struct input *in, struct view line);

/* Drops bytes from the window's front. They stay readable until the next fill. */
static inline void input_skip(struct input *in, size_t count)
{
	in->window.at += count;
	in->window.len -= count;
}

/*
 * Moves the first `count` bytes of the window to `piece`, an input from empty memory, in place of
 * what it had. They are not copied, and another thread may then read them.
 */
void input_hand_over(struct input *in, size_t count, struct input *piece);

/* How many bytes have been skipped. */
static inline uint64_t input_offset(const struct input *in)
{
	return in->delivered - in->window.len;
}

/* Waits up to `ms` for more of a live input, and says whether none came and the window is empty. */
bool input_is_idle(struct input *in, int ms);

/* How much of a regular file has been read, from 0 to 1; negative for anything else. */
double input_progress(const struct input *in);
