/* Mono's files are JSON. They become the same tree as YAML does, for the importers to share. */
#pragma once

#include "common/io/yaml_tree.h"

/* Whether the input opens an object with a quoted key, or with a comment. */
bool is_json(struct input *in);

const struct node *json_tree_read(struct input *in, struct arena *arena);
