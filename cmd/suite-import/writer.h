/* Nested YAML maps on standard output, through libyaml. Nothing is committed until the end. */
#pragma once

#include <yaml.h>

#include "common/base/view.h"

struct writer {
	yaml_emitter_t emitter;
	size_t depth;
};

/* Opens the outermost map. */
void writer_start(struct writer *out);

/* Closes every map that is open, and commits. */
void writer_finish(struct writer *out);

void writer_open(struct writer *out, const char *key);
void writer_close(struct writer *out);
void writer_put(struct writer *out, const char *key, struct view value);

void writer_open_list(struct writer *out, const char *key);
void writer_put_item(struct writer *out, struct view value);
void writer_close_list(struct writer *out);
