/* The layouts are those of AwareLock in coreclr/vm/syncblk.h, in a process of 64 bits. */
#include "common/dotnet/locks.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/number.h"

struct monitor {
	uint32_t state, recursion;
	uint64_t thread; /* the owner, as the runtime knows it */
	uint32_t rest[4];
};

enum { IS_HELD = 1, WAITERS_SHIFT = 6, MOST_WAITERS = 1 << 16 };
#define IS_IN_USE UINT32_C(0x80000000) /* in the index of its sync block */

/* .NET 6 has no number of the owner in the monitor, only in its Thread. */
enum { THREAD_ID_PLACE = 432 };

/* Each of the runtime's frames of a wait has the monitor's address; an old wait leaves fewer. */
enum { STACK_WORDS = 256, LEAST_MENTIONS = 3 };

static bool peek(int memory, uint64_t address, void *to, size_t size)
{
	return address <= INT64_MAX && pread(memory, to, size, (off_t)address) == (ssize_t)size;
}

/* 0 unless the address is that of a monitor that is held, and has waiters. */
static pid_t owner_at(int memory, uint64_t address)
{
	struct monitor monitor;
	pid_t owner = 0;

	if (!peek(memory, address, &monitor, sizeof monitor))
		return 0;

	size_t waiters = monitor.state >> WAITERS_SHIFT;

	if (!(monitor.state & IS_HELD) || !monitor.recursion || !waiters || waiters > MOST_WAITERS)
		return 0;
	if (monitor.rest[1] == 0 && monitor.rest[3] & IS_IN_USE)
		return (pid_t)monitor.rest[0];
	if (monitor.rest[1] & IS_IN_USE)
		peek(memory, monitor.thread + THREAD_ID_PLACE, &owner, sizeof owner);
	return owner;
}

/* The file ends with the stack pointer and the program counter, unless the thread is running. */
static uint64_t stack_pointer_of(struct buf *store, pid_t thread)
{
	struct view rest = read_proc(store, thread, "syscall"), last = { 0 }, before = { 0 };
	uint64_t pointer = 0;

	for (struct view word; (word = view_word(&rest)).len > 0; last = word)
		before = last;
	parse_hex(before, &pointer);
	return pointer;
}

static bool find_wait(int memory, uint64_t stack_pointer, struct lock_wait *wait)
{
	uint64_t words[STACK_WORDS];

	if (!peek(memory, stack_pointer, words, sizeof words))
		return false;
	for (size_t i = 0; i < STACK_WORDS; i++) {
		size_t mentions = 0;

		for (size_t j = i; j < STACK_WORDS; j++)
			mentions += words[j] == words[i];
		if (mentions >= LEAST_MENTIONS && (wait->owner = owner_at(memory, words[i])))
			return true;
	}
	return false;
}

lock_waits read_lock_waits(pid_t process)
{
	char *path = text_printf("/proc/%d/mem", process);
	int memory = open(path, O_RDONLY | O_CLOEXEC);
	task_list threads = list_threads(process);
	struct buf store = { 0 };
	lock_waits waits = { 0 };

	for (size_t i = 0; memory >= 0 && i < threads.len; i++) {
		pid_t id = threads.at[i].id;
		struct lock_wait wait = { .waiter = innermost_id(&store, id) };

		wait.sleeps = read_status_number(&store, id, "voluntary_ctxt_switches:");
		if (find_wait(memory, stack_pointer_of(&store, id), &wait) &&
		    wait.owner != wait.waiter)
			ARRAY_PUSH(waits, wait);
	}
	close(memory);
	buf_free(&store);
	free(threads.at);
	free(path);
	return waits;
}

const struct lock_wait *lock_wait_of(lock_waits waits, pid_t thread)
{
	FOR_EACH (wait, waits)
		if (wait->waiter == thread)
			return wait;
	return NULL;
}
