#include "cmd/bench-to-tsv/dotnet.h"

#include "common/stream/column_name.h"

/* A method's description is in single quotes and may hold anything. */
static const char DISPLAY_NAME[] =
	"(?s)^(?<method>[^']*?'.*?'|.*?): (?<job>.*?)"
	"(?:\\((?<settings>\\w+=.*?)\\))?(?<parameters> \\[\\w+=.*\\])? *$";

/* Titles of all versions, as column_name_add spells them. */
static const struct {
	const char *titles, *measure;
	double scale;
} DIAGNOSTICS[] = {
	{ "allocated allocated_memory_op", "allocated_bytes", 1 },
	{ "gen0 gen_0 gen_0_1k_op", "gen0_count", 1e-3 },
	{ "gen1 gen_1 gen_1_1k_op", "gen1_count", 1e-3 },
	{ "gen2 gen_2 gen_2_1k_op", "gen2_count", 1e-3 },
	{ "completed_work_items", "work_item_count", 1 },
	{ "lock_contentions", "lock_contention_count", 1 },
	{ "exceptions", "exception_count", 1 },
	{ "code_size", "code_bytes", 1 },
	{ "allocated_native_memory", "native_allocated_bytes", 1 },
	{ "native_memory_leak", "native_leaked_bytes", 1 },
};

struct display_name parse_display_name(struct view text)
{
	if (!text_matches(text, DISPLAY_NAME))
		return (struct display_name){ .method = text };
	return (struct display_name){ captured("method"), captured("job"), captured("settings"),
				      captured("parameters") };
}

struct view full_name(struct display_name display)
{
	return results_format("%.*s%.*s", VIEW_ARGS(display.method), VIEW_ARGS(display.parameters));
}

/* A generated id can change from run to run. */
struct benchmark *with_settings(struct benchmark *benchmark, struct view settings)
{
	bool is_generated = text_matches(benchmark->job, "^Job-[A-Z]{6}$");

	settings = results_format("%s\n%.*s", is_generated ? "" : benchmark->job.at,
				  VIEW_ARGS(settings));
	benchmark->settings = results_keep(settings);
	return benchmark;
}

void end_dotnet_run(void)
{
	benchmark_list run = current_run();
	bool one_job = true;

	FOR_EACH (benchmark, run)
		one_job &= view_equal((*benchmark)->job, run.at[0]->job);
	for (size_t i = 0; one_job && i < run.len; i++)
		run.at[i]->job = VIEW("");
	end_run();
}

/* Before version 0.11 there were no stages, and Result was a mode. */
bool is_workload_result(struct view mode, struct view stage)
{
	return view_is_one_of(mode, "Result") ||
	       (view_is_one_of(mode, "Workload") && view_is_one_of(stage, "Result"));
}

struct diagnostic find_diagnostic(struct view title)
{
	struct diagnostic found = { .scale = 1 };
	struct buf words = { 0 };

	column_name_add(&words, title);
	for (size_t i = 0; i < LENGTH_OF(DIAGNOSTICS); i++) {
		if (view_is_one_of(buf_view(&words), DIAGNOSTICS[i].titles)) {
			found.measure = own_measure(DIAGNOSTICS[i].measure);
			found.counts_collections = view_starts_with(buf_view(&words), "gen");
			found.scale = DIAGNOSTICS[i].scale;
		}
	}
	buf_free(&words);
	if (!found.measure && view_ends_with(title, "/Op")) /* a hardware counter */
		found.measure =
			counter_measure(title, view_first(title, title.len - strlen("/Op")));
	return found;
}

const char *const GENERATION_COLUMNS[3] = { "gen0_count", "gen1_count", "gen2_count" };

void set_collections(struct benchmark *benchmark, int generation, double count, double operations)
{
	set_own(&benchmark->once, GENERATION_COLUMNS[generation], count / operations)->resolution =
		1 / operations;
}
