/* What the span programs, counter-filter and heap-filter make of events, and a runtime's reply. */
#include <unistd.h>

#include "cmd/counter-filter/counters.h"
#include "cmd/heap-filter/findings.h"
#include "cmd/heap-filter/roots.h"
#include "cmd/span-explain/explain.h"
#include "cmd/span-explain/findings.h"
#include "cmd/span-filter/rows.h"
#include "common/dotnet/ipc.h"
#include "tests/fuzz/harness.h"

static void read_heap(struct events *in, bool has_graph)
{
	struct snapshot snapshot = { .has_graph = has_graph };

	snapshot_read(&snapshot, in);
	stacks_write(find_types(&snapshot));
	if (!has_graph)
		return;
	stacks_write(find_roots(&snapshot, VIEW("Item")));
	write_hangs_and_leaks(&snapshot, &snapshot);
}

static void diagnose(void *in)
{
	struct explanation all = { 0 };

	explain(&all, in);
	write_findings(&standard_output, &all, (struct additions){ 0 });
}

/* Its temporary file gets the next descriptor, and stays open if it dies. */
static void diagnose_and_close(struct events *in)
{
	int next = dup(STDERR_FILENO);

	close(next);
	if (attempt(diagnose, in))
		close(next);
}

/* The subset that TraceStart names chooses the filter. */
void fuzz_one(struct input *input)
{
	struct event_choice choice = { EVERY_EVENT };
	struct view start = input_peek(input, 64), only = { 0 };

	if (ipc_parse_reply(start).size > start.len)
		abort();

	struct events in = events_open_input(input, "spans waits counters heap roots");

	payload_find_string(&in.payload, VIEW("only"), &only);
	if (view_is(only, "spans"))
		write_spans(&in, &choice);
	else if (view_is(only, "waits"))
		diagnose_and_close(&in);
	else if (view_is(only, "counters"))
		write_counters(&in, &choice);
	else
		read_heap(&in, view_is(only, "roots"));
	events_close(&in);
}
