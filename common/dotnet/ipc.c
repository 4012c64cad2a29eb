#include "common/dotnet/ipc.h"

#include <errno.h>
#include <sys/socket.h>

#include "common/base/text.h"

#define MAGIC "DOTNET_IPC_V1"

/* Every number is little-endian, as are the machines that we run on. */
struct head {
	char magic[sizeof MAGIC];
	uint16_t size; /* with the head */
	uint8_t command_set, command;
	uint16_t reserved;
};

enum { DUMP_COMMANDS = 0x01, GENERATE_CORE_DUMP_3 = 0x03 };
enum { TRACE_COMMANDS = 0x02, STOP_TRACING = 0x01, COLLECT_TRACING_2 = 0x03, COLLECT_TRACING_3 };
enum { PROCESS_COMMANDS = 0x04, RESUME_RUNTIME = 0x01 };
enum { REPLIES = 0xFF, REPLY_OK = 0x00, REPLY_ERROR = 0xFF };

static void add_number(struct buf *to, uint64_t value, size_t size)
{
	buf_add(to, view_first(KEY_OF(value), size));
}

/* UTF-16 with its length and a terminator. Not by iconv, which static linking cannot rely on. */
static void add_string(struct buf *to, struct view text)
{
	struct buf units = { 0 };

	while (text.len > 0) {
		uint32_t character = utf8_take(&text);

		if (character > UINT16_MAX) {
			add_number(&units, 0xD800 | (character - 0x10000) >> 10, 2);
			character = 0xDC00 | (character & 0x3FF);
		}
		add_number(&units, character, 2);
	}
	if (units.len > 0)
		add_number(&units, 0, 2);
	add_number(to, units.len / 2, 4);
	buf_add(to, buf_view(&units));
	buf_free(&units);
}

/* Frees the payload. A new connection has room for the largest request, so one send is enough. */
static bool send_request(int fd, uint8_t command_set, uint8_t command, struct buf *payload)
{
	size_t size = sizeof(struct head) + payload->len;
	struct head head = { MAGIC, (uint16_t)size, command_set, command, 0 };
	struct iovec parts[] = { { &head, sizeof head }, { payload->at, payload->len } };
	struct msghdr message = { .msg_iov = parts, .msg_iovlen = LENGTH_OF(parts) };
	bool sent;

	errno = EMSGSIZE;
	sent = size <= UINT16_MAX && sendmsg(fd, &message, MSG_NOSIGNAL) == (ssize_t)size;
	buf_free(payload);
	return sent;
}

bool ipc_ask_for_crash_report(int fd, const char *stem)
{
	enum { NORMAL_DUMP = 1, CRASH_REPORT_ONLY = 8 };
	struct buf payload = { 0 };

	add_string(&payload, view_of(stem));
	add_number(&payload, NORMAL_DUMP, 4);
	add_number(&payload, CRASH_REPORT_ONLY, 4);
	return send_request(fd, DUMP_COMMANDS, GENERATE_CORE_DUMP_3, &payload);
}

bool ipc_ask_for_trace(int fd, const struct trace_config *config, uint32_t buffer_mb,
		       bool is_modern)
{
	enum { NETTRACE_FORMAT = 1 };
	bool spares_stacks = is_modern && !config->wants_stacks;
	struct buf payload = { 0 };

	add_number(&payload, buffer_mb, 4);
	add_number(&payload, NETTRACE_FORMAT, 4);
	add_number(&payload, config->wants_stacks, 1); /* the rundown */
	if (spares_stacks)
		add_number(&payload, false, 1);
	add_number(&payload, config->providers.len, 4);
	FOR_EACH (provider, config->providers) {
		add_number(&payload, provider->keywords, 8);
		add_number(&payload, provider->level, 4);
		add_string(&payload, provider->name);
		add_string(&payload, provider->arguments);
	}
	return send_request(fd, TRACE_COMMANDS,
			    spares_stacks ? COLLECT_TRACING_3 : COLLECT_TRACING_2, &payload);
}

bool ipc_ask_to_stop(int fd, uint64_t session)
{
	struct buf payload = { 0 };

	add_number(&payload, session, 8);
	return send_request(fd, TRACE_COMMANDS, STOP_TRACING, &payload);
}

bool ipc_ask_to_resume(int fd)
{
	return send_request(fd, PROCESS_COMMANDS, RESUME_RUNTIME, &(struct buf){ 0 });
}

struct ipc_reply ipc_parse_reply(struct view bytes)
{
	struct ipc_reply reply = { .kind = IPC_FOREIGN };
	struct head head;
	size_t value_size;

	if (!view_equal(view_first(bytes, sizeof MAGIC), view_first(KEY_OF(MAGIC), bytes.len)))
		return reply;
	if (bytes.len < sizeof head)
		return (struct ipc_reply){ .kind = IPC_INCOMPLETE };
	memcpy(&head, bytes.at, sizeof head);
	value_size = head.command == REPLY_OK ? sizeof(uint64_t) : sizeof(uint32_t);
	if (head.command_set != REPLIES || head.size < sizeof head + value_size ||
	    (head.command != REPLY_OK && head.command != REPLY_ERROR))
		return reply;
	if (bytes.len < head.size)
		return (struct ipc_reply){ .kind = IPC_INCOMPLETE };
	reply.kind = head.command == REPLY_OK ? IPC_OK : IPC_REFUSED;
	reply.size = head.size;
	memcpy(&reply.value, bytes.at + sizeof head, value_size);
	return reply;
}

const char *ipc_refusal_text(uint64_t hresult)
{
	switch (hresult) {
	case 0x80131384:
		return "it could not read the request";
	case IPC_UNKNOWN_COMMAND:
	case 0x80131386:
		return "it is older than .NET Core 3.1";
	case 0x80131515:
		return "it does not support tracing";
	case 0x8013135B:
	case 0x80131371:
		return "it has not finished starting";
	default:
		return "it may have 64 traces running already";
	}
}
