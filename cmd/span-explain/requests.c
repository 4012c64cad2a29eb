#include "cmd/span-explain/requests.h"

struct request *request_start(const struct clocks *clocks, uint64_t pid)
{
	struct request *request = allocate(1, sizeof *request);

	request->pid = pid;
	request->charged_ms = clocks->now_ms;
	request->paused_ms = paused_ms(clocks->pauses, pid, clocks->now_ms);
	request->starved_ms = clocks->starved_ms;
	return request;
}

struct claim *request_claim(const struct request *request)
{
	for (size_t rank = 0; rank < RANK_NONE; rank++)
		if (request->top[rank])
			return request->top[rank];
	return NULL;
}

struct amount *request_amount(struct request *request, struct label label)
{
	for (size_t i = request->shares.len; i-- > 0;)
		if (memcmp(&request->shares.at[i].label, &label, sizeof label) == 0)
			return &request->shares.at[i].amount;
	ARRAY_PUSH(request->shares, (struct share){ .label = label });
	return &request->shares.at[request->shares.len - 1].amount;
}

/* Most stretches of running have no sample, so methods get the weights of the samples instead. */
static void add_time(struct request *request, struct label label, double ms)
{
	request->part_ms[label.part] += ms;
	if (ms > 0 && label.part != PART_RUNNING && label.part != PART_OTHER)
		request_amount(request, label)->ms += ms;
}

void request_charge(struct request *request, const struct clocks *clocks)
{
	const struct claim *claim = request_claim(request);
	double paused = paused_ms(clocks->pauses, request->pid, clocks->now_ms);
	double ms = clocks->now_ms - request->charged_ms;
	double gc_ms = fmax(fmin(paused - request->paused_ms, ms), 0), starved_ms = 0;

	/* What it waits for may have come long ago: no thread is free to take it in. */
	if (claim && claim->rank >= RANK_CALL && claim->rank != RANK_THREAD)
		starved_ms = fmin(clocks->starved_ms - request->starved_ms, ms - gc_ms);
	add_time(request, clocks->allocator, gc_ms);
	add_time(request, (struct label){ PART_QUEUE, clocks->blocker.where, clocks->blocker.what },
		 starved_ms);
	add_time(request, claim ? claim->label : (struct label){ .part = PART_OTHER },
		 ms - gc_ms - starved_ms);
	request->charged_ms = clocks->now_ms;
	request->paused_ms = paused;
	request->starved_ms = clocks->starved_ms;
}

size_t request_where(const struct request *request, size_t part)
{
	size_t where = request->handler;
	double most_ms = 0;

	FOR_EACH (share, request->shares) {

		if (share->label.part == part && share->label.where && share->amount.ms > most_ms) {
			where = share->label.where;
			most_ms = share->amount.ms;
		}
	}
	return where;
}

void request_finish(struct request *request, const struct clocks *clocks, cause_map *causes,
		    size_t route, bool ended)
{
	const struct claim *last = request_claim(request);

	if (!ended && last && !last->may_last)
		request_amount(request, last->label)->stuck_ms = clocks->now_ms - last->since_ms;
	/* Without a request of its own, a pause is counted once, for the process. */
	FOR_EACH (share, request->shares)
		if (route || share->label.part != PART_GC)
			causes_add(causes, route, share->label, share->amount);
	for (size_t rank = 0; rank <= RANK_NONE; rank++)
		for (struct claim *claim = request->top[rank]; claim; claim = claim->below)
			claim->request = NULL;
	free(request->shares.at);
	free(request);
}

void claim_start(struct claim *claim, struct clocks *clocks)
{
	struct claim **place =
		claim->above ? &claim->above->below : &claim->request->top[claim->rank];

	request_charge(claim->request, clocks);
	claim->since_ms = clocks->now_ms;
	claim->below = *place;
	if (claim->below)
		claim->below->above = claim;
	*place = claim;
	if (claim->blocks_pool) {
		clocks->blocked_threads++;
		clocks->blocker = claim->label;
	}
}

void claim_end(struct claim *claim, struct clocks *clocks)
{
	struct request *request = claim->request;

	if (request) {
		request_charge(request, clocks);
		*(claim->above ? &claim->above->below : &request->top[claim->rank]) = claim->below;
		if (claim->below)
			claim->below->above = claim->above;
	}
	if (request && claim->label.part != PART_RUNNING) {
		struct amount *amount = request_amount(request, claim->label);

		amount->count += claim->label.part != PART_SQL || claim->rank == RANK_SQL;
		amount->longest_ms = fmax(amount->longest_ms, clocks->now_ms - claim->since_ms);
	}
	clocks->blocked_threads -= claim->blocks_pool;
	*claim = (struct claim){ 0 };
}
