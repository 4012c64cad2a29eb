#include "common/proc/service.h"

#include "common/base/text.h"
#include "common/proc/procfs.h"

enum { LONGEST_LINE = 64 << 10 };

/* Each named group becomes a variable. */
static void keep_groups(struct service *service, struct view line)
{
	for (uint32_t group = 1; group <= service->ready->group_count; group++) {
		const char *name = pattern_group_name(service->ready, group);
		struct view value = pattern_group(service->ready, line, group);

		if (name)
			ARRAY_PUSH(service->variables,
				   text_printf("%s=%.*s", name, VIEW_ARGS(value)));
	}
}

/* In `./serve; rm lock` a shell stays, and waits for the one child that has printed the line. */
static pid_t find_service(pid_t first)
{
	task_list processes = list_descendants(0);
	struct buf io = { 0 };
	size_t writers = 0;
	pid_t writer = 0;
	struct task shell;

	FOR_EACH (task, processes) {
		if (task->parent == first && task->state != 'Z' &&
		    !view_find(read_proc(&io, task->id, "io"), "wchar: 0\n")) {
			writer = task->id;
			writers++;
		}
	}
	buf_free(&io);
	free(processes.at);
	return writers == 1 && read_task(first, &shell) && strcmp(shell.name, "sh") == 0 ? writer
											 : first;
}

/* A line that has not ended counts only if no more of it could change the match. */
static void try_line(struct service *service, bool has_ended)
{
	struct buf text = { 0 };
	int result;

	text_add_printable(&text, buf_view(&service->line));
	text.len -= has_ended && view_ends_with(buf_view(&text), "\r");
	result = pattern_search(service->ready, buf_view(&text), 0,
				has_ended ? 0 : PCRE2_PARTIAL_HARD);
	if (result < PCRE2_ERROR_PARTIAL)
		die("%s", pattern_trouble(service->ready, result));
	if (result >= 0) {
		service->is_ready = true;
		keep_groups(service, buf_view(&text));
	}
	if (has_ended || service->line.len > LONGEST_LINE)
		service->line.len = 0;
	buf_free(&text);
}

void service_see(struct service *service, struct view bytes)
{
	for (struct view part;
	     !service->is_ready && bytes.len > 0 && view_split(&bytes, '\n', &part);) {
		buf_add(&service->line, part);
		try_line(service, bytes.at != NULL);
	}
}

enum ending service_await(struct service *service, struct tree *tree, double timeout)
{
	double deadline = timeout > 0 ? tree->started + timeout : INFINITY;

	while (!tree->leader_ended && !service->is_ready) {
		if (tree->stop_signal)
			return INTERRUPTED;
		if (!tree_step(tree, deadline))
			return TIMED_OUT;
	}
	if (!tree->leader_ended) {
		ARRAY_PUSH(service->variables,
			   text_printf("service_pid=%d", find_service(tree->leader)));
		tree->service = tree->leader;
	}
	return ENDED_BY_ITSELF;
}

bool service_describe_failure(struct buf *to, const struct service *service,
			      const struct tree *tree)
{
	if (tree->service && !tree->service_failed)
		return false;
	buf_add_str(to, "the service ");
	process_describe(to, tree->service ? tree->service_status : tree->wait_status);
	buf_add_str(to, tree->service       ? " under the load"
			: service->is_ready ? " before the load began"
					    : " before it was ready");
	return true;
}

void service_describe_timeout(struct buf *to, const struct service *service, double timeout)
{
	buf_printf(to, "the service was not ready after %.9g s: no line of its output matched /%s/",
		   timeout, service->ready->source);
}

void service_free(struct service *service)
{
	for (size_t i = 0; i < service->variables.len; i++)
		free(service->variables.at[i]);
	free(service->variables.at);
	buf_free(&service->line);
}
