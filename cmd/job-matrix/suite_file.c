#include "cmd/job-matrix/suite_file.h"

#include "common/base/text.h"
#include "common/io/yaml_tree.h"

#define AXES "benchmarks configs variants"
#define FOR_HISTORY "accept renamed" /* which tsv-changes reads */

/* Keys by which the files that suite-import reads give themselves away. */
#define FOREIGN_KEYS "coreclrs test_executables gcperfsim_configurations coreruns CommandLine"

static bool key_is(const struct node *node, const char *words)
{
	return view_is_one_of(view_of(node->key), words);
}

static void set(struct suite *suite, struct layer *layer, const struct node *node, struct view key,
		struct view value)
{
	/* YAML ends a block, `key: |` or `key: >`, with a newline that would split a command. */
	if (view_ends_with(value, "\n"))
		value.len--;

	const char *problem = suite_set(suite, layer, key, value);

	if (problem)
		node_die(node, "%s", problem);
}

static void read_env(struct suite *suite, struct layer *layer, const struct node *env)
{
	struct buf key = { 0 };

	for (const struct node *variable = node_members(env); variable; variable = variable->next)
		set(suite, layer, variable, buf_format(&key, JOB_ENV_PREFIX "%s", variable->key),
		    node_text(variable));
	buf_free(&key);
}

/* A setting that may be a list, or for `threshold` a map too, as the items of one cell. */
static struct view read_items(struct suite *suite, const struct node *node)
{
	bool is_map = node->kind == NODE_MAP && key_is(node, "threshold");
	struct buf cell = { 0 };

	if (node->kind == NODE_TEXT)
		return node_text(node);
	for (const struct node *item = is_map ? node->first : node_items(node); item;
	     item = item->next) {
		buf_separate(&cell, key_is(node, "metrics") ? "," : "\n");
		if (is_map)
			buf_printf(&cell, "%s=", item->key);
		buf_add(&cell, node_text(item));
	}

	struct view items = arena_copy(&suite->arena, buf_view(&cell));

	buf_free(&cell);
	return items;
}

static void read_setting(struct suite *suite, struct layer *layer, const struct node *node)
{
	struct view key = view_of(node->key);

	if (view_starts_with(key, "x-"))
		return; /* a place for anchors and notes */
	if (key_is(node, "env"))
		read_env(suite, layer, node);
	else if (!suite_is_setting(key))
		node_die(node,
			 "unknown key; the settings are " SUITE_SETTINGS
			 ", and the top also takes " AXES " " FOR_HISTORY,
			 job_settings(true));
	else if (key_is(node, "pin metrics threshold"))
		set(suite, layer, node, key, read_items(suite, node));
	else
		set(suite, layer, node, key, node_text(node));
}

static struct entry *add_entry(struct axis *axis, const struct node *node)
{
	if (*node->key == '\0')
		node_die(node, "an entry needs a name");
	return axis_add(axis, view_of(node->key));
}

static void read_variants(struct suite *suite, struct axis *axis, const struct node *variants)
{
	for (const struct node *node = node_members(variants); node; node = node->next) {
		struct entry *variant = add_entry(axis, node);

		for (const struct node *member = node_members(node); member; member = member->next)
			read_setting(suite, &variant->settings, member);
	}
}

static void read_config_variants(struct suite *suite, struct entry *config,
				 const struct node *variants)
{
	for (const struct node *node = node_members(variants); node; node = node->next)
		if (!axis_find(&suite->variants, view_of(node->key)))
			node_die(node, "the suite has no such variant");
	config->variants = arena_allocate(&suite->arena, sizeof *config->variants);
	read_variants(suite, config->variants, variants);
}

static void read_config(struct suite *suite, const struct node *node)
{
	struct entry *config = add_entry(&suite->configs, node);

	for (const struct node *member = node_members(node); member; member = member->next)
		if (!key_is(member, "variants"))
			read_setting(suite, &config->settings, member);
	if (node_find(node, "variants"))
		read_config_variants(suite, config, node_find(node, "variants"));
}

static void read_only_configs(struct suite *suite, struct entry *benchmark, const struct node *list)
{
	if (!node_items(list))
		node_die(list, "the list is empty; use `skip` to leave a benchmark out");
	for (const struct node *item = node_items(list); item; item = item->next) {
		if (!axis_find(&suite->configs, node_text(item)))
			node_die(item, "the suite has no config %s", quoted(node_text(item)));
		intern_add(&benchmark->only_configs, node_text(item));
	}
}

static void read_benchmark(struct suite *suite, const struct node *node)
{
	struct entry *benchmark = add_entry(&suite->benchmarks, node);

	if (node->kind == NODE_TEXT && !node->is_null) {
		set(suite, &benchmark->settings, node, VIEW("command"), node->text);
		return;
	}
	for (const struct node *member = node_members(node); member; member = member->next) {
		if (key_is(member, "only_configs"))
			read_only_configs(suite, benchmark, member);
		else
			read_setting(suite, &benchmark->settings, member);
	}
}

void suite_read(struct suite *suite, struct input *in)
{
	const struct node *root = yaml_tree_read(in, &suite->arena, REFUSE_REPEATED_KEYS);
	const struct node *node;

	suite->file = root->file;
	for (node = node_members(root); node; node = node->next)
		if (key_is(node, FOREIGN_KEYS))
			node_die(node,
				 "this is another tool's suite; convert it with suite-import");
	for (node = node_members(root); node; node = node->next) {
		if (!key_is(node, AXES " " FOR_HISTORY))
			read_setting(suite, &suite->top, node);
		else if (key_is(node, "benchmarks") && !node_members(node))
			node_die(node, "there are none, so nothing would run");
	}
	/* In this order, as configs name variants, and benchmarks name configs. */
	read_variants(suite, &suite->variants, node_find(root, "variants"));
	for (node = node_members(node_find(root, "configs")); node; node = node->next)
		read_config(suite, node);
	for (node = node_members(node_find(root, "benchmarks")); node; node = node->next)
		read_benchmark(suite, node);
}
