#include <inttypes.h>

#include "cmd/span-explain/finding.h"
#include "common/stream/units.h"

static const char *in_ms(double ms)
{
	return readable(ms, UNIT_MS);
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void add_method(struct buf *to, const struct explanation *all, size_t where)
{
	size_t caller = where ? all->places.owner_of.at[where] : 0;

	if (caller && caller == where) { /* a lambda goes by the name of its route */
		buf_add_str(to, "The handler of ");
		caller = 0;
	}

	buf_add_str(to, where ? name_of(&all->places, where) : "Code without a name");
	if (caller)
		buf_printf(to, ", called by %s,", name_of(&all->places, caller));
}

/* The first sentence, after its subject. */
static void add_trouble(struct buf *to, const struct explanation *all,
			const struct finding *finding)
{
	static const struct {
		const char *verb, *before_what, *without_what;
	} words[PART_EXCEPTION + 1] = {
		[PART_RUNNING] = { "computes", "", "" },
		[PART_QUEUE] = { "blocks threads of the pool", " in ", "" },
		[PART_CALL] = { "waits for a call", " to ", "" },
		[PART_SQL] = { "waits for", " the query ", " its database" },
		[PART_LOCK] = { "waits for a lock", " inside ", "" },
		[PART_BLOCKED] = { "blocks threads of the pool", " in ", "" },
		[PART_AWAIT] = { "waits at an await", " of ", "" },
		[PART_GC] = { "allocates, and so sets off the GC", "", "" },
		[PART_EXCEPTION] = { "throws", " ", " exceptions" },
	};
	const struct cause *cause = finding->cause;
	struct label label = cause->label;

	if (finding->is_repeated)
		buf_printf(to, " runs one query up to %" PRIu64 " times in a request: ",
			   cause->most_count);
	else
		buf_printf(to, " %s%s", words[label.part].verb,
			   label.what ? words[label.part].before_what
				      : words[label.part].without_what);
	buf_add_str(to, name_of(&all->places, label.what));
	if (finding->holder && !label.what)
		buf_printf(to, " that is held in %s", name_of(&all->places, finding->holder));
	buf_add_str(to, finding->is_hang ? ", and does not go on. " : ". ");
}

static void add_evidence(struct buf *to, const struct explanation *all,
			 const struct finding *finding)
{
	const struct cause *cause = finding->cause, *route = finding->route;
	const char *name = name_of(&all->places, cause->route);
	uint64_t stuck = MAX(cause->stuck, 1), count = cause->sum.count;

	if (finding->is_deadlock)
		buf_printf(to, "It had lasted %s when the trace ended.",
			   in_ms(cause->sum.stuck_ms));
	else if (finding->is_hang)
		buf_printf(to, "%s %s%s%s%s had not ended with the trace, after up to %s.",
			   readable_count(stuck), route ? "request" : "wait", plural(stuck),
			   route ? " to " : "", name, in_ms(cause->sum.stuck_ms));
	else if (cause->label.part == PART_EXCEPTION && route)
		buf_printf(to, "%s exception%s came in %s request%s to %s.", readable_count(count),
			   plural(count), readable_count(cause->requests), plural(cause->requests),
			   name);
	else if (cause->label.part == PART_EXCEPTION)
		buf_printf(to, "%s exception%s came in %s.", readable_count(count), plural(count),
			   in_ms(all->duration_ms));
	else if (route)
		buf_printf(to,
			   "That takes %.0f%% of the time of %s: %s on average and up to %s, over "
			   "%s request%s.",
			   fmin(100 * cause->sum.ms / route->sum.ms, 100), name,
			   in_ms(cause->sum.ms / (double)route->requests), in_ms(cause->most_ms),
			   readable_count(route->requests), plural(route->requests));
	else
		buf_printf(to, "%s %s in a trace of %s.",
			   cause->label.part == PART_GC ? "Its GCs pause the process for"
							: "That takes",
			   in_ms(cause->sum.ms), in_ms(all->duration_ms));
}

static void add_pool(struct buf *to, const struct explanation *all)
{
	buf_printf(to, " Up to %s thread%s of the pool stood still",
		   readable_count(all->most_blocked), plural(all->most_blocked));
	if (all->starved_ms >= 1)
		buf_printf(to, ", and queued work waited behind them for %s",
			   in_ms(all->starved_ms));
	buf_add_char(to, '.');
}

static void add_deadlock(struct buf *to, const struct explanation *all)
{
	buf_printf(to, "A deadlock: %s waits", name_of(&all->places, all->deadlock.at[0]));
	for (size_t i = 1; i <= all->deadlock.len; i++)
		buf_printf(to, " for a lock that %s holds%s",
			   name_of(&all->places, all->deadlock.at[i % all->deadlock.len]),
			   i < all->deadlock.len ? ", which waits" : ". ");
}

static void add_startup(struct buf *to, const struct explanation *all, const struct cause *largest)
{
	static const char *const words[] = { "the runtime's start", "loading assemblies",
					     "loading types", "the JIT", "static constructors" };
	double ms[LENGTH_OF(words)] = { 0 };

	FOR_EACH (cause, all->causes)
		if (cause->label.part >= PART_RUNTIME && cause->label.part <= PART_CONSTRUCTOR)
			ms[cause->label.part - PART_RUNTIME] += cause->sum.ms;
	buf_add_str(to, "Start-up spends");
	for (size_t i = 0; i < LENGTH_OF(ms); i++)
		buf_printf(to, "%s %s in %s",
			   i == 0                  ? ""
			   : i + 1 < LENGTH_OF(ms) ? ","
						   : " and",
			   in_ms(ms[i]), words[i]);
	buf_printf(to, ". The largest step is %s, with %s.",
		   largest->label.what ? name_of(&all->places, largest->label.what) : words[0],
		   in_ms(largest->sum.ms));
}

void add_sentences(struct buf *to, const struct explanation *all, const struct finding *finding)
{
	size_t part = finding->cause->label.part;

	if (part == PART_WHOLE) {
		buf_printf(to, "%s is slow, but the trace does not show why.",
			   name_of(&all->places, finding->cause->route));
		return;
	}
	if (part >= PART_RUNTIME && part <= PART_CONSTRUCTOR) {
		add_startup(to, all, finding->cause);
		return;
	}
	if (finding->is_deadlock) {
		add_deadlock(to, all);
	} else {
		add_method(to, all, finding->where);
		add_trouble(to, all, finding);
	}
	add_evidence(to, all, finding);
	if (part == PART_BLOCKED || part == PART_QUEUE)
		add_pool(to, all);
}
