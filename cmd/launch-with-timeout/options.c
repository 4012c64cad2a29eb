#include "cmd/launch-with-timeout/options.h"

#include <signal.h>

#include "common/proc/process.h"

struct launch_options options = {
	.parallel = 1,
	.timeout_signal = SIGTERM,
	.kill_after = GRACE_S,
	.dump_timeout = 5,
};
