#include "common/io/loan.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "common/base/alloc.h"
#include "common/base/scan.h"

enum {
	RING_SIZE = 5 << 18,  /* more than a wide pipe and a block */
	BUSY_AFTER = 4 << 20, /* a shorter stream would not repay the ring's page faults */
	LOCKED_BYTE = 0x70697065,
};

static struct flock invitation(short type)
{
	return (struct flock){ .l_type = type, .l_start = LOCKED_BYTE, .l_len = 1 };
}

void loan_invite(int fd)
{
	struct flock lock = invitation(F_RDLCK);

	fcntl(fd, F_SETLK, &lock); /* a refusal only costs time */
}

/* Between two readers of ours, there may have been another. */
static bool is_invited(struct loan *loan, int fd)
{
	struct flock lock = invitation(F_WRLCK);

	if (fcntl(fd, F_GETLK, &lock) != 0 || lock.l_type != F_RDLCK || lock.l_start != LOCKED_BYTE)
		return false;
	if (!loan->ring)
		loan->reader = lock.l_pid;
	return lock.l_pid == loan->reader;
}

/* Not from malloc, which would use the pages again while the pipe still has them. */
static bool make_ring(struct loan *loan)
{
	void *ring =
		mmap(NULL, RING_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	loan->ring = ring == MAP_FAILED ? NULL : ring;
	return loan->ring != NULL;
}

/* The invitation is checked after the count, so it was our reader who took the bytes. */
static bool find_room(struct loan *loan, int fd)
{
	int unread = 0;

	loan->is_off = ioctl(fd, FIONREAD, &unread) != 0 || !is_invited(loan, fd) ||
		       (!loan->ring && !make_ring(loan));
	if (!loan->is_off)
		loan->room = RING_SIZE - MIN(MAX((size_t)unread, loan->next), RING_SIZE);
	return loan->room > 0;
}

/* The reader's core has the ring in its cache, and a plain store would wait for each line. */
static char *copy_past_cache(char *to, struct view bytes)
{
	size_t done = 0;

#if defined(__SSE2__)
	done = MIN(-(uintptr_t)to % sizeof(__m128i), bytes.len);
	memcpy(to, bytes.at, done);
	for (; done + sizeof(__m128i) <= bytes.len; done += sizeof(__m128i))
		_mm_stream_si128((__m128i *)(to + done),
				 _mm_loadu_si128((const __m128i *)(bytes.at + done)));
	_mm_sfence();
#endif
	memcpy(to + done, bytes.at + done, bytes.len - done);
	return to;
}

/* Returns how many of the bytes the pipe has taken. */
static size_t splice_all(struct loan *loan, int fd, struct view bytes)
{
	char *copy = copy_past_cache(loan->ring + loan->next, bytes);
	size_t done = 0;

	while (done < bytes.len && !loan->is_off) {
		ssize_t count =
			vmsplice(fd, &(struct iovec){ copy + done, bytes.len - done }, 1, 0);

		if (count >= 0)
			done += (size_t)count;
		else
			loan->is_off = errno != EINTR;
	}
	loan->next = (loan->next + done) % RING_SIZE;
	loan->room -= done;
	return done;
}

struct view loan_lend(struct loan *loan, int fd, struct view bytes)
{
	loan->offered += bytes.len;
	while (bytes.len > 0 && !loan->is_off && loan->offered > BUSY_AFTER &&
	       (loan->room > 0 || find_room(loan, fd)))
		bytes = view_after(bytes, splice_all(loan, fd, view_first(bytes, loan->room)));
	return bytes;
}

void loan_end(struct loan *loan)
{
	if (loan->ring)
		munmap(loan->ring, RING_SIZE);
	*loan = (struct loan){ .is_off = true };
}
