/*
 * A YAML file as a tree, read by libyaml. Scalars stay text, so 0x10, 010 and `no` are
 * what was typed. Aliases and merge keys are resolved; a second document, a tag and a file past
 * the limits below are errors.
 */
#pragma once

#include "common/base/arena.h"
#include "common/io/input.h"

enum {
	YAML_MAX_FILE = 8 << 20,
	YAML_MAX_DEPTH = 32,
	YAML_MAX_EXPANDED = 64 << 20, /* with every alias written out, at 64 bytes more a node */
};

enum node_kind { NODE_TEXT, NODE_LIST, NODE_MAP };

/* A member of a map, or an item of a list. An alias shares its anchor's text and children. */
struct node {
	enum node_kind kind;
	const char *key;  /* of an item of a list, the list's key; "" for the root */
	struct view text; /* terminated, without NULs */
	bool is_null;     /* nothing, ~ or null, without quotes */
	bool lacks_colon; /* a key by itself, as b in {a: 1, b} */
	struct node *first, *next;
	const char *file;
	size_t line;
	size_t expanded_size;
};

/* Other tools let the last of a repeated key win, and files written for them rely on it. */
enum repeated_keys { REFUSE_REPEATED_KEYS, WARN_OF_REPEATED_KEYS };

/* The tree lives in the arena. Dies on bad input, with its line. */
const struct node *yaml_tree_read(struct input *in, struct arena *arena,
				  enum repeated_keys repeated_keys);

/* Dies with "FILE:LINE: KEY: message". */
_Noreturn void node_die(const struct node *node, const char *format, ...) PRINTF_LIKE(2);

/*
 * The functions below die on a node of another kind than they expect. They take a NULL node,
 * and a null value, as absent.
 */

/* The first member of a map, or item of a list, or NULL. Go on by `next`. */
const struct node *node_members(const struct node *map);
const struct node *node_items(const struct node *list);

/* The member with that key in any letter case, or NULL if it is absent. */
const struct node *node_find(const struct node *map, const char *key);

/* Empty if absent. */
struct view node_text(const struct node *node);
