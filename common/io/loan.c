#include "common/io/loan.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "common/base/alloc.h"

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

static bool is_invited(int fd)
{
	struct flock lock = invitation(F_WRLCK);

	return fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type == F_RDLCK &&
	       lock.l_start == LOCKED_BYTE;
}

/* Not from malloc, which would use the pages again while the pipe still has them. */
static bool make_ring(struct loan *loan)
{
	void *ring =
		mmap(NULL, RING_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	loan->ring = ring == MAP_FAILED ? NULL : ring;
	return loan->ring != NULL;
}

/*
 * How many bytes from `next` on are known to have been read. The invitation is checked after the
 * count, so it was our reader who took them.
 */
static size_t free_room(struct loan *loan, int fd)
{
	int unread = 0;

	loan->is_off = ioctl(fd, FIONREAD, &unread) != 0 || !is_invited(fd) ||
		       (!loan->ring && !make_ring(loan));
	return loan->is_off ? 0 : RING_SIZE - MIN(MAX((size_t)unread, loan->next), RING_SIZE);
}

/* Returns how many of the bytes the pipe has taken. */
static size_t splice_all(struct loan *loan, int fd, struct view bytes)
{
	char *copy = memcpy(loan->ring + loan->next, bytes.at, bytes.len);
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
	return done;
}

struct view loan_lend(struct loan *loan, int fd, struct view bytes)
{
	loan->offered += bytes.len;
	while (bytes.len > 0 && !loan->is_off && loan->offered > BUSY_AFTER) {
		size_t room = free_room(loan, fd);

		if (room == 0)
			break;
		bytes = view_after(bytes, splice_all(loan, fd, view_first(bytes, room)));
	}
	return bytes;
}

void loan_end(struct loan *loan)
{
	if (loan->ring)
		munmap(loan->ring, RING_SIZE);
	*loan = (struct loan){ .is_off = true };
}
