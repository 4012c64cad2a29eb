#include "cmd/span-explain/findings.h"

#include <inttypes.h>

#include "cmd/span-explain/finding.h"
#include "common/stream/result.h"
#include "common/stream/units.h"

/*
 * A cause is trouble if it takes `mean_ms` of a route's requests. So it is if it keeps threads
 * busy for `share` of the recording, in the user's own method. A load can keep them busy with
 * anything, so that still needs a fifth of `mean_ms`.
 */
static const struct rule {
	const char *kind;
	double mean_ms, share;
} rules[PART_WHOLE + 1] = {
	[PART_RUNNING] = { "cpu", 10, 0.4 },       [PART_QUEUE] = { "starvation", 25, INFINITY },
	[PART_CALL] = { "call", 25, INFINITY },    [PART_SQL] = { "sql", 10, INFINITY },
	[PART_LOCK] = { "lock", 5, 0.25 },         [PART_BLOCKED] = { "starvation", 5, 0.5 },
	[PART_AWAIT] = { "await", 25, INFINITY },  [PART_GC] = { "gc", 10, INFINITY },
	[PART_EXCEPTION] = { "exceptions", 0, 0 },
};

/* For each request; exceptions also for each second. */
enum { MANY_QUERIES = 10, MANY_EXCEPTIONS = 10, MANY_EXCEPTIONS_PER_S = 100 };

/* A route that is this slow has a finding, however many causes share its time. */
enum { SLOW_ROUTE_MS = 50 };

static const double EXCEPTION_MS = 0.02;
static const double GC_SHARE = 0.15, STARVED_SHARE = 0.1, LEAST_SHARE = 0.15;

struct judge {
	const struct explanation *all;
	ARRAY(struct finding) findings; /* at first, one for each cause */
};

/* The slowest request is left out, as the first one pays for the JIT. */
static bool is_slow(const struct cause *cause, const struct cause *route, double mean_ms)
{
	if (route->requests == 1)
		return cause->slow > 0;
	return cause->sum.ms - cause->most_ms >= mean_ms * (double)(route->requests - 1) ||
	       (cause->slow >= 3 && cause->slow * 100 >= route->requests) ||
	       (cause->most_ms >= STUCK_MS && cause->most_ms * 2 >= route->sum.ms);
}

/* Without requests or a host, what a program waits for from its start is its work. */
static bool is_plain_program(const struct explanation *all)
{
	return all->has_start && all->requests == 0 && !all->has_host;
}

static bool is_trouble_outside(const struct explanation *all, const struct cause *cause)
{
	double share = cause->sum.ms / all->duration_ms;

	switch (cause->label.part) {
	case PART_GC:
		return all->paused_ms >=
			       all->duration_ms * GC_SHARE * (cause->label.where ? 1 : 3) &&
		       cause->sum.ms * 4 >= all->paused_ms;
	case PART_BLOCKED:
		return share >= LEAST_SHARE && all->starved_ms >= all->duration_ms * STARVED_SHARE;
	case PART_AWAIT:
	case PART_CALL:
	case PART_SQL:
		return share >= LEAST_SHARE && is_plain_program(all);
	default:
		return cause->label.where &&
		       share >= (is_plain_program(all) ? LEAST_SHARE
						       : rules[cause->label.part].share);
	}
}

static bool is_trouble(const struct explanation *all, const struct finding *finding)
{
	const struct cause *cause = finding->cause, *route = finding->route;
	const struct rule *rule = &rules[cause->label.part];

	if (cause->label.part == PART_EXCEPTION)
		return (double)cause->sum.count >=
			       all->duration_ms / 1000 * MANY_EXCEPTIONS_PER_S ||
		       (route && cause->sum.count >= route->requests * MANY_EXCEPTIONS);
	if (!route)
		return is_trouble_outside(all, cause);
	if (cause->label.part == PART_QUEUE && !cause->label.where)
		return false; /* no thread was blocked: the CPU is short, and that has its own cause
			       */
	if (finding->is_repeated)
		return true;
	if (cause->sum.ms < route->sum.ms * LEAST_SHARE && cause->slow * 2 <= route->slow)
		return false; /* it explains neither the route's mean nor its slow requests */
	if (cause->label.part == PART_LOCK && cause->label.what)
		return is_slow(cause, route, SLOW_ROUTE_MS); /* a library locks while it warms up */
	return is_slow(cause, route, rule->mean_ms) ||
	       (cause->label.where && cause->sum.ms >= all->duration_ms * rule->share &&
		cause->sum.ms >= rule->mean_ms / 5 * (double)route->requests);
}

/* Waits that are only slow also end, and then some of those that ended are about as long. */
static bool is_hang(const struct explanation *all, const struct cause *cause)
{
	size_t part = cause->label.part;

	if (cause->stuck == 0 || cause->sum.stuck_ms < 2 * cause->sum.longest_ms)
		return false;
	if (part == PART_AWAIT)
		return cause->route || is_plain_program(all);
	return part == PART_LOCK ||
	       (part == PART_BLOCKED && all->starved_ms * 2 < cause->sum.stuck_ms);
}

/* Inlining hides the holder in some samples, so a method other than the waiter counts more. */
static size_t holder_of(const struct explanation *all, size_t waiter)
{
	size_t holder = 0;
	uint64_t most = 0;

	FOR_EACH (cause, all->causes) {
		uint64_t votes = cause->sum.count * (cause->label.what == waiter ? 1 : 4);

		if (cause->label.part == PART_HOLDER && cause->label.where == waiter &&
		    cause->label.what && votes > most) {
			holder = cause->label.what;
			most = votes;
		}
	}
	return holder;
}

static struct finding judge_cause(const struct explanation *all, const struct cause *cause)
{
	struct finding finding = { cause, causes_find_route(&all->causes, cause->route),
				   .where = cause->label.where, .cost_ms = cause->sum.ms };
	size_t part = cause->label.part;

	if (!rules[part].kind)
		return finding;
	if (!finding.where && cause->route)
		finding.where = all->places.owner_of.at[cause->route];
	if (part == PART_EXCEPTION)
		finding.cost_ms = (double)cause->sum.count * EXCEPTION_MS;
	finding.is_repeated = part == PART_SQL && cause->route &&
			      cause->sum.count >= cause->requests * MANY_QUERIES;
	for (size_t i = 0; part == PART_LOCK && i < all->deadlock.len; i++)
		finding.is_deadlock |= all->deadlock.at[i] == cause->label.where;
	finding.is_hang = finding.is_deadlock || is_hang(all, cause);
	if (finding.is_hang || is_trouble(all, &finding))
		finding.kind = finding.is_hang ? "hang" : rules[part].kind;
	if (finding.kind && part == PART_LOCK)
		finding.holder = holder_of(all, cause->label.where);
	return finding;
}

/* Makes the largest cause of a slow route its finding, unless it has one. */
static void judge_route(struct judge *judge, struct finding *whole)
{
	struct finding *largest = NULL;

	if (!is_slow(whole->cause, whole->cause, SLOW_ROUTE_MS) || !judge->all->has_waits)
		return;
	FOR_EACH (finding, judge->findings) {

		if (finding->route != whole->cause || finding->cause->label.part >= PART_OTHER)
			continue;
		if (finding->kind)
			return;
		if (!largest || finding->cost_ms > largest->cost_ms)
			largest = finding;
	}
	if (whole->cause->sum.ms < SLOW_ROUTE_MS * (double)whole->cause->requests)
		return;
	if (largest && largest->cause->label.part != PART_QUEUE)
		largest->kind = rules[largest->cause->label.part].kind;
	else
		whole->kind = "unjudged";
}

/* Whether the second cause is only an effect of the first. */
static bool explains(const struct finding *first, const struct finding *second)
{
	size_t part = second->cause->label.part;
	bool is_here = second->where == first->where;
	/* Each query and each exception also computes, and takes locks, inside its library. */
	bool is_inner_lock = part == PART_LOCK && second->cause->label.what && !second->is_hang;

	switch (first->cause->label.part) {
	case PART_LOCK:
		return (first->is_deadlock && second->is_deadlock) ||
		       ((part == PART_RUNNING || part == PART_BLOCKED || part == PART_QUEUE) &&
			!second->is_hang &&
			(is_here || (first->holder && second->where == first->holder)));
	case PART_BLOCKED:
		return !second->where && second->cause->label.what == first->cause->label.what &&
		       part == PART_BLOCKED;
	case PART_EXCEPTION:
		return is_here && (part == PART_RUNNING || is_inner_lock) &&
		       first->cost_ms * 100 >= second->cost_ms;
	case PART_GC:
		/* A thread that stays in the allocator looks blocked, but in nothing that has a
		 * name. */
		return (part == PART_RUNNING || part == PART_BLOCKED) &&
		       !second->cause->label.what && is_here &&
		       first->cost_ms * 5 >= second->cost_ms;
	default:
		if (strcmp(first->kind, "startup") == 0)
			return part == PART_RUNNING && !second->route &&
			       second->cost_ms < first->cost_ms;
		return is_here && first->cause->label.part == PART_SQL &&
		       (part == PART_RUNNING ? first->is_repeated : is_inner_lock);
	}
}

static int by_cost(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (!a->kind != !b->kind)
		return a->kind ? -1 : 1;
	if (a->cost_ms != b->cost_ms)
		return a->cost_ms > b->cost_ms ? -1 : 1;
	return ORDER(a->cause, b->cause);
}

/* One trouble is one finding, whatever routes it is on and whatever effects it has. */
static void merge(struct judge *judge, bool by_effect)
{
	ARRAY_SORT(judge->findings, by_cost);
	FOR_EACH (first, judge->findings) {
		for (struct finding *other = judge->findings.at;
		     first->kind && other < ARRAY_END(judge->findings); other++) {
			bool is_twin = other->kind && other->where == first->where &&
				       first->cause->label.part != PART_WHOLE &&
				       strcmp(other->kind, first->kind) == 0;

			if (other == first || !(by_effect ? explains(first, other) : is_twin))
				continue;
			/* EF Core takes up to a second to tell of its queries. */
			if (!by_effect && other->cause->label.part == PART_SQL &&
			    !first->cause->label.what) {
				first->cause = other->cause;
				first->route = other->route;
				first->is_repeated = other->is_repeated;
			}
			first->cost_ms += other->cost_ms;
			other->cost_ms = 0;
			other->kind = NULL;
		}
	}
}

static void judge_causes(struct judge *judge)
{
	const struct explanation *all = judge->all;
	struct finding start = { .kind = "startup" };

	FOR_EACH (cause, all->causes) {
		if (cause->label.part < PART_RUNTIME || cause->label.part > PART_CONSTRUCTOR) {
			ARRAY_PUSH(judge->findings, judge_cause(all, cause));
			continue;
		}
		start.cost_ms += cause->sum.ms;
		if (!start.cause || cause->sum.ms > start.cause->sum.ms)
			start.cause = cause;
	}
	if (start.cause && start.cost_ms >= SLOW_MS) {
		start.where = start.cause->label.where;
		ARRAY_PUSH(judge->findings, start);
	}
	FOR_EACH (finding, judge->findings)
		if (finding->cause->label.part == PART_WHOLE)
			judge_route(judge, finding);
	merge(judge, false);
	merge(judge, true);
	FOR_EACH (finding, judge->findings) {
		struct buf text = { 0 };

		if (!finding->kind)
			continue;
		add_sentences(&text, all, finding);
		finding->message = buf_str(&text);
		finding->method = name_of(&all->places, finding->where);
	}
}

static void add_unjudged(struct judge *judge, const char *message)
{
	ARRAY_PUSH(judge->findings, (struct finding){ .kind = "unjudged",
						      .cost_ms = -(double)judge->findings.len - 1,
						      .method = "",
						      .message = message });
}

/* Whether the trace has waits in that method, and so knows better whether they end. */
static bool has_seen_waits(const struct explanation *all, const char *method)
{
	FOR_EACH (cause, all->causes)
		if (cause->label.part < PART_GC && (cause->sum.count > 0 || is_hang(all, cause)) &&
		    (*method ? strcmp(name_of(&all->places, cause->label.where), method) == 0
			     : cause->route && cause->label.part == PART_AWAIT))
			return true;
	return false;
}

static void add_file(struct judge *judge, const char *path)
{
	struct tsv_reader *in = tsv_open_path(path);
	size_t kind = tsv_require(in, "finding"), status = result_require(in);
	size_t where = tsv_require(in, "where"), cost = tsv_find(in, "cost_ms");

	while (tsv_next(in)) {
		struct finding finding = { .kind = view_dup(tsv_cell(in, kind)),
					   .method = view_dup(tsv_cell(in, where)),
					   .message = view_dup(tsv_cell(in, status + 1)) };

		if (strcmp(finding.kind, "hang") == 0) {
			if (has_seen_waits(judge->all, finding.method))
				continue;
			finding.cost_ms = judge->all->duration_ms;
		}
		tsv_real(in, cost, &finding.cost_ms);
		if (result_status(in, status) == STATUS_FAIL)
			ARRAY_PUSH(judge->findings, finding);
		else if (result_status(in, status) != STATUS_PASS)
			add_unjudged(judge, finding.message);
	}
	tsv_close(in);
}

static void add_gaps(struct judge *judge)
{
	const struct explanation *all = judge->all;

	if (all->is_cut)
		add_unjudged(judge,
			     "The trace is cut, as when the process is killed, so its end and the "
			     "names of older methods are missing.");
	if (all->lost > 0)
		add_unjudged(judge, "The trace has lost events, so times may be wrong.");
	if (!all->has_samples)
		add_unjudged(judge, "Computing and sleeping could not be judged: the trace has no "
				    "samples. Record with --trace cpu.");
	if (!all->has_waits)
		add_unjudged(judge,
			     "Awaits, locks and the thread pool could not be judged: the trace has "
			     "no such events. Record with --trace waits.");
	if (all->requests == 0 && !is_plain_program(all))
		add_unjudged(judge,
			     "No request arrived in the trace, so what requests wait for could "
			     "not be judged. Record under load.");
}

static void write_finding(struct tsv_writer *out, const struct finding *finding, enum status status)
{
	tsv_put_str(out, finding->kind);
	result_put(out, &(struct tally){ 0 }, status, view_of(finding->message));
	tsv_put_str(out, finding->method);
	tsv_put_fixed(out, finding->cost_ms > 0 ? finding->cost_ms : NAN, 1);
	tsv_end_row(out);
}

void write_findings(struct output *to, const struct explanation *all, struct additions additions)
{
	struct judge judge = { .all = all };
	struct header header = { 0 };
	struct finding none = { .kind = "none", .method = "" };

	judge_causes(&judge);
	for (size_t i = 0; i < additions.files.len; i++)
		add_file(&judge, additions.files.at[i]);
	for (size_t i = 0; i < additions.unjudged.len; i++)
		add_unjudged(&judge, additions.unjudged.at[i]);
	add_gaps(&judge);
	ARRAY_SORT(judge.findings, by_cost);
	header_add_words(&header, "finding status message where cost_ms");

	struct tsv_writer out = tsv_start(to, &header);

	FOR_EACH (finding, judge.findings)
		if (finding->kind)
			write_finding(&out, finding,
				      strcmp(finding->kind, "unjudged") == 0 ? STATUS_SKIP
									     : STATUS_FAIL);
	if (judge.findings.len > 0 && judge.findings.at[0].kind)
		return;
	none.message =
		text_printf("Nothing found in %" PRIu64 " request%s over %s.", all->requests,
			    all->requests == 1 ? "" : "s", readable(all->duration_ms, UNIT_MS));
	write_finding(&out, &none, STATUS_PASS);
}
