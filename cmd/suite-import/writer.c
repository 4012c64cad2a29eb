#include "cmd/suite-import/writer.h"

#include "common/base/text.h"
#include "common/io/output.h"
#include "common/io/yaml_tree.h"

static int add_to_output(void *output, unsigned char *bytes, size_t len)
{
	buf_add(output, (struct view){ (const char *)bytes, len });
	return 1;
}

/* `is_made` is what the event's initializer returned. */
static void emit(struct writer *out, yaml_event_t *event, int is_made)
{
	if (!is_made || !yaml_emitter_emit(&out->emitter, event))
		die("libyaml could not write the suite");
	if (standard_output.buf.len > YAML_MAX_FILE)
		die("the suite would be above the limit of %d MiB", YAML_MAX_FILE >> 20);
}

static void open_map(struct writer *out)
{
	yaml_event_t event;

	emit(out, &event,
	     yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE));
	out->depth++;
}

void writer_start(struct writer *out)
{
	yaml_event_t event;

	if (!yaml_emitter_initialize(&out->emitter))
		die("out of memory");
	yaml_emitter_set_output(&out->emitter, add_to_output, &standard_output.buf);
	yaml_emitter_set_width(&out->emitter,
			       -1); /* a command stays on one line, for sed and grep */
	yaml_emitter_set_unicode(&out->emitter, 1);
	emit(out, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
	emit(out, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
	open_map(out);
}

void writer_finish(struct writer *out)
{
	yaml_event_t event;

	while (out->depth > 0)
		writer_close(out);
	emit(out, &event, yaml_document_end_event_initialize(&event, 1));
	emit(out, &event, yaml_stream_end_event_initialize(&event));
	yaml_emitter_delete(&out->emitter);
	output_commit(&standard_output);
}

void writer_put_item(struct writer *out, struct view value)
{
	bool looks_null = value.len == 0 || view_is_one_of(value, "~ null");
	yaml_event_t event;

	if (!yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)value.at,
					  (int)value.len, !looks_null, 1, YAML_ANY_SCALAR_STYLE))
		die("%s is not UTF-8, as YAML must be", quoted(value));
	emit(out, &event, true);
}

void writer_put(struct writer *out, const char *key, struct view value)
{
	writer_put_item(out, view_of(key));
	writer_put_item(out, value);
}

void writer_open(struct writer *out, const char *key)
{
	writer_put_item(out, view_of(key));
	open_map(out);
}

void writer_close(struct writer *out)
{
	yaml_event_t event;

	emit(out, &event, yaml_mapping_end_event_initialize(&event));
	out->depth--;
}

void writer_open_list(struct writer *out, const char *key)
{
	yaml_event_t event;

	writer_put_item(out, view_of(key));
	emit(out, &event,
	     yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_FLOW_SEQUENCE_STYLE));
}

void writer_close_list(struct writer *out)
{
	yaml_event_t event;

	emit(out, &event, yaml_sequence_end_event_initialize(&event));
}
