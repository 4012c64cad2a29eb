/* Which findings fail: not those that the suite accepts, and only one for a commit that moves many.
 */
#include "common/base/text.h"
#include "common/history/history_store.h"

enum { MANY_CASES = 5, SHORTEST_HASH = 7 };

/* An entry of `accept`: CASE@COMMIT, COMMIT or CASE. */
struct acceptance {
	struct view name; /* empty for all cases */
	size_t commit;    /* NOT_FOUND for a case that is retired */
	bool is_used;
};

/* What changed at a commit. */
struct shared {
	size_t cases, series;
	const struct case_record *last_case;
	const struct finding *largest; /* of those that fail */
};

struct settling {
	struct history *history;
	const struct failing *failing;
	ARRAY(struct acceptance) accepted;
	struct shared *commits;
	const struct series *series; /* the rest is about this series */
	struct buf name;             /* its labels and its metric, with slashes between */
	size_t case_len;             /* of the labels */
};

static size_t find_commit(const struct history *history, struct view name)
{
	for (size_t commit = history->commit_count; commit-- > 0;) {
		struct view whole = history_commit(history, commit);

		if (view_equal(name,
			       name.len < SHORTEST_HASH ? whole : view_first(whole, name.len)))
			return commit;
	}
	return NOT_FOUND;
}

static struct acceptance parse_acceptance(const struct history *history, struct view text)
{
	struct view name = text, hash = text;
	bool has_name = view_split_last(&name, '@', &hash);
	size_t commit = find_commit(history, hash);

	return (struct acceptance){ commit == NOT_FOUND ? text
				    : has_name          ? name
							: VIEW(""),
				    commit, false };
}

static void name_series(struct settling *settling)
{
	settling->name.len = 0;
	key_join(&settling->name, settling->series->key, settling->history->columns.keys.len, "/");
	settling->case_len = settling->name.len;
	buf_add_part(&settling->name, "/", settling->series->metric.name);
}

/* A crash cannot be accepted while the case still runs. */
static bool can_retire(const struct history *history, const struct finding *finding)
{
	return finding->judgement.verdict == VERDICT_MISSING ||
	       (finding->judgement.verdict == VERDICT_FAILED &&
		finding->change.at + 1 < history->commit_count);
}

static bool can_accept(const struct finding *finding)
{
	return finding->is_change ||
	       (finding->judgement.verdict == VERDICT_UNCHECKED && finding->change.at != NOT_FOUND);
}

static bool accepts(const struct settling *settling, const struct acceptance *entry,
		    const struct finding *finding)
{
	struct view name = buf_view(&settling->name), rest = view_after(name, entry->name.len);
	const struct change *change = &finding->change;

	if (entry->name.len > 0 && (!view_equal(view_first(name, entry->name.len), entry->name) ||
				    (rest.len > 0 && *rest.at != '/')))
		return false;
	if (entry->commit == NOT_FOUND)
		return can_retire(settling->history, finding);
	return can_accept(finding) && entry->commit > change->last_before &&
	       entry->commit <= change->first_after;
}

static void set_status(struct settling *settling, struct finding *finding)
{
	FOR_EACH (entry, settling->accepted) {
		if (!accepts(settling, entry, finding))
			continue;
		if (!finding->judgement.is_past)
			buf_add_str(more(&finding->remarks.note), "accepted in the suite");
		entry->is_used = finding->judgement.is_past = true;
	}
	finding->status = verdict_status(settling->failing, &finding->judgement);
}

static bool is_step(const struct finding *finding)
{
	return finding->is_change && !finding->change.is_drift &&
	       finding->judgement.verdict != VERDICT_SAME;
}

static void count_case(struct settling *settling, struct finding *finding)
{
	if (!is_step(finding))
		return;

	struct shared *shared = &settling->commits[finding->change.at];

	shared->cases += shared->last_case != settling->series->record;
	shared->last_case = settling->series->record;
}

/* The commit in its range at which the most cases changed, if they are many; or NULL. */
static struct shared *shared_with(const struct settling *settling, const struct finding *finding)
{
	struct shared *most = NULL;

	for (size_t i = finding->change.last_before + 1;
	     is_step(finding) && i <= finding->change.first_after; i++)
		if (settling->commits[i].cases >= (most ? most->cases + 1 : MANY_CASES))
			most = &settling->commits[i];
	return most;
}

static void join_shared(struct settling *settling, struct finding *finding)
{
	struct shared *shared = shared_with(settling, finding);

	if (!shared)
		return;
	shared->series++;
	if (finding->status == STATUS_FAIL &&
	    (!shared->largest ||
	     fabs(finding->judgement.pct) > fabs(shared->largest->judgement.pct)))
		shared->largest = finding;
}

static struct view machine_of(const struct history *history, size_t commit)
{
	const struct history_store *store = history->store;

	return intern_key(&store->texts, store->commits.at[store->order.commits[commit]].machine);
}

static void add_machine(const struct history *history, struct finding *finding)
{
	struct view was = machine_of(history, finding->change.last_before);
	struct view is = machine_of(history, finding->change.first_after);

	if (was.len > 0 && is.len > 0 && !view_equal(was, is))
		buf_printf(more(&finding->remarks.note), "the machine changed there, from %s to %s",
			   was.at, is.at);
}

static void add_way_out(const struct settling *settling, struct finding *finding,
			const struct shared *shared)
{
	const struct history *history = settling->history;
	const struct series *series = settling->series;
	bool is_whole_case =
		can_accept(finding) || series->record->last_pass == NO_COMMIT ||
		history->store->order.places[series->record->last_pass] <= finding->change.at;
	struct view name = buf_view(&settling->name);
	struct buf *note = &finding->remarks.note;

	if (!can_accept(finding) && (!can_retire(history, finding) || name.len == 0))
		return;
	name = view_first(name, shared                                ? 0
				: is_whole_case && settling->case_len ? settling->case_len
								      : name.len);
	buf_printf(more(note), "if it is %s, add to the suite: accept: ['",
		   can_accept(finding) ? "intended" : "retired, and not renamed");
	for (size_t i = 0; i < name.len; i++)
		buf_add(note, name.at[i] == '\'' ? VIEW("''") : view_first(view_after(name, i), 1));
	if (can_accept(finding))
		add_commit(note, shared ? "" : "@", history,
			   shared ? (size_t)(shared - settling->commits) : finding->change.at);
	buf_add_str(note, "']");
}

static void finish(struct settling *settling, struct finding *finding)
{
	const struct shared *shared = shared_with(settling, finding);

	if (shared) {
		buf_printf(more(&finding->remarks.note), "one of %zu series that moved",
			   shared->series);
		add_commit(&finding->remarks.note, " at ", settling->history,
			   (size_t)(shared - settling->commits));
		if (finding->status == STATUS_FAIL && finding != shared->largest)
			finding->status = STATUS_SKIP;
	}
	if (is_step(finding))
		add_machine(settling->history, finding);
	if (finding->status == STATUS_FAIL && settling->history->store->options->suite)
		add_way_out(settling, finding, shared);
}

static void each_finding(struct settling *settling,
			 void (*step)(struct settling *, struct finding *))
{
	FOR_EACH (series, settling->history->series) {
		settling->series = series;
		name_series(settling);
		for (size_t k = 0; k < series->findings.len; k++)
			step(settling, &series->findings.at[k]);
	}
}

void history_settle(struct history *history, const struct failing *failing)
{
	const struct known *known = &history->store->known;
	struct settling settling = { history, failing,
				     .commits = allocate(history->commit_count,
							 sizeof *settling.commits) };

	for (size_t i = 0; i < known->accepted.len; i++)
		ARRAY_PUSH(settling.accepted, parse_acceptance(history, known->accepted.at[i]));
	each_finding(&settling, set_status);
	each_finding(&settling, count_case);
	each_finding(&settling, join_shared);
	each_finding(&settling, finish);
	for (size_t i = 0; i < settling.accepted.len; i++)
		if (!settling.accepted.at[i].is_used)
			warning("%s: accept: %s matches no change, and no case that has stopped",
				history->store->options->suite, quoted(known->accepted.at[i]));
}
