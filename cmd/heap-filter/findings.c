#include "cmd/heap-filter/findings.h"

#include <inttypes.h>

#include "cmd/heap-filter/awaits.h"
#include "cmd/heap-filter/roots.h"
#include "common/dotnet/spelling.h"
#include "common/stream/result.h"
#include "common/stream/units.h"

/* A process grows by less while it warms up. One list that grows is a single large object. */
enum { LEAK_BYTES = 100000, LEAK_OBJECTS = 20, LARGE_LEAK_BYTES = 4000000, MOST_TYPES = 5 };

#define REQUEST "HttpProtocol.ProcessRequests"
#define MAIN ".Main .<Main>$"
#define MEANT_TO_WAIT "WaitForShutdown WebSocket Microsoft.AspNetCore.Http.Connections."
#define MEANT_TO_GROW "MemoryPool ArrayPool"

struct judge {
	struct tsv_writer out;
	struct tally tally;
	struct buf message;
	bool has_host;
	struct intern blamed; /* methods and roots, each of which has one row */
};

static void write_finding(struct judge *self, const char *kind, struct view where)
{
	size_t count = self->blamed.count;

	if (intern_add(&self->blamed, where) == count) {
		tsv_put_str(&self->out, kind);
		result_put(&self->out, &self->tally, STATUS_FAIL, buf_view(&self->message));
		tsv_put(&self->out, where);
		tsv_end_row(&self->out);
	}
	self->message.len = 0;
}

/* A connection waits between requests by design, and so does the background loop of a host. */
static bool should_move(const struct judge *self, struct view chain, struct view where,
			struct view awaited)
{
	if (contains_any(chain, MEANT_TO_WAIT))
		return false;
	if (contains_any(chain, REQUEST))
		return where.len > 0 || !contains_any(awaited, "Pipe Kestrel");
	return where.len > 0 && !contains_any(awaited, "DelayPromise") &&
	       (!self->has_host || contains_any(view_first(chain, strcspn(chain.at, ";")), MAIN));
}

static void judge_chain(struct judge *self, struct stack chain)
{
	struct view rest = chain.text, frame, where = { 0 };
	struct buf methods = { 0 };

	while (view_split(&rest, ';', &frame) && rest.at)
		if (!is_library_name(frame))
			buf_add(buf_separate(&methods, " > "), where = frame);
	if (should_move(self, chain.text, where, frame)) {
		buf_printf(&self->message,
			   "%s awaits a %.*s, and does not go on. Both heap snapshots have %" PRIu64
			   " %s%s there.",
			   where.len ? buf_str(&methods) : "Code without a name", VIEW_ARGS(frame),
			   chain.objects, contains_any(chain.text, REQUEST) ? "request" : "call",
			   chain.objects == 1 ? "" : "s");
		write_finding(self, "hang", where);
	}
	buf_free(&methods);
}

static void judge_awaits(struct judge *self, const struct snapshot *before,
			 const struct snapshot *after)
{
	stack_map earlier = find_awaits(before), later = find_awaits(after);

	for (size_t i = 0; i < after->names.count; i++)
		self->has_host |= view_starts_with(intern_key(&after->names, i),
						   "Microsoft.Extensions.Hosting.");
	stacks_sort(&later);
	FOR_EACH (chain, later) {

		chain->objects = MIN(chain->objects, stacks_find(&earlier, chain->text).objects);
		if (chain->objects > 0)
			judge_chain(self, *chain);
	}
}

/* Those that grew enough, by how much they did, the largest first. */
static stack_map growth_of(stack_map before, stack_map after)
{
	stack_map grown = { 0 };

	for (size_t i = 0; i < after.len; i++) {
		struct stack now = after.at[i], then = stacks_find(&before, now.text);

		now.bytes -= MIN(then.bytes, now.bytes);
		now.objects -= MIN(then.objects, now.objects);
		if (now.bytes >= (now.objects >= LEAK_OBJECTS ? LEAK_BYTES : LARGE_LEAK_BYTES))
			stacks_add(&grown, now);
	}
	stacks_sort(&grown);
	return grown;
}

static void judge_path(struct judge *self, struct view type, struct stack path)
{
	struct view rest = path.text, root;

	view_split(&rest, ';', &root);
	if (contains_any(path.text, MEANT_TO_GROW) || contains_any(root, "[finalizer [no"))
		return;
	buf_printf(&self->message,
		   "%.*s grew by %s and %" PRIu64
		   " objects between the heap snapshots, held by %.*s",
		   VIEW_ARGS(type), readable((double)path.bytes, UNIT_BYTES), path.objects,
		   VIEW_ARGS(root));
	FOR_FIELDS (frame, rest, ';')
		buf_printf(&self->message, " > %.*s", VIEW_ARGS(frame));
	buf_add_char(&self->message, '.');
	write_finding(self, "leak", root);
}

void write_hangs_and_leaks(struct snapshot *before, struct snapshot *after)
{
	struct judge self = { .out = tsv_stdout_words("finding status message where") };
	stack_map types = growth_of(find_types(before), find_types(after));

	judge_awaits(&self, before, after);
	for (size_t i = 0; i < MIN(types.len, MOST_TYPES); i++) {
		struct view type = types.at[i].text;
		stack_map paths = growth_of(find_roots(before, type), find_roots(after, type));

		for (size_t j = 0; j < paths.len; j++)
			judge_path(&self, type, paths.at[j]);
	}
}
