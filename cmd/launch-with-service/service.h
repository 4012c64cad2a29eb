/* The service: its output, which we pass on to stderr, and the line that says that it is ready. */
#pragma once

#include "common/io/pattern.h"
#include "common/proc/child.h"

struct service {
	struct child child;
	int output; /* its stdout and stderr together; negative after their end */
	struct pattern *ready;
	bool is_ready; /* then the pattern's groups and service_pid are in our environment */
	struct buf line;
};

struct service service_start(const char *script, struct pattern *ready);

/* Takes in the output that is waiting, or a part of it. Returns whether there was any. */
bool service_read(struct service *service);

/* As child_finish. It also passes on the last output, and frees the service. */
int service_finish(struct service *service, int signal_number);
