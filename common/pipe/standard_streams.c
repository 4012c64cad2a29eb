#include "common/pipe/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/fail.h"

void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
			die_errno("/dev/null");
}
