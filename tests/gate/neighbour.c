/* neighbour SECONDS: takes the cores in bursts, as another job on a shared runner does. */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { PROCESSES = 3, LONGEST_MS = 150 };

static long milliseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

int main(int argc, char **argv)
{
	long end = milliseconds() + 1000 * (argc == 2 ? strtol(argv[1], NULL, 10) : 0);
	unsigned number = 1;

	while (number < PROCESSES && fork() == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		number++;
	}
	srandom(number);
	while (milliseconds() < end) {
		for (long until = milliseconds() + random() % LONGEST_MS; milliseconds() < until;)
			continue;
		usleep((unsigned)(random() % LONGEST_MS) * 1000);
	}
	return 0;
}
