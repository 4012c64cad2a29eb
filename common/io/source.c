#include "common/io/source.h"

#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "common/io/failure_line.h"
#include "common/io/output.h"
#include "common/io/seal.h"

enum { PACKED_BLOCK = 64 << 10, GZIP_WINDOW_BITS = 16 + MAX_WBITS, MOST_BUSY_READS = 16 };

enum packing { UNKNOWN, PLAIN, ZSTD, GZIP };

struct source {
	int fd;
	struct view memory;
	struct await await;
	bool is_file, ended;
	uint64_t size, consumed; /* of a regular file */
	unsigned busy_reads;     /* in a row, that got all they asked for */

	enum packing packing;
	struct view packed; /* read, and not yet unpacked */
	bool inside_frame;
	ZSTD_DStream *zstd;
	z_stream gzip;
	char damage[128];
	char block[];
};

struct source *source_open(int fd, struct view memory)
{
	struct source *source = reallocate(NULL, 1, sizeof *source + PACKED_BLOCK);
	struct stat status;

	*source = (struct source){ .fd = fd, .memory = memory };
	if (fd < 0 || fstat(fd, &status) != 0)
		return source;
	source->is_file = S_ISREG(status.st_mode);
	if (source->is_file)
		source->size = (uint64_t)status.st_size;
	if (S_ISFIFO(status.st_mode))
		loan_invite(fd);
	return source;
}

void source_close(struct source *source)
{
	if (source->fd >= 0)
		close(source->fd);
	if (source->packing == GZIP)
		inflateEnd(&source->gzip);
	ZSTD_freeDStream(source->zstd);
	free(source);
}

const char *source_damage(const struct source *source)
{
	return source->damage[0] ? source->damage : NULL;
}

double source_progress(const struct source *source)
{
	if (!source->is_file)
		return -1;
	return source->consumed < source->size ? (double)source->consumed / (double)source->size
					       : 1;
}

static void set_damage(struct source *source, const char *what, const char *cause)
{
	if (!source_damage(source))
		snprintf(source->damage, sizeof source->damage, "%s: %s", what, cause);
}

static size_t move_bytes(struct view *from, char *to, size_t room)
{
	struct view moved = view_first(*from, room);

	if (moved.len > 0)
		memcpy(to, moved.at, moved.len);
	*from = view_after(*from, moved.len);
	return moved.len;
}

/* Each flush wakes the next program, so behind a busy writer only some reads have one. */
static void flush_unless_busy(struct source *source)
{
	if (source->busy_reads % MOST_BUSY_READS == 0 ||
	    poll(&(struct pollfd){ .fd = source->fd, .events = POLLIN }, 1, 0) <= 0)
		output_flush(&standard_output);
}

static size_t read_raw(struct source *source, char *to, size_t room)
{
	if (source->fd < 0)
		return move_bytes(&source->memory, to, room);
	if (!source->is_file)
		flush_unless_busy(source);
	while (!source->ended) {
		ssize_t count;

		if (source->await.until_ready)
			source->await.until_ready(source->await.context, source->fd);
		failure_check_signal();
		count = read(source->fd, to, room);
		if (count > 0) {
			source->consumed += (size_t)count;
			source->busy_reads = (size_t)count == room ? source->busy_reads + 1 : 0;
			return (size_t)count;
		}
		if (count < 0 && errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = source->fd, .events = POLLIN }, 1, -1);
		} else if (count == 0 || errno != EINTR) {
			source->ended = true;
			if (count < 0)
				set_damage(source, "cannot read", strerror(errno));
			else if (is_unfinished(source->fd))
				set_damage(source, "the input is cut short",
					   "the program that wrote it was killed, or has not "
					   "finished");
		}
	}
	return 0;
}

/* UNKNOWN while more bytes could still make a magic number. */
static enum packing packing_of(struct view start)
{
	static const struct {
		const char *magic;
		unsigned char first_mask;
		enum packing packing;
	} kinds[] = {
		{ "\x28\xB5\x2F\xFD", 0xFF, ZSTD },
		{ "\x50\x2A\x4D\x18", 0xF0, ZSTD }, /* a skippable frame, such as pzstd's first */
		{ "\x1F\x8B", 0xFF, GZIP },
	};
	struct view rest = view_after(start, 1);

	for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
		const char *magic = kinds[i].magic;

		if ((start.at[0] & kinds[i].first_mask) != magic[0])
			continue;
		if (view_starts_with(rest, magic + 1))
			return kinds[i].packing;
		if (view_equal(rest, view_first(view_of(magic + 1), rest.len)))
			return UNKNOWN;
	}
	return PLAIN;
}

/* The window may take half the memory limit. By itself zstd refuses what --long=28 and up write. */
static void start_zstd(struct source *source)
{
	ZSTD_bounds logs = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax);
	size_t most = memory_limit() / 2;

	while (logs.upperBound > logs.lowerBound && (size_t)1 << logs.upperBound > most)
		logs.upperBound--;
	source->zstd = checked(ZSTD_createDStream());
	ZSTD_DCtx_setParameter(source->zstd, ZSTD_d_windowLogMax, logs.upperBound);
}

static void find_packing(struct source *source)
{
	struct view *start = &source->packed;

	start->at = source->block;
	while (source->packing == UNKNOWN) {
		size_t count =
			read_raw(source, source->block + start->len, PACKED_BLOCK - start->len);

		start->len += count;
		source->packing = count ? packing_of(*start) : PLAIN;
	}
	if (source->packing == ZSTD)
		start_zstd(source);
	if (source->packing == GZIP && inflateInit2(&source->gzip, GZIP_WINDOW_BITS) != Z_OK)
		die("out of memory");
}

static size_t unpack_zstd(struct source *source, char *to, size_t room)
{
	ZSTD_inBuffer in = { source->packed.at, source->packed.len, 0 };
	ZSTD_outBuffer out = { to, room, 0 };
	size_t result = ZSTD_decompressStream(source->zstd, &out, &in);

	if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
		set_damage(source, "the zstd window is too large",
			   "it may take half the memory that PERFPIPE_MEMORY_MIB allows");
	else if (ZSTD_isError(result))
		set_damage(source, "bad zstd data", ZSTD_getErrorName(result));
	source->inside_frame = result != 0;
	source->packed = view_after(source->packed, in.pos);
	return out.pos;
}

static size_t unpack_gzip(struct source *source, char *to, size_t room)
{
	z_stream *gzip = &source->gzip;
	int result;

	/* Tapes and some archivers fill the last block with zeros. */
	while (!source->inside_frame && source->packed.at[0] == '\0') {
		source->packed = view_after(source->packed, 1);
		if (source->packed.len == 0)
			return 0;
	}
	gzip->next_in = (const Bytef *)source->packed.at;
	gzip->avail_in = (uInt)source->packed.len;
	gzip->next_out = (Bytef *)to;
	gzip->avail_out = (uInt)room;
	result = inflate(gzip, Z_NO_FLUSH);
	source->inside_frame = result != Z_STREAM_END;
	source->packed = view_after(source->packed, source->packed.len - gzip->avail_in);
	room -= gzip->avail_out;
	if (result == Z_STREAM_END)
		inflateReset(gzip); /* another member may follow */
	else if (result != Z_OK && result != Z_BUF_ERROR)
		set_damage(source, "bad gzip data", gzip->msg ? gzip->msg : zError(result));
	return room;
}

static size_t read_packed(struct source *source, char *to, size_t room)
{
	bool is_zstd = source->packing == ZSTD;

	while (!source_damage(source)) {
		if (source->packed.len > 0 || source->inside_frame) {
			size_t count = (is_zstd ? unpack_zstd : unpack_gzip)(source, to, room);

			if (count > 0)
				return count;
			if (source->packed.len > 0)
				continue;
		}
		source->packed.at = source->block;
		source->packed.len = read_raw(source, source->block, PACKED_BLOCK);
		if (source->packed.len > 0)
			continue;
		if (source->inside_frame)
			set_damage(source, is_zstd ? "bad zstd data" : "bad gzip data",
				   "the file is cut short");
		break;
	}
	return 0;
}

size_t source_read(struct source *source, char *to, size_t room, struct await await)
{
	source->await = await;
	if (source->packing == UNKNOWN)
		find_packing(source);
	if (source->packing != PLAIN)
		return read_packed(source, to, room);
	if (source->packed.len > 0)
		return move_bytes(&source->packed, to, room);
	return read_raw(source, to, room);
}

bool source_is_idle(struct source *source, int ms)
{
	if (source->fd < 0 || source->is_file || source->ended || source->packed.len > 0 ||
	    source->inside_frame)
		return false;
	output_flush(&standard_output);
	return poll(&(struct pollfd){ .fd = source->fd, .events = POLLIN }, 1, ms) == 0;
}
