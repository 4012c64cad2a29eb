/* A service under a load. It starts as the leader of a tree, and then makes way for the load. */
#pragma once

#include "common/io/pattern.h"
#include "common/proc/tree.h"

/* It starts zeroed but for `ready`, and ends with service_free. */
struct service {
	struct pattern *ready;
	bool is_ready;
	word_list variables; /* NAME=VALUE, for the load: the pattern's groups and service_pid */
	struct buf line;
};

/* Show it all that the service prints. */
void service_see(struct service *service, struct view bytes);

/*
 * As tree_await_leader, but it also ends when the leader is ready. That is then the tree's
 * `service`, and the load is to be started as its leader.
 */
enum ending service_await(struct service *service, struct tree *tree, double timeout);

/* For a tree that has been stopped and drained. If the service failed, adds how and returns true.
 */
bool service_describe_failure(struct buf *to, const struct service *service,
			      const struct tree *tree);

/* Adds that it did not get ready in time. */
void service_describe_timeout(struct buf *to, const struct service *service, double timeout);

void service_free(struct service *service);
