#include "common/history/known.h"

#include "common/io/yaml_tree.h"

static struct view require_text(const struct node *node)
{
	if (node_text(node).len == 0)
		node_die(node, "an entry is empty");
	return node_text(node);
}

void known_read(struct known *known, const char *path)
{
	struct input *in = input_open(path);
	const struct node *root = yaml_tree_read(in, &known->arena, REFUSE_REPEATED_KEYS), *node;

	for (node = node_items(node_find(root, "accept")); node; node = node->next)
		ARRAY_PUSH(known->accepted, require_text(node));
	for (node = node_members(node_find(root, "renamed")); node; node = node->next) {
		if (view_is(known_name(known, require_text(node)), node->key))
			node_die(node, "the names go round in a circle");
		MAP_ADD(known->new_names, view_of(node->key), node->text);
	}
	input_close(in);
}

struct view known_name(const struct known *known, struct view name)
{
	for (const struct view *new; (new = MAP_FIND(known->new_names, name));)
		name = *new;
	return name;
}
