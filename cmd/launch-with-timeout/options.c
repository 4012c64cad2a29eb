#include "cmd/launch-with-timeout/options.h"

#include <signal.h>

struct launch_options options = {
	.parallel = 1,
	.timeout_signal = SIGTERM,
	.kill_after = 2,
	.dump_timeout = 5,
};
