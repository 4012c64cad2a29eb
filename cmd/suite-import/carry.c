#include "cmd/suite-import/carry.h"

#include <ctype.h>

#include "common/base/text.h"
#include "common/proc/process.h"
#include "common/stream/jobs.h"

void note(const struct node *node, const char *message)
{
	warning("%s:%zu: %s: %s", node->file, node->line, node->key, message);
}

static bool is_empty(const struct node *node)
{
	return node->is_null || (node->text.len == 0 && !node->first);
}

void note_dropped(const struct node *node)
{
	if (!is_empty(node))
		note(node, "not carried over");
}

void note_others(const struct node *map, const char *known)
{
	for (const struct node *member = node_members(map); member; member = member->next)
		if (!view_is_one_of(view_of(member->key), known))
			note_dropped(member);
}

const struct node *require(const struct node *map, const char *key)
{
	const struct node *member = node_find(map, key);

	if (!member || is_empty(member))
		node_die(map, "%s is missing or empty", key);
	return member;
}

member_index index_members(const struct node *first, const struct node *second)
{
	member_index index = { 0 };

	for (const struct node *member = node_members(first); member; member = member->next)
		*MAP_ADD(index, view_of(member->key), NULL) = member;
	for (const struct node *member = node_members(second); member; member = member->next)
		*MAP_ADD(index, view_of(member->key), NULL) = member;
	return index;
}

bool is_true(const struct node *node)
{
	bool value = false;

	if (node && !parse_switch(node_text(node), &value))
		node_die(node, "%s is not true or false", quoted(node->text));
	return value;
}

static void carry(struct writer *out, const char *key, const struct node *node,
		  const char *fallback)
{
	if (node || fallback)
		writer_put(out, key, node ? node->text : view_of(fallback));
}

void carry_count(struct writer *out, const char *key, const struct node *node, const char *fallback)
{
	uint64_t count;

	if (node && (!parse_uint(node_text(node), &count) || count == 0))
		node_die(node, "%s is not a count of 1 or more", quoted(node->text));
	carry(out, key, node, fallback);
}

void carry_seconds(struct writer *out, const char *key, const struct node *node,
		   const char *fallback)
{
	double seconds;

	if (node && (!parse_real(node_text(node), &seconds) || seconds < 0))
		node_die(node, "%s is not a number of seconds", quoted(node->text));
	carry(out, key, node, fallback);
}

void carry_trace(struct writer *out, const struct node *kind)
{
	static const struct {
		const char *kinds, *trace, *loss;
	} traces[] = {
		{ "none", "none", NULL },
		{ "gc", "gc", NULL },
		{ "verbose join", "gc-verbose", NULL },
		{ "cpu cpu_managed cpu_samples", "gc,cpu", NULL },
		{ "thread_times threadtime threadtime_managed", "gc,cpu",
		  "context switches are not carried over; tracing gc,cpu instead" },
	};

	for (size_t i = 0; i < LENGTH_OF(traces); i++) {
		if (view_is_one_of(node_text(kind), traces[i].kinds)) {
			writer_put(out, "trace", view_of(traces[i].trace));
			if (traces[i].loss)
				note(kind, traces[i].loss);
			return;
		}
	}
	node_die(kind, "%s is not a kind of trace, such as none, gc or verbose",
		 quoted(kind->text));
}

void open_benchmark(struct import *import, const struct node *source, const char *name)
{
	if (intern_find(&import->benchmarks, view_of(name)) != NOT_FOUND)
		node_die(source, "there is already a benchmark named %s", quoted(view_of(name)));
	intern_add(&import->benchmarks, view_of(name));
	writer_open(&import->out, name);
}

void add_word(struct buf *command, struct view word)
{
	shell_quote(buf_separate(command, " "), word);
}

void add_words(struct buf *command, struct view arguments, const char *quotes)
{
	struct buf word = { 0 };

	for (struct view rest = view_trim(arguments); rest.len > 0; rest = view_trim(rest)) {
		char quote = '\0'; /* the one that is open */

		word.len = 0;
		while (rest.len > 0 && (quote || !strchr(" \t\r\n", rest.at[0]))) {
			if (view_take(&rest, "\\\"")) {
				buf_add_char(&word, '"');
			} else if (quote ? rest.at[0] == quote
					 : rest.at[0] && strchr(quotes, rest.at[0])) {
				quote = (char)(quote ? 0 : rest.at[0]);
				rest = view_after(rest, 1);
			} else {
				buf_add_char(&word, rest.at[0]);
				rest = view_after(rest, 1);
			}
		}
		add_word(command, buf_view(&word));
	}
	buf_free(&word);
}

void add_parameter(struct buf *command, const struct node *parameter)
{
	buf_add_char(buf_separate(command, " "), '-');
	shell_quote(command, view_of(parameter->key));
	add_words(command, node_text(parameter), "\"");
}

bool note_if_windows_path(const struct node *path, const char *how)
{
	struct view text = node_text(path);
	bool has_drive = text.len >= 2 && isalpha((unsigned char)text.at[0]) && text.at[1] == ':';

	if (!has_drive && !view_find(text, "\\"))
		return false;
	warning("%s:%zu: %s: a Windows path; %s", path->file, path->line, path->key, how);
	return true;
}

struct view guess_gcperfsim(const struct node *where)
{
	note(where, "the file does not say where GCPerfSim is; " HOW_TO_CHANGE_EXECUTABLE);
	return VIEW("GCPerfSim.dll");
}

struct view folder_of(const struct node *node)
{
	const char *slash = strrchr(node->file, '/');

	return slash ? view_between(node->file, slash + 1) : VIEW("./");
}
