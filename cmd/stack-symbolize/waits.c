#include "cmd/stack-symbolize/waits.h"

#include <inttypes.h>

#include "common/dotnet/names.h"

const struct lock_wait *waits_follow(struct waits *waits, struct events *in, struct view addresses)
{
	bool starts = in->id == CONTENTION_START;

	if (in->provider != PROVIDER_RUNTIME || (!starts && in->id != CONTENTION_STOP))
		return NULL;

	uint64_t thread[] = { event_pid(in), event_tid(in) }, lock;
	size_t place = intern_add(&waits->threads, KEY_OF(thread));

	if (place == waits->of_thread.len)
		ARRAY_PUSH(waits->of_thread, (struct lock_wait){ 0 });

	struct lock_wait *wait = &waits->of_thread.at[place];
	bool was_open = wait->is_open;

	wait->is_open = starts;
	waits->open_count += (size_t)starts - (size_t)(was_open && !starts);
	if (!starts)
		return was_open ? wait : NULL;
	wait->start_ms = event_time_ms(in);
	wait->addresses.len = wait->lock.len = 0;
	buf_add(&wait->addresses, addresses);
	if (payload_find_uint(&in->payload, VIEW("LockID"), &lock))
		buf_printf(&wait->lock, "0x%" PRIx64, lock);
	return NULL;
}

bool waits_for_lock(const struct waits *waits, const struct events *in)
{
	if (waits->open_count == 0)
		return false;

	uint64_t thread[] = { event_pid(in), event_tid(in) };
	size_t place = intern_find(&waits->threads, KEY_OF(thread));

	return place != NOT_FOUND && waits->of_thread.at[place].is_open;
}

void waits_free(struct waits *waits)
{
	for (size_t i = 0; i < waits->of_thread.len; i++) {
		buf_free(&waits->of_thread.at[i].addresses);
		buf_free(&waits->of_thread.at[i].lock);
	}
	free(waits->of_thread.at);
	intern_free(&waits->threads);
}

static bool has_any(struct view text, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (view_find(text, words[i]))
			return true;
	return false;
}

/*
 * The sampler tells only that a thread is outside managed code. The libraries leave it to block in
 * few places: the threading types, and calls of the system whose names say so.
 */
bool is_waiting_function(struct view function)
{
	static const char *const anywhere[] = { "Wait", "wait", "Sleep", "sleep" };
	static const char *const of_system[] = { "Poll",    "Select",  "Accept",
						 "Connect", "Receive", "Read",
						 "FSync",   "GetHost", "RunFinalizers" };
	const char *bracket = memchr(function.at, '(', function.len);
	struct view name = bracket ? view_between(function.at, bracket) : function;
	const char *dot = memrchr(name.at, '.', name.len);
	struct view method = dot ? view_between(dot, name.at + name.len) : name;

	if (view_find(method, "PollGC"))
		return false; /* where running code lets the sampler stop it */
	if (name.len == 0 || view_starts_with(name, "System.Threading.") ||
	    has_any(method, anywhere, LENGTH_OF(anywhere)))
		return true;
	return (view_starts_with(name, "Interop") || view_starts_with(name, "System.")) &&
	       !view_starts_with(name, "System.IO.Compression.") &&
	       has_any(method, of_system, LENGTH_OF(of_system));
}
