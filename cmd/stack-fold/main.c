/* stack-fold: sum the samples of one event by stack, function, module or detail. */
#include "cmd/stack-fold/report.h"
#include "common/base/text.h"

enum { UNSET = -1 };
enum { WEIGH_PERIOD, WEIGH_COUNT };

static struct profile_options reading = { .event.first = true, .keep_weightless = true };
static struct pattern *callers, *callees;
static int by = UNSET, per = UNSET;
static int weight = WEIGH_PERIOD, state = STATE_ANY;
static bool folded, tree;

static const struct cli_option options[] = {
	{ "event", 'e', "RE", "fold this event (default: the first)",
	  CLI_PATTERN(&reading.event.pattern) },
	{ "merge-events", 0, NULL, "sum all the events that match",
	  CLI_FLAG(&reading.event.merge) },
	STATE_OPTION(state, "any"),
	{ "by", 0, "PART", "self and total by function, module or detail",
	  CLI_CHOICE(&by, "function module detail") },
	{ "callers", 0, "RE", "who calls these functions", CLI_PATTERN(&callers) },
	{ "callees", 0, "RE", "what these functions call", CLI_PATTERN(&callees) },
	HIDE_OPTION(reading),
	{ "tree", 0, NULL, "the call tree, a row for each node", CLI_FLAG(&tree) },
	{ "per", 0, "OWNER", "keep apart each comm, process or thread; or none",
	  CLI_CHOICE(&per, "none comm process thread") },
	{ "weight", 0, "WEIGHT", "period (default) or count", CLI_CHOICE(&weight, "period count") },
	{ "folded", 0, NULL, "FlameGraph's format; implies --tidy, --per comm", CLI_FLAG(&folded) },
	{ "tidy", 0, NULL, "shorten names as FlameGraph does", CLI_FLAG(&reading.style.tidy) },
	{ "kernel", 0, NULL, "mark kernel frames with _[k]", CLI_FLAG(&reading.style.mark_kernel) },
	{ "jit", 0, NULL, "mark JIT-compiled frames with _[j]", CLI_FLAG(&reading.style.mark_jit) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "stack-fold",
	.summary = "sum samples by stack, function, module or detail",
	.operands = "[FILE...]",
	.example = "perf-script-normalize perf.data | stack-fold --by function | tsv-top self",
	.options = options,
};

static void settle_options(void)
{
	if (folded && (by != UNSET || tree || callers || callees))
		cli_usage_error("--folded writes whole stacks, so it cannot go with --by, --tree, "
				"--callers or --callees");
	if (callers && callees)
		cli_usage_error("--callers cannot go with --callees");
	if (per == UNSET)
		per = folded ? PER_COMM : PER_NONE;
	reading.style.tidy |= folded;
	reading.by = by == UNSET ? BY_FUNCTION : (enum part)by;
	reading.per = (enum owner)per;
	reading.state = (enum thread_state)state;
	reading.count_samples = weight == WEIGH_COUNT;
}

/* Whether each name matches. */
static bool *find_focus(const struct profile *profile, struct pattern *pattern)
{
	bool *matches = profile_match(profile, pattern);

	FOR_EACH (name, profile->calls)
		if (matches[*name])
			return matches;
	warning("no frame matches %s", quoted(view_of(pattern->source)));
	return matches;
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct profile profile = { 0 };
	struct question question = { 0 };

	settle_options();
	profile_read(&profile, files, &reading);
	question.upwards = callers != NULL;
	question.by = reading.by;
	question.per = reading.per;
	if (callers || callees)
		question.focus = find_focus(&profile, callers ? callers : callees);

	if (tree)
		write_tree(&profile, &question);
	else if (by != UNSET || question.focus)
		write_parts(&profile, &question);
	else
		write_stacks(&profile, folded);

	return cli_finish(EXIT_FINE);
}
