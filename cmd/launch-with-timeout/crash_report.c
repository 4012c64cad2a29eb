#include "cmd/launch-with-timeout/crash_report.h"

#include <inttypes.h>
#include <json.h>
#include <stdio.h>

#include "common/base/number.h"

/* NULL if there is no such member, or no object. */
static json_object *member(const json_object *object, const char *key)
{
	json_object *value = NULL;

	json_object_object_get_ex(object, key, &value);
	return value;
}

static struct view text_of(const json_object *object, const char *key)
{
	return view_of(json_object_get_string(member(object, key)));
}

static size_t length_of(const json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static void add_heading(struct buf *to, const json_object *thread, const task_list *threads)
{
	uint64_t id = 0;

	parse_hex(text_of(thread, "native_thread_id"), &id);
	buf_printf(to, "\n  thread %" PRIu64, id);
	for (size_t i = 0; i < threads->len; i++)
		if ((uint64_t)threads->at[i].id == id)
			buf_printf(to, " \"%s\"", threads->at[i].name);
	buf_add_char(to, '\n');
}

/* Native frames are left out: without the runtime's symbol files they are bare addresses. */
static void add_thread(struct buf *to, const json_object *thread, const task_list *threads)
{
	const json_object *frames = member(thread, "stack_frames");
	bool has_heading = false;

	for (size_t i = 0; i < length_of(frames); i++) {
		const json_object *frame = json_object_array_get_idx(frames, i);
		struct view method = text_of(frame, "method_name");
		struct view file = text_of(frame, "filename");

		if (method.len == 0)
			continue;
		if (!has_heading)
			add_heading(to, thread, threads);
		has_heading = true;
		buf_printf(to, "    at %.*s", VIEW_ARGS(method));
		if (file.len > 0)
			buf_printf(to, " in %.*s", VIEW_ARGS(file));
		buf_add_char(to, '\n');
	}
}

/* createdump puts each member on a line, and escapes nothing. A type's name may hold `\,`. */
static void add_escaped_line(struct buf *to, struct view line)
{
	const char *colon = view_find(line, "\": \"");
	const char *last_quote = memrchr(line.at, '"', line.len);

	for (const char *at = line.at; at < line.at + line.len; at++) {
		if (colon && at > colon + strlen("\": ") && at < last_quote &&
		    (*at == '\\' || *at == '"'))
			buf_add_char(to, '\\');
		buf_add_char(to, *at);
	}
}

/* NULL if the file is missing or cut. */
static json_object *read_report(const char *path)
{
	FILE *file = fopen(path, "re");
	struct buf text = { 0 };
	json_object *report;
	char *line = NULL;
	size_t room = 0;

	if (!file)
		return NULL;
	for (ssize_t len; (len = getline(&line, &room, file)) > 0;)
		add_escaped_line(&text, (struct view){ line, (size_t)len });
	report = json_tokener_parse(buf_str(&text));
	buf_free(&text);
	free(line);
	fclose(file);
	return report;
}

bool crash_report_render(struct buf *to, const char *path, const task_list *threads)
{
	json_object *report = read_report(path);
	const json_object *reported = member(member(report, "payload"), "threads");
	size_t before = to->len;

	for (size_t i = 0; i < length_of(reported); i++)
		add_thread(to, json_object_array_get_idx(reported, i), threads);
	json_object_put(report);
	return to->len > before;
}
