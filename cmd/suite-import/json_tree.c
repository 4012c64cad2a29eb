#include "cmd/suite-import/json_tree.h"

#include "common/io/json.h"
#include "common/io/lines.h"

bool is_json(struct input *in)
{
	start_text(in);

	struct view text = view_trim(input_peek(in, INPUT_BLOCK));

	return view_take(&text, "{") && view_trim(text).len > 0 &&
	       strchr("\"/", *view_trim(text).at);
}

/* json-c keeps no places, so the lines are found by following the keys through the text. */
struct place {
	struct view rest;
	size_t line;
};

static void move_to_key(struct place *place, const char *key)
{
	char *in_quotes = text_printf("\"%s\"", key);
	const char *found = view_find(place->rest, in_quotes);

	for (; found && place->rest.at <= found; place->rest = view_after(place->rest, 1))
		place->line += place->rest.at[0] == '\n';
	if (!found)
		place->rest.len = 0;
	free(in_quotes);
}

static struct node *node_of(struct json json, struct place *place, struct arena *arena)
{
	struct node *node = arena_allocate(arena, sizeof *node), **end = &node->first;

	*node = (struct node){ NODE_TEXT,         arena_copy(arena, view_of(json.key)).at,
			       VIEW(""),          .is_null = !json.value,
			       .file = json.file, .line = place->line };
	if (json_object_is_type(json.value, json_type_object)) {
		node->kind = NODE_MAP;
		FOR_MEMBERS (member, json) {
			move_to_key(place, member.key);
			*end = node_of(member, place, arena);
			end = &(*end)->next;
		}
	} else if (json_object_is_type(json.value, json_type_array)) {
		node->kind = NODE_LIST;
		FOR_ITEMS (item, json) {
			*end = node_of(item, place, arena);
			end = &(*end)->next;
		}
	} else {
		node->text = arena_copy(arena, view_of(json_shown(json)));
	}
	return node;
}

const struct node *json_tree_read(struct input *in, struct arena *arena)
{
	struct view text = read_text(in, YAML_MAX_FILE);
	struct place place = { text, in->line = 1 };

	json_check_size(in, text);

	struct json document = json_parse(in, &text);
	struct node *root = node_of(document, &place, arena);

	json_object_put(document.value);
	root->key = "";
	if (view_trim(text).len > 0)
		die_at_line(in, "text follows the JSON; give each benchmark its own file");
	return root;
}
