#include "cmd/suite-import/benchfile_env.h"

#include "cmd/suite-import/carry.h"
#include "common/base/number.h"
#include "common/base/text.h"

enum kind { SWITCH, NUMBER, TEXT };

/* A benchfile's key is the name in lower case. The runtime ignores a name in the wrong case. */
static const struct variable {
	const char *name;
	enum kind kind;
} variables[] = {
	{ "COMPlus_BGCFLTuningEnabled", SWITCH },
	{ "COMPlus_BGCMemGoal", NUMBER },
	{ "COMPlus_BGCMemGoalSlack", NUMBER },
	{ "COMPlus_gcConcurrent", SWITCH },
	{ "COMPlus_GCConcurrentFinalization", SWITCH },
	{ "COMPlus_GCCpuGroup", SWITCH },
	{ "COMPlus_GCGen0MaxBudget", NUMBER },
	{ "COMPlus_GCgen0size", NUMBER },
	{ "COMPlus_GCHeapAffinitizeRanges", TEXT },
	{ "COMPlus_GCHeapCount", NUMBER },
	{ "COMPlus_GCHeapHardLimit", NUMBER },
	{ "COMPlus_GCHeapHardLimitLOH", NUMBER },
	{ "COMPlus_GCHeapHardLimitPOH", NUMBER },
	{ "COMPlus_GCHeapHardLimitSOH", NUMBER },
	{ "COMPlus_GCLargePages", SWITCH },
	{ "COMPlus_GCNoAffinitize", SWITCH },
	{ "COMPlus_GCNumaAware", SWITCH },
	{ "COMPlus_gcServer", SWITCH },
	{ "COMPlus_Thread_UseAllCpuGroups", SWITCH },
	{ "COMPlus_ThreadPool_ForceMaxWorkerThreads", NUMBER },
	{ "COMPlus_TieredCompilation", SWITCH },
};

static const struct variable *variable_for(const struct node *setting)
{
	for (size_t i = 0; i < LENGTH_OF(variables); i++)
		if (view_equal_nocase(view_of(setting->key), view_of(variables[i].name)))
			return &variables[i];
	return NULL;
}

/* YAML allows 16_777_216. A leading zero is refused: it is octal in YAML 1.1, but not in 1.2. */
static uint64_t integer_of(const struct node *setting)
{
	struct buf digits = { 0 };
	uint64_t value;

	FOR_FIELDS (part, node_text(setting), '_')
		buf_add(&digits, part);

	struct view text = buf_view(&digits);
	bool is_valid = view_starts_with(text, "0x")
				? parse_hex(text, &value)
				: parse_uint(text, &value) && (text.at[0] != '0' || value == 0);

	buf_free(&digits);
	if (!is_valid)
		node_die(setting, "%s is not a whole number, such as 16777216 or 0x1000000",
			 quoted(setting->text));
	return value;
}

static void put_variable(struct writer *out, const struct variable *variable,
			 const struct node *setting)
{
	char hex[NUMBER_ROOM];

	if (variable->kind == SWITCH)
		writer_put(out, variable->name, is_true(setting) ? VIEW("1") : VIEW("0"));
	else if (variable->kind == NUMBER) /* which the runtime reads as hexadecimal */
		writer_put(out, variable->name,
			   view_between(hex, format_hex(hex, integer_of(setting))));
	else
		writer_put(out, variable->name, node_text(setting));
}

void put_config_variables(struct writer *out, const struct node *config)
{
	for (const struct node *setting = node_members(config); setting; setting = setting->next) {
		const struct variable *variable = variable_for(setting);

		if (variable && node_find(config, setting->key))
			put_variable(out, variable, setting);
		else if (!view_is_one_of(view_of(setting->key), "coreclr_specific"))
			note_dropped(setting);
	}
}
