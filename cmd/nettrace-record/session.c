#include "cmd/nettrace-record/session.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "cmd/nettrace-record/target.h"
#include "common/dotnet/endpoint.h"
#include "common/io/output.h"
#include "common/io/seal.h"
#include "common/proc/clock.h"

enum { TICK_MS = 100, LONGEST_STOP_S = 3, READ_SIZE = 256 << 10, WIDE_PIPE = 1 << 20 };

/* A backlog takes time to move, so these many bytes add a second to the wait for the end. */
enum { SLOWEST_BYTES_PER_S = 1 << 20 };

/* NetTrace 4 ends with the tags EndObject and NullReference. */
enum { END_MARK = 0x0601 };

static void on_tick(int number)
{
	(void)number;
}

/* Ticks interrupt a write to a full pipe, which is shared and so must stay a blocking one. */
static void start_ticking(struct session *session)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGURG };
	struct timespec tick = { .tv_nsec = TICK_MS * 1000000L };

	sigaction(SIGURG, &(struct sigaction){ .sa_handler = on_tick }, NULL);
	if (timer_create(CLOCK_MONOTONIC, &event, &session->ticker) != 0 ||
	    timer_settime(session->ticker, 0, &(struct itimerspec){ tick, tick }, NULL) != 0)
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
				      uint32_t buffer_mb, bool is_modern)
{
	if (!ipc_ask_for_trace(session->fd, config, buffer_mb, is_modern))
		die_errno("process %d: cannot ask for a trace", session->target.id);
	return await_reply(session, session->fd);
}

static void count_new_bytes(struct session *session)
{
	struct view fresh = view_after(buf_view(&session->bytes), session->passed);

	session->total += fresh.len;
	for (size_t i = fresh.len - MIN(fresh.len, 2); i < fresh.len; i++)
		session->last_two = (uint16_t)(session->last_two << 8 | (uint8_t)fresh.at[i]);
}

void session_start(struct session *session, const struct trace_config *config, uint32_t buffer_mb)
{
	pid_t id = session->target.id;
	struct ipc_reply reply;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	start_ticking(session);
	fcntl(session->out, F_SETPIPE_SZ, WIDE_PIPE); /* it need not be a pipe, or be allowed */
	session->running_at = now();
	reply = ask_for_trace(session, config, buffer_mb, true);
	if (reply.kind == IPC_REFUSED && reply.value == IPC_UNKNOWN_COMMAND) {
		close(session->fd);
		session->fd = target_connect(id, &session->target);
		reply = ask_for_trace(session, config, buffer_mb, false);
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
	count_new_bytes(session);
}

static bool has_backlog(const struct session *session)
{
	return session->passed < session->bytes.len && !session->write_error;
}

static void pass_on(struct session *session)
{
	struct view rest = view_after(buf_view(&session->bytes), session->passed);
	ssize_t count = seal_write(session->out, rest);

	if (count >= 0)
		session->passed += (size_t)count;
	else if (errno != EINTR && errno != EAGAIN)
		session->write_error = errno;
}

static void take_more(struct session *session)
{
	session->bytes.len = session->passed = 0;
	session->has_ended = !receive(session, session->fd);
	count_new_bytes(session);
}

bool session_step(struct session *session)
{
	bool writes = has_backlog(session);
	/* Even without POLLOUT, poll tells of a reader that has gone. */
	struct pollfd ends[] = {
		{ writes ? -1 : session->fd, POLLIN, 0 },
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
	return !session->has_ended && !session->write_error;
}

static void drain(struct session *session)
{
	double deadline = now() + session->timeout_s;
	uint64_t earlier = session->total;

	while (!session->has_ended &&
	       now() < deadline + (double)(session->total - earlier) / SLOWEST_BYTES_PER_S)
		session_step(session);
}

static void judge(const struct session *session)
{
	pid_t id = session->target.id;

	if (session->has_ended && session->last_two == END_MARK && !session->write_error)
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
	die("process %d died or hung up in mid-trace; what was recorded opens with --partial", id);
}

void session_finish(struct session *session)
{
	int stopper = session->has_ended ? -1 : ask_to_stop(session);

	drain(session);
	timer_delete(session->ticker);
	close(session->fd);
	judge(session);
	/* The runtime answers once its providers, too, are switched off. */
	if (stopper >= 0) {
		await_reply(session, stopper);
		close(stopper);
	}
	buf_free(&session->bytes);
}
