/* The members of maps by exact key, in the order in which the keys first came. Starts zeroed. */
#pragma once

#include "common/base/intern.h"
#include "common/io/yaml_tree.h"

struct index {
	struct intern keys;
	ARRAY(const struct node *) members; /* for each of `keys` */
};

/* A member takes the place of an earlier one with its key. `map` may be absent. */
void index_add(struct index *index, const struct node *map);

/* The member, or NULL. */
const struct node *index_find(const struct index *index, struct view key);

void index_free(struct index *index);
