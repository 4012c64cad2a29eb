#include "cmd/nettrace-record/session.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <time.h>
#include <uchar.h>
#include <unistd.h>

#include "cmd/nettrace-record/target.h"
#include "common/base/clock.h"
#include "common/dotnet/endpoint.h"
#include "common/dotnet/names.h"
#include "common/io/output.h"
#include "common/io/seal.h"

enum {
	TICK_MS = 100,
	LONGEST_STOP_S = 3,
	LONGEST_START_S = 3,
	READ_SIZE = 256 << 10,
	WIDE_PIPE = 1 << 20
};

/* A backlog takes time to move, so these many bytes add a second to the wait for the end. */
enum { SLOWEST_BYTES_PER_S = 1 << 20 };

/* NetTrace 4 ends with the tags EndObject and NullReference. */
enum { END_MARK = 0x0601 };

static void on_tick(int number)
{
	(void)number;
}

/* Ticks interrupt a write to a full pipe, which is shared and so must stay a blocking one. */
static void start_ticking(void)
{
	timer_t ticker;
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGURG };
	struct timespec tick = { .tv_nsec = TICK_MS * 1000000L };

	sigaction(SIGURG, &(struct sigaction){ .sa_handler = on_tick }, NULL);
	if (timer_create(CLOCK_MONOTONIC, &event, &ticker) != 0 ||
	    timer_settime(ticker, 0, &(struct itimerspec){ tick, tick }, NULL) != 0)
		die_errno("cannot make a timer");
}

/* A runtime that is left with a closed connection also stops, but only at its next event. */
static int ask_to_stop(const struct session *session)
{
	int fd = endpoint_connect(&session->target);

	if (fd >= 0)
		ipc_ask_to_stop(fd, session->id);
	return fd;
}

/* The failure line could pass for the rest of a block, and a cut trace tells its reader anyway. */
static void spare_cut_trace(const struct session *session)
{
	if (session->out == STDOUT_FILENO && session->total > 0)
		standard_output.fd = -1;
}

static void refuse_stopped_target(struct session *session)
{
	if (!target_is_stopped(&session->target))
		session->running_at = now();
	if (now() < session->running_at + LONGEST_STOP_S)
		return;
	if (session->id)
		ask_to_stop(session);
	spare_cut_trace(session);
	die("process %d has been stopped for %d s; tracing ends when it goes on",
	    session->target.id, LONGEST_STOP_S);
}

/* Adds what has come. False at the end. */
static bool receive(struct session *session, int fd)
{
	ssize_t count = read(fd, buf_room(&session->bytes, READ_SIZE), READ_SIZE);

	session->running_at = now();
	if (count > 0)
		session->bytes.len += (size_t)count;
	return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

/* The reply is incomplete if the connection ends first. Some of the trace may follow it. */
static struct ipc_reply await_reply(struct session *session, int fd)
{
	double deadline = now() + session->timeout_s;
	struct ipc_reply reply;

	session->bytes.len = 0;
	while ((reply = ipc_parse_reply(buf_view(&session->bytes))).kind == IPC_INCOMPLETE) {
		if (now() > deadline)
			die("process %d did not answer within %g s", session->target.id,
			    session->timeout_s);
		if (poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, TICK_MS) <= 0)
			refuse_stopped_target(session);
		else if (!receive(session, fd))
			break;
	}
	return reply;
}

static struct ipc_reply ask_for_trace(struct session *session, const struct trace_config *config,
				      bool is_modern)
{
	if (!ipc_ask_for_trace(session->fd, config, session->buffer_mb, is_modern))
		die_errno("process %d: cannot ask for a trace", session->target.id);
	return await_reply(session, session->fd);
}

static void count_bytes_from(struct session *session, size_t start)
{
	struct view fresh = view_after(buf_view(&session->bytes), start);
	static const char16_t report_end[] = u"CollectionStop";

	session->total += fresh.len;
	if (session->awaits_meters && memmem(fresh.at, fresh.len, report_end, sizeof report_end))
		session->awaits_meters = false;
	for (size_t i = fresh.len - MIN(fresh.len, 2); i < fresh.len; i++)
		session->last_two = (uint16_t)(session->last_two << 8 | (uint8_t)fresh.at[i]);
}

static void resume(const struct session *session)
{
	struct session asking = { .target = session->target, .timeout_s = session->timeout_s };
	int fd = endpoint_connect(&session->target);

	asking.running_at = now();
	if (fd >= 0 && ipc_ask_to_resume(fd))
		await_reply(&asking, fd);
	close(fd);
	buf_free(&asking.bytes);
}

static void start(struct session *session, const struct trace_config *config)
{
	pid_t id = session->target.id;
	struct ipc_reply reply;

	session->running_at = now();
	reply = ask_for_trace(session, config, true);
	if (reply.kind == IPC_REFUSED && reply.value == IPC_UNKNOWN_COMMAND) {
		close(session->fd);
		session->fd = target_connect(id, &session->target);
		reply = ask_for_trace(session, config, false);
	}
	if (reply.kind == IPC_INCOMPLETE)
		die("process %d died or hung up before it answered", id);
	if (reply.kind == IPC_FOREIGN)
		die("process %d: the answer on its socket is not a .NET runtime's", id);
	if (reply.kind == IPC_REFUSED)
		die("process %d refused to trace (0x%" PRIx64 "): %s", id, reply.value,
		    ipc_refusal_text(reply.value));
	session->id = reply.value;
	session->passed = reply.size;
	count_bytes_from(session, reply.size);
	if (target_awaits_tool(&session->target))
		resume(session);
}

/*
 * While anything listens to the runtime, it names each type only once. It forgets those that it
 * has named when a trace without the keyword for types starts.
 */
static void forget_named_types(struct session *session)
{
	struct session empty = *session;
	struct trace_config config = { 0 };

	trace_config_add(&config, VIEW(RUNTIME_PROVIDER ":0:1"));
	config.wants_stacks = false;
	empty.started_at = now();
	empty.out = open("/dev/null", O_WRONLY | O_CLOEXEC);
	start(&empty, &config);
	while (empty.total == 0 && now() < empty.started_at + LONGEST_START_S &&
	       session_step(&empty))
		continue; /* a runtime that has just been resumed cannot end a trace yet */
	session_finish(&empty);
	close(empty.out);
	trace_config_free(&config);
	session->fd = target_connect(session->target.id, &session->target);
}

void session_start(struct session *session, const struct trace_config *config)
{
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	fcntl(session->out, F_SETPIPE_SZ, WIDE_PIPE); /* it need not be a pipe, or be allowed */
	if (config->has_snapshot)
		forget_named_types(session);
	start_ticking();
	start(session, config);
}

static bool has_backlog(const struct session *session)
{
	return session->passed < session->bytes.len && !session->write_error;
}

static void pass_on(struct session *session)
{
	struct view rest = view_after(buf_view(&session->bytes), session->passed);
	ssize_t count = seal_write(session->out, view_first(rest, READ_SIZE));

	if (count >= 0)
		session->passed += (size_t)count;
	else if (errno != EINTR && errno != EAGAIN)
		session->write_error = errno;
}

static void take_more(struct session *session)
{
	struct buf *bytes = &session->bytes;
	size_t kept = has_backlog(session) ? bytes->len - session->passed : 0;

	if (kept <= session->passed) {
		memmove(bytes->at, bytes->at + bytes->len - kept, kept);
		bytes->len = kept;
		session->passed = 0;
	}
	session->is_behind |= kept >> 20 >= session->buffer_mb;
	kept = bytes->len;
	session->has_ended = !receive(session, session->fd);
	count_bytes_from(session, kept);
}

static bool has_more(const struct session *session)
{
	return !session->has_ended || has_backlog(session);
}

/* Reading comes first, since a process cannot exit before its trace has been read. */
bool session_step(struct session *session)
{
	bool writes = has_backlog(session);
	/* Even without POLLOUT, poll tells of a reader that has gone. */
	struct pollfd ends[] = {
		{ session->has_ended ? -1 : session->fd, POLLIN, 0 },
		{ session->write_error ? -1 : session->out, writes ? POLLOUT : 0, 0 },
	};

	if (poll(ends, LENGTH_OF(ends), TICK_MS) <= 0)
		refuse_stopped_target(session);
	else if (ends[0].revents)
		take_more(session);
	else if (writes)
		pass_on(session);
	else
		session->write_error = EPIPE;
	return has_more(session) && !session->write_error && !session->is_behind;
}

static uint64_t bytes_moved(const struct session *session)
{
	return session->total - (has_backlog(session) ? session->bytes.len - session->passed : 0);
}

static void drain(struct session *session)
{
	double deadline = now() + session->timeout_s;
	uint64_t earlier = bytes_moved(session);

	while (has_more(session) &&
	       now() < deadline + (double)(bytes_moved(session) - earlier) / SLOWEST_BYTES_PER_S)
		session_step(session);
}

static void judge(const struct session *session)
{
	pid_t id = session->target.id;
	struct task present;

	if (!has_more(session) && session->last_two == END_MARK && !session->write_error)
		return;
	spare_cut_trace(session);
	if (session->write_error == EPIPE)
		die("%s: the reader has gone away", session->out_name);
	if (session->write_error)
		die("%s: cannot write: %s", session->out_name, strerror(session->write_error));
	if (has_backlog(session))
		die("%s: the reader did not take the end of the trace within %g s",
		    session->out_name, session->timeout_s);
	if (!session->has_ended)
		die("process %d did not end the trace within %g s", id, session->timeout_s);
	if (session->total == 0 && read_task(id, &present) && present.state != 'Z')
		die("process %d sent no trace, as its runtime has not started; it may wait for the "
		    "tool that DOTNET_DiagnosticPorts names",
		    id);
	die("process %d died or hung up in mid-trace; what was recorded opens with --partial", id);
}

void session_finish(struct session *session)
{
	int stopper = session->has_ended ? -1 : ask_to_stop(session);

	drain(session);
	close(session->fd);
	judge(session);
	/* The runtime answers once its providers, too, are switched off. */
	if (stopper >= 0) {
		await_reply(session, stopper);
		close(stopper);
	}
	buf_free(&session->bytes);
}
