/* stack-fold: sum the samples of one event by stack, function, module or detail. */
#include "cmd/stack-fold/events.h"
#include "cmd/stack-fold/report.h"
#include "common/stream/result.h"

enum { UNSET = -1 };
enum { WEIGH_PERIOD, WEIGH_COUNT };

static struct events events;
static struct name_style style;
static int by = BY_STACK;
static int per = UNSET;
static int weight = WEIGH_PERIOD;
static bool folded;

static const struct cli_option options[] = {
	{ "event", 'e', "RE", "fold this event (default: the first)",
	  CLI_PATTERN(&events.pattern) },
	{ "merge-events", 0, NULL, "sum all the events that match", CLI_FLAG(&events.merge) },
	{ "by", 0, "PART", "self and total by function, module or detail",
	  CLI_CHOICE(&by, "function module detail") },
	{ "per", 0, "OWNER", "keep apart each comm, process or thread; or none",
	  CLI_CHOICE(&per, "none comm process thread") },
	{ "weight", 0, "WEIGHT", "period (default) or count", CLI_CHOICE(&weight, "period count") },
	{ "folded", 0, NULL, "FlameGraph's format; implies --tidy, --per comm", CLI_FLAG(&folded) },
	{ "tidy", 0, NULL, "shorten names as FlameGraph does", CLI_FLAG(&style.tidy) },
	{ "kernel", 0, NULL, "mark kernel frames with _[k]", CLI_FLAG(&style.mark_kernel) },
	{ "jit", 0, NULL, "mark JIT-compiled frames with _[j]", CLI_FLAG(&style.mark_jit) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "stack-fold",
	.summary = "sum samples by stack, function, module or detail",
	.operands = "[FILE...]",
	.max_operands = CLI_ANY,
	.example = "perf-script-normalize perf.data | stack-fold --by function | tsv-top self",
	.options = options,
};

static struct fold_options chosen_options(void)
{
	if (folded && by != BY_STACK)
		cli_usage_error("--folded writes whole stacks, so it cannot go with --by");
	if (per == UNSET)
		per = folded ? PER_COMM : PER_NONE;
	style.tidy |= folded;
	return (struct fold_options){ (enum part)by, (enum owner)per, style,
				      weight == WEIGH_COUNT };
}

static void fold_samples(struct profile *profile, struct tsv_reader *in)
{
	size_t event = tsv_find(in, "event");
	size_t status = result_find_status(in);

	while (tsv_next(in)) {
		if (!result_is_sample(in, status))
			continue;
		enum event_use use = events_consider(&events, tsv_cell(in, event));

		if (use == EVENT_REPLACES)
			profile_clear(profile);
		if (use != EVENT_SKIPPED)
			profile_add(profile, in);
	}
	events_finish(&events);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct fold_options fold = chosen_options();
	struct tsv_reader *in = tsv_open(files);
	struct profile profile = profile_start(in, &fold);

	fold_samples(&profile, in);
	if (folded)
		write_folded(&profile);
	else if (fold.by == BY_STACK)
		write_stacks(&profile);
	else
		write_parts(&profile, fold.by, fold.per);

	profile_clear(&profile);
	tsv_close(in);
	return cli_finish(EXIT_FINE);
}
