/*
 * The messages of a .NET runtime's diagnostics socket, which takes one request for each
 * connection. See documentation/design-docs/ipc-protocol.md in dotnet/diagnostics.
 */
#pragma once

#include "common/dotnet/presets.h"

/* Each sends a request. False, with errno set, if it cannot. */

/* Has createdump write STEM.crashreport.json. */
bool ipc_ask_for_crash_report(int fd, const char *stem);

/*
 * The reply's value is the session, and the trace follows it. A config that wants no stacks is
 * spared them if `is_modern`, which an older runtime refuses with IPC_UNKNOWN_COMMAND.
 */
bool ipc_ask_for_trace(int fd, const struct trace_config *config, uint32_t buffer_mb,
		       bool is_modern);

/* The reply comes only when the rest of the trace has been read from its own connection. */
bool ipc_ask_to_stop(int fd, uint64_t session);

/* Lets a runtime start that waits for a tool on this socket. */
bool ipc_ask_to_resume(int fd);

#define IPC_UNKNOWN_COMMAND 0x80131385

struct ipc_reply {
	enum { IPC_INCOMPLETE, IPC_OK, IPC_REFUSED, IPC_FOREIGN } kind;
	uint64_t value; /* for a refusal, its HRESULT */
	size_t size;
};

/* Reads the reply that starts the bytes. */
struct ipc_reply ipc_parse_reply(struct view bytes);

/* What a refusal means. */
const char *ipc_refusal_text(uint64_t hresult);
