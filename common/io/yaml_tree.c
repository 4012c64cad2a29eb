#include "common/io/yaml_tree.h"

#include <yaml.h>

#include "common/base/intern.h"
#include "common/base/text.h"
#include "common/io/lines.h"

enum { NODE_SIZE = 64, MAX_TAG_DIRECTIVES = 100 };

struct loader {
	yaml_parser_t parser;
	yaml_event_t event; /* the current one */
	struct view source;
	const char *file;
	struct arena *arena;
	enum repeated_keys repeated_keys;
	MAP(struct node) anchored;
	size_t expanded_size;
	const struct node *root;
};

/* A map that is being read. */
struct builder {
	struct node **end;
	MAP(struct node *) members;
};

void node_die(const struct node *node, const char *format, ...)
{
	char message[1000];

	FORMAT_ARGUMENTS(message, format);
	die("%s:%zu: %.100s%s%s", node->file, node->line, node->key, *node->key ? ": " : "",
	    message);
}

static size_t line_at_offset(struct view text, size_t offset)
{
	return 1 + view_count(view_first(text, offset), '\n');
}

static bool is_indented_by_tab(struct view text, size_t line_number)
{
	struct view line = { 0 };

	while (line_number > 0 && view_split(&text, '\n', &line))
		line_number--;
	while (view_take(&line, " "))
		;
	return view_starts_with(line, "\t");
}

static _Noreturn void die_of_syntax(const struct loader *loader)
{
	const yaml_parser_t *parser = &loader->parser;
	size_t line = parser->problem_mark.line + 1;

	if (parser->error == YAML_MEMORY_ERROR)
		die("%s: out of memory", loader->file);
	if (parser->error == YAML_READER_ERROR)
		die("%s:%zu: not UTF-8 text: %s", loader->file,
		    line_at_offset(loader->source, parser->problem_offset), parser->problem);
	if (parser->error == YAML_SCANNER_ERROR && is_indented_by_tab(loader->source, line))
		die("%s:%zu: bad YAML: %s; indent with spaces, not tabs", loader->file, line,
		    parser->problem);
	if (parser->context)
		die("%s:%zu: bad YAML: %s, %s that starts on line %zu", loader->file, line,
		    parser->problem, parser->context, parser->context_mark.line + 1);
	die("%s:%zu: bad YAML: %s", loader->file, line, parser->problem);
}

static yaml_event_type_t next_event(struct loader *loader)
{
	yaml_event_delete(&loader->event);
	if (!yaml_parser_parse(&loader->parser, &loader->event))
		die_of_syntax(loader);
	return loader->event.type;
}

/* An empty scalar at the current event. */
static struct node *new_node(struct loader *loader, const char *key)
{
	struct node *node = arena_allocate(loader->arena, sizeof *node);

	*node = (struct node){ .key = key,
			       .text = VIEW(""),
			       .file = loader->file,
			       .line = loader->event.start_mark.line + 1 };
	return node;
}

static void add_size(struct loader *loader, const struct node *node, size_t size)
{
	loader->expanded_size += size;
	if (loader->expanded_size > YAML_MAX_EXPANDED)
		node_die(node, "with its aliases expanded, the file is above the limit of %d MiB",
			 YAML_MAX_EXPANDED >> 20);
}

static void read_alias(struct loader *loader, struct node *node)
{
	struct view name = view_of((const char *)loader->event.data.alias.anchor);
	const struct node *anchored = MAP_FIND(loader->anchored, name);

	/* An anchor is known only once its node is whole, so no node can hold itself. */
	if (!anchored)
		node_die(node, "no earlier value has the anchor %s", quoted(name));
	node->kind = anchored->kind;
	node->text = anchored->text;
	node->is_null = anchored->is_null;
	node->first = anchored->first;
	add_size(loader, node, anchored->expanded_size);
}

static void read_scalar(struct loader *loader, struct node *node)
{
	struct view text = { (const char *)loader->event.data.scalar.value,
			     loader->event.data.scalar.length };

	if (memchr(text.at, '\0', text.len))
		node_die(node, "%s holds a NUL", quoted(text));
	node->text = arena_copy(loader->arena, text);
	node->is_null = loader->event.data.scalar.plain_implicit &&
			(text.len == 0 || view_is_one_of(text, "~ null"));
	add_size(loader, node, text.len);
}

static struct node *read_node(struct loader *loader, const char *key, unsigned depth);

static void read_list(struct loader *loader, struct node *list, unsigned depth)
{
	list->kind = NODE_LIST;
	for (struct node **end = &list->first; next_event(loader) != YAML_SEQUENCE_END_EVENT;
	     end = &(*end)->next)
		*end = read_node(loader, list->key, depth + 1);
}

/* Appends the member and returns NULL, or returns the one that has its key already. */
static struct node *add_member(struct builder *builder, struct node *member)
{
	struct node *first = *MAP_ADD(builder->members, view_of(member->key), member);

	if (first != member)
		return first;
	*builder->end = member;
	builder->end = &member->next;
	return NULL;
}

static void replace_repeated(const struct loader *loader, struct node *earlier, struct node *member)
{
	if (loader->repeated_keys == REFUSE_REPEATED_KEYS)
		node_die(member, "this key is already on line %zu", earlier->line);
	warning("%s:%zu: %s: this key is already on line %zu; the later one counts", member->file,
		member->line, member->key, earlier->line);
	member->next = earlier->next;
	*earlier = *member;
}

/* yaml.org/type/merge.html: a map's own keys win, and then those of earlier maps. */
static void merge(struct loader *loader, struct builder *builder, const struct node *value)
{
	bool several = value->kind == NODE_LIST;

	for (const struct node *map = several ? value->first : value; map; map = map->next) {
		for (const struct node *member = node_members(map); member; member = member->next) {
			struct node *copy = new_node(loader, "");

			*copy = *member;
			copy->next = NULL;
			add_member(builder, copy);
		}
	}
}

static void read_map(struct loader *loader, struct node *map, unsigned depth)
{
	struct builder builder = { .end = &map->first };
	struct node *to_merge = NULL;

	map->kind = NODE_MAP;
	while (next_event(loader) != YAML_MAPPING_END_EVENT) {
		const struct node *key = read_node(loader, map->key, depth + 1);

		if (key->kind != NODE_TEXT)
			node_die(key, "a key must be text; quote a value that starts with { or [");

		/* The events do not tell {a} from {a: }. */
		bool lacks_colon =
			loader->parser.state == YAML_PARSE_FLOW_MAPPING_EMPTY_VALUE_STATE;

		next_event(loader);

		struct node *member = read_node(loader, key->text.at, depth + 1);

		member->line = key->line;
		member->lacks_colon = lacks_colon;

		struct node *earlier =
			view_is(key->text, "<<") ? to_merge : add_member(&builder, member);

		if (earlier)
			replace_repeated(loader, earlier, member);
		else if (view_is(key->text, "<<"))
			to_merge = member;
	}
	if (to_merge)
		merge(loader, &builder, to_merge);
	intern_free(&builder.members.keys);
	free(builder.members.at);
}

/* The anchor of the node that starts at the current event. Dies on a tag other than YAML's own. */
static struct view read_properties(struct loader *loader, const struct node *node)
{
	const yaml_event_t *event = &loader->event;
	const yaml_char_t *anchor = NULL, *tag = NULL;

	if (event->type == YAML_SCALAR_EVENT) {
		anchor = event->data.scalar.anchor;
		tag = event->data.scalar.tag;
	} else if (event->type == YAML_SEQUENCE_START_EVENT) {
		anchor = event->data.sequence_start.anchor;
		tag = event->data.sequence_start.tag;
	} else if (event->type == YAML_MAPPING_START_EVENT) {
		anchor = event->data.mapping_start.anchor;
		tag = event->data.mapping_start.tag;
	}
	/* Otherwise `command: ! grep -q x log` would lose its `!` without a word. */
	if (tag && !view_starts_with(view_of((const char *)tag), "tag:yaml.org,2002:"))
		node_die(node, "YAML reads %s as a tag; quote a value that starts with !",
			 quoted(view_of((const char *)tag)));
	return anchor ? arena_copy(loader->arena, view_of((const char *)anchor)) : VIEW("");
}

/* Reads from the current event to the last of the node that it starts. */
static struct node *read_node(struct loader *loader, const char *key, unsigned depth)
{
	struct node *node = new_node(loader, key);
	struct view anchor = read_properties(loader, node);
	size_t size_before = loader->expanded_size;

	if (depth > YAML_MAX_DEPTH)
		node_die(node, "nested deeper than the limit of %d levels", YAML_MAX_DEPTH);
	add_size(loader, node, NODE_SIZE);
	if (loader->event.type == YAML_ALIAS_EVENT)
		read_alias(loader, node);
	else if (loader->event.type == YAML_SCALAR_EVENT)
		read_scalar(loader, node);
	else if (loader->event.type == YAML_SEQUENCE_START_EVENT)
		read_list(loader, node, depth);
	else
		read_map(loader, node, depth);
	node->expanded_size = loader->expanded_size - size_before;

	if (anchor.len > 0)
		*MAP_ADD(loader->anchored, anchor, *node) = *node;
	return node;
}

/* An empty document, such as a closing `---` leaves, is passed over. */
static void read_documents(void *context)
{
	struct loader *loader = context;

	next_event(loader);
	while (next_event(loader) == YAML_DOCUMENT_START_EVENT) {
		next_event(loader);

		const struct node *root = read_node(loader, "", 0);

		if (!root->is_null && loader->root)
			node_die(root, "a second YAML document; give each its own file");
		if (!root->is_null)
			loader->root = root;
		next_event(loader);
	}
	if (!loader->root)
		die("%s: the file is empty", loader->file);
}

/* libyaml compares each %TAG directive with every other before it gives an event. */
static void refuse_many_directives(struct view source, const char *file)
{
	size_t count = 0;

	for (const char *found; (found = view_find(source, "%TAG")); count++)
		source = view_between(found + 1, source.at + source.len);
	if (count > MAX_TAG_DIRECTIVES)
		die("%s: more than %d %%TAG directives", file, MAX_TAG_DIRECTIVES);
}

/* It comes with text copied from a web page, looks like a space, and is part of a word. */
static void warn_of_no_break_space(struct view source, const char *file)
{
	const char *found = view_find(source, "\u00a0");

	if (found)
		warning("%s:%zu: a no-break space, which neither YAML nor sh takes for a space",
			file, line_at_offset(source, (size_t)(found - source.at)));
}

const struct node *yaml_tree_read(struct input *in, struct arena *arena,
				  enum repeated_keys repeated_keys)
{
	struct loader loader = { .source = read_text(in, YAML_MAX_FILE),
				 .file = arena_copy(arena, view_of(in->name)).at,
				 .arena = arena,
				 .repeated_keys = repeated_keys };

	refuse_many_directives(loader.source, loader.file);
	warn_of_no_break_space(loader.source, loader.file);
	if (!yaml_parser_initialize(&loader.parser))
		die("%s: out of memory", loader.file);
	yaml_parser_set_input_string(&loader.parser, (const yaml_char_t *)loader.source.at,
				     loader.source.len);

	bool failed = attempt(read_documents, &loader) != NULL;

	yaml_event_delete(&loader.event);
	yaml_parser_delete(&loader.parser);
	intern_free(&loader.anchored.keys);
	free(loader.anchored.at);
	if (failed)
		die_again();
	return loader.root;
}

static bool is_present(const struct node *node, enum node_kind kind)
{
	static const char *const names[] = {
		[NODE_TEXT] = "text",
		[NODE_LIST] = "a list",
		[NODE_MAP] = "KEY: VALUE pairs",
	};

	if (!node || node->is_null)
		return false;
	if (node->kind != kind)
		node_die(node, "expected %s, not %s", names[kind],
			 node->kind == NODE_TEXT ? quoted(node->text) : names[node->kind]);
	return true;
}

const struct node *node_members(const struct node *map)
{
	return is_present(map, NODE_MAP) ? map->first : NULL;
}

const struct node *node_items(const struct node *list)
{
	return is_present(list, NODE_LIST) ? list->first : NULL;
}

const struct node *node_find(const struct node *map, const char *key)
{
	const struct node *found = NULL;

	for (const struct node *member = node_members(map); member; member = member->next) {
		if (!view_equal_nocase(view_of(member->key), view_of(key)))
			continue;
		if (found)
			node_die(member, "this key is already on line %zu", found->line);
		found = member;
	}
	return found && !found->is_null ? found : NULL;
}

struct view node_text(const struct node *node)
{
	if (node && node->lacks_colon)
		node_die(node, "a key without a value; inside {...}, put a space after each colon, "
			       "and quote a value that holds a comma");
	return is_present(node, NODE_TEXT) ? node->text : VIEW("");
}
