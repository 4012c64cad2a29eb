#include "cmd/span-explain/places.h"

#include "common/dotnet/spelling.h"
#include "common/dotnet/waits.h"

enum {
	IN_THREAD = IN_POOL | IN_REQUEST | IN_IDLE,
	IS_USERS = 1 << 9,
	IS_CALLEE = 1 << 10,
	IS_CONSTRUCTOR = 1 << 11,
	IS_WAITING = 1 << 12,
	IS_CLIENT = 1 << 13, /* the user's frames inside it are handlers, which every call passes */
	IS_BORDER = 1 << 14, /* the frames outside it only resumed this work, or are middleware */
};

struct function {
	size_t name;
	unsigned marks;
};

static const struct {
	unsigned mark;
	const char *prefixes;
} marked[] = {
	{ IN_POOL, "System.Threading.PortableThreadPool+WorkerThread" },
	{ IN_REQUEST, "Microsoft.AspNetCore.Server.Kestrel.Core.Internal.Http.HttpProtocol+" },
	{ IN_HOST,
	  "Microsoft.Extensions.Hosting. Microsoft.AspNetCore.Builder.WebApplication.Run" },
	{ IN_HANDLER,
	  "dynamicClass.lambda_method Microsoft.Extensions.Internal.ObjectMethodExecutor "
	  "Microsoft.AspNetCore.Mvc.Infrastructure.ActionMethodExecutor" },
	{ IN_DATABASE, DATABASES },
	{ IN_STREAM, "System.Net.WebSockets. Microsoft.AspNetCore.Http.Connections." },
	{ IN_LOCK, "System.Threading.Monitor.Enter System.Threading.Monitor.Reliable "
		   "System.Threading.Lock. System.Threading.ReaderWriterLock" },
	{ IS_CLIENT, "System.Net.Http.HttpClient. System.Net.Http.HttpClient+" },
	{ IS_BORDER, "System.Threading.Tasks.Task.RunContinuations "
		     "System.Runtime.CompilerServices.TaskAwaiter+<>c.<OutputWaitEtwEvents> "
		     "Microsoft.AspNetCore.Routing.Endpoint "
		     "Microsoft.AspNetCore.Mvc.Infrastructure." },
};

static unsigned marks_of(struct frame frame)
{
	struct view name = frame.function;
	unsigned marks = is_waiting_function(name) ? IS_WAITING : 0;

	for (size_t i = 0; i < LENGTH_OF(marked); i++)
		if (starts_with_any(name, marked[i].prefixes))
			marks |= marked[i].mark;
	if (is_idle_function(name))
		return marks | IN_IDLE;
	if (view_ends_with(name, "..cctor"))
		marks |= IS_CONSTRUCTOR;
	if (view_find(name, "+AsyncStateMachineBox"))
		marks |= IS_BORDER;
	if (!frame.is_foreign && !is_library_name(name))
		return marks | IS_USERS;
	if (is_plumbing(name) || marks & IN_HANDLER)
		return marks;
	return marks | IS_CALLEE | (view_starts_with(name, "System.Threading.") ? 0 : IN_LIBRARY);
}

size_t name_number(struct places *places, struct view name)
{
	size_t *owner = MAP_ADD(places->owner_of, name, 0);

	return (size_t)(owner - places->owner_of.at);
}

static struct function new_function(struct places *places, struct frame frame)
{
	bool is_task = view_starts_with(frame.function, "System.Threading.Tasks.Task");

	places->text.len = 0;
	add_source_name(&places->text, is_task ? VIEW("Task.Result or Task.Wait") : frame.function);
	return (struct function){ name_number(places, buf_view(&places->text)), marks_of(frame) };
}

void places_start(struct places *places)
{
	symbols_seal(&places->symbols);
	name_number(places, VIEW(""));
}

/* Takes the next frame outwards, and returns false once those further out are not its callers. */
static bool add_caller(struct places *places, struct place *place, struct function function)
{
	if (function.marks & IS_CLIENT)
		place->where = 0;
	if (function.marks & IS_CONSTRUCTOR && !place->constructor)
		place->constructor = function.name;
	if (!place->where)
		place->in |= function.marks & IN_HANDLER;
	if (function.marks & IS_BORDER)
		return false;
	if (place->where) {
		if (function.marks & IS_USERS && function.name != place->where) {
			places->owner_of.at[place->where] = function.name;
			return false;
		}
	} else if (function.marks & IS_USERS) {
		place->where = function.name;
	} else {
		place->in |= function.marks;
		if (function.marks & IS_CALLEE)
			place->callee = function.name;
	}
	return true;
}

struct place place_of(struct places *places, const struct events *in, struct view addresses)
{
	struct place place = { .is_waiting = true };
	bool follows_callers = true;
	size_t named = 0;

	for (size_t depth = 0; addresses.len > 0; depth++) {
		struct view address = view_last_field(addresses, ';');
		struct frame frame = symbols_frame_at(&places->symbols, event_pid(in), address,
						      in->table->input->line);

		addresses.len -= MIN(address.len + 1, addresses.len);
		if (frame.function.len == 0)
			continue;

		struct function function = *MAP_ADD(places->functions, KEY_OF(frame.function.at),
						    new_function(places, frame));

		/* The innermost frame may be a native call's precompiled stub, which has no name.
		 */
		if (named++ == 0 && depth <= 1) {
			place.is_waiting = function.marks & IS_WAITING;
			place.is_unclear =
				!place.is_waiting && function.marks & (IS_USERS | IN_HANDLER);
		}
		place.in |= function.marks & (place.where ? IN_POOL | IN_REQUEST : IN_THREAD);
		follows_callers = follows_callers && add_caller(places, &place, function);
	}
	return place;
}
