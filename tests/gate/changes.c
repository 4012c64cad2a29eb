/*
 * changes KIND: a few milliseconds of work, and what CPU time on a shared core might hide.
 * KIND is plain, sleep, lock (waits for one), misses (as many loads, far apart), parallel (two
 * threads), serial (the same threads, one after the other), helped (a second thread does a
 * fifth) or unhelped (it does none).
 */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORDS = 1 << 22, NEAR = 255, LOADS = 400000, REPEATS = 20, PAUSE_US = 40000 };

static uint32_t table[WORDS];
static volatile uint32_t sink;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t is_held;

static void *load(void *mask)
{
	uint32_t at = 0;

	for (uint32_t i = 0; i < LOADS; i++)
		at = (table[at] + i) * 2654435761U >> 10 & *(uint32_t *)mask;
	sink = at;
	return NULL;
}

static void *hold(void *unused)
{
	pthread_mutex_lock(&lock);
	pthread_barrier_wait(&is_held);
	usleep(PAUSE_US);
	pthread_mutex_unlock(&lock);
	return unused;
}

static void *load_often(void *repeats)
{
	for (size_t i = 0; i < *(size_t *)repeats; i++)
		load(&(uint32_t){ NEAR });
	return NULL;
}

static int run_with_help(size_t theirs)
{
	size_t ours = REPEATS + REPEATS / 4 - theirs;
	pthread_t other;

	pthread_create(&other, NULL, load_often, &theirs);
	load_often(&ours);
	return pthread_join(other, NULL);
}

static int run_two_threads(bool at_once)
{
	size_t repeats = REPEATS;
	pthread_t first, second;

	pthread_create(&first, NULL, load_often, &repeats);
	if (!at_once)
		pthread_join(first, NULL);
	pthread_create(&second, NULL, load_often, &repeats);
	if (at_once)
		pthread_join(first, NULL);
	return pthread_join(second, NULL);
}

int main(int argc, char **argv)
{
	const char *kind = argc == 2 ? argv[1] : "plain";
	uint32_t mask = strcmp(kind, "misses") == 0 ? WORDS - 1 : NEAR;
	pthread_t other;

	if (strcmp(kind, "parallel") == 0 || strcmp(kind, "serial") == 0)
		return run_two_threads(kind[0] == 'p');
	if (strcmp(kind, "helped") == 0 || strcmp(kind, "unhelped") == 0)
		return run_with_help(kind[0] == 'h' ? REPEATS / 4 : 0);
	memset(table, argc, sizeof table);
	if (strcmp(kind, "sleep") == 0)
		usleep(PAUSE_US);
	if (strcmp(kind, "lock") == 0) {
		pthread_barrier_init(&is_held, NULL, 2);
		pthread_create(&other, NULL, hold, NULL);
		pthread_barrier_wait(&is_held);
		pthread_mutex_lock(&lock);
	}
	load(&mask);
	return 0;
}
