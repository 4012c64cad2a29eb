#include "cmd/job-matrix/suite.h"

#include "common/base/text.h"
#include "common/io/pattern.h"

enum { MAX_VARIABLES = 1000 };

struct entry *axis_add(struct axis *axis, struct view name)
{
	return MAP_ADD(axis->entries, name, (struct entry){ .name = name });
}

struct entry *axis_find(const struct axis *axis, struct view name)
{
	return MAP_FIND(axis->entries, name);
}

/* The program ends with the problem, so its text is not freed. */
static const char *is_not(struct view value, const char *expected)
{
	return text_printf("%s is not %s", quoted(value), expected);
}

static void compile_pattern(void *source)
{
	pattern_free(pattern_compile(*(struct view *)source, 0));
}

/* The launcher would refuse these too, but without the line, and perhaps hours into the run. */
static const char *check_value(enum job_column column, struct view value)
{
	double seconds;
	bool is_on, listed[EXIT_STATUS_COUNT];
	cpu_set_t cpus;

	switch (column) {
	case JOB_TIMEOUT:
	case JOB_MIN_TIME:
		return parse_duration(value, &seconds)
			       ? NULL
			       : is_not(value, "a duration, such as 90, 500ms or 5m");
	case JOB_CPUS:
		return parse_cpus(value, &cpus) ? NULL : is_not(value, CPU_LIST);
	case JOB_ALLOW_EXIT:
		return parse_statuses(value, listed) ? NULL : is_not(value, STATUS_LIST);
	case JOB_CLEAN_ENV:
	case JOB_PIPEFAIL:
		return parse_switch(value, &is_on) ? NULL : is_not(value, "true or false");
	case JOB_EXPECT:
	case JOB_FORBID:
	case JOB_TOLERATE:
		return attempt(compile_pattern, &value);
	default:
		return NULL;
	}
}

static void add_setting(struct suite *suite, struct layer *layer, size_t slot, struct view value)
{
	struct setting *setting = arena_allocate(&suite->arena, sizeof *setting);

	*setting = (struct setting){ .slot = slot, .value = value };
	*(layer->last ? &layer->last->next : &layer->first) = setting;
	layer->last = setting;
}

static const char *set_variable(struct suite *suite, struct layer *layer, struct view name,
				struct view value)
{
	if (view_find(name, "="))
		return is_not(name, "a variable's name; write NAME: VALUE");

	size_t number = intern_add(&suite->variables, name);

	if (number >= MAX_VARIABLES)
		return "more than the limit of 1,000 variables";
	add_setting(suite, layer, FIRST_VARIABLE + number, value);
	return NULL;
}

static const char *set_iterations(struct layer *layer, struct view value)
{
	if (!parse_uint(value, &layer->iterations) || layer->iterations < 1 ||
	    layer->iterations > MAX_JOBS)
		return is_not(value, "a count from 1 to 10,000,000");
	return NULL;
}

bool suite_is_setting(struct view key)
{
	return job_key_find(key) != JOB_COLUMN_COUNT || job_env_name(key).len > 0 ||
	       view_is_one_of(key, "runner iterations");
}

const char *suite_set(struct suite *suite, struct layer *layer, struct view key, struct view value)
{
	enum job_column column = job_key_find(key);

	if (job_env_name(key).len > 0)
		return set_variable(suite, layer, job_env_name(key), value);
	if (view_is_one_of(key, "iterations"))
		return set_iterations(layer, value);
	if (view_is_one_of(key, "runner")) {
		add_setting(suite, layer, SLOT_RUNNER, value);
		return NULL;
	}
	if (column == JOB_COLUMN_COUNT)
		return "a variable has no name";
	suite->has_column[column] = true;
	add_setting(suite, layer, column, value);
	return value.len > 0 ? check_value(column, value) : NULL;
}

/* Splits at the first `=`, leaving the value in *text. */
static struct view take_name(struct view *text, const char *option, const char *form)
{
	struct view whole = *text, name;

	view_split(text, '=', &name);
	if (name.len == 0 || name.len == whole.len)
		cli_usage_error("%s: %s", option, is_not(whole, form));
	return name;
}

void suite_choose_variants(struct suite *suite, struct cli_words words)
{
	struct axis chosen = { 0 };

	for (size_t i = 0; i < words.len; i++) {
		struct view command = view_of(words.at[i]);
		struct view name = take_name(&command, "--variant", "NAME=COMMAND");
		const struct entry *in_suite = axis_find(&suite->variants, name);

		if (axis_find(&chosen, name))
			cli_usage_error("--variant: %s is given twice", quoted(name));

		struct entry *variant = axis_add(&chosen, name);

		if (in_suite)
			variant->settings = in_suite->settings;
		add_setting(suite, &variant->settings, SLOT_RUNNER, command);
	}
	suite->variants = chosen;
}

void suite_choose_command(struct suite *suite, struct view command)
{
	suite->benchmarks = (struct axis){ 0 };
	add_setting(suite, &axis_add(&suite->benchmarks, command)->settings, JOB_COMMAND, command);
}

void suite_override(struct suite *suite, const char *assignment)
{
	struct view value = view_of(assignment);
	struct view key = take_name(&value, "--set", "[BENCHMARK:]COLUMN=VALUE");
	const char *colon = memrchr(key.at, ':', key.len);
	struct layer *layer = &suite->overrides;

	if (colon) {
		struct view name = view_between(key.at, colon);
		struct entry *benchmark = axis_find(&suite->benchmarks, name);

		if (!benchmark)
			die("--set: the suite has no benchmark %s", quoted(name));
		layer = &benchmark->overrides;
		key = view_after(key, name.len + 1);
	}
	if (!suite_is_setting(key))
		die("--set: %s is not one of " SUITE_SETTINGS, quoted(key), job_settings(true));

	const char *problem = suite_set(suite, layer, key, value);

	if (problem)
		die("--set: %.*s: %s", VIEW_ARGS(key), problem);
}
