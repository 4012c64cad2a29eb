/* gc-filter: turn a trace's events into one row for each garbage collection. */
#include <math.h>

#include "cmd/gc-filter/processes.h"
#include "common/base/text.h"

/* The values that --gen, --type or --reason allows. Without the option, all are. */
typedef ARRAY(uint64_t) value_list;

static value_list gens, types, reasons;
static struct event_choice choice = { EVERY_EVENT };
static struct event_request request = { .subset = "gc" };
static double min_pause_ms = NAN;

/* Takes a list of numbers, or of the option's choices, which stand for their places. */
static void allow(const struct cli_option *option, const char *list)
{
	value_list *allowed = option->to.other;

	FOR_FIELDS (item, view_of(list), ',') {
		uint64_t value = view_place_among(item, option->choices);

		if (value == NOT_FOUND && (allowed == &gens || !parse_uint(item, &value)))
			cli_usage_error("--%s: %s is not one of: %s", option->name, quoted(item),
					option->choices);
		ARRAY_PUSH(*allowed, value);
	}
}

static const struct cli_option options[] = {
	{ "gen", 0, "LIST", "keep these generations: 0, 1, 2", CLI_CALL(allow), .to.other = &gens,
	  .choices = "0 1 2", .repeats = true },
	{ "type", 0, "LIST", "keep these types: blocking, background, foreground", CLI_CALL(allow),
	  .to.other = &types, .choices = GC_TYPES, .repeats = true },
	{ "reason", 0, "LIST", "keep these reasons, such as AllocLarge,Induced", CLI_CALL(allow),
	  .to.other = &reasons, .choices = GC_REASONS, .repeats = true },
	{ "min-pause", 0, "MS", "keep GCs that paused at least this long",
	  CLI_REAL(&min_pause_ms) },
	{ "from", 0, "MS", "keep GCs from this time on", CLI_REAL(&choice.from_ms) },
	{ "to", 0, "MS", "keep GCs up to this time", CLI_REAL(&choice.to_ms) },
	{ "pid", 0, "PID", "keep only this process", CLI_COUNT(&choice.pid, 0, UINT32_MAX) },
	PARTIAL_OPTION(request),
	{ 0 },
};

static const struct cli_program program = {
	.name = "gc-filter",
	.summary = "turn a trace's events into one row for each garbage collection",
	.operands = "[FILE]",
	.example = "gc-filter --gen 2 app.nettrace | tsv-table",
	.options = options,
};

/* The last row also tells what went wrong after it. Where something may, each row waits its turn.
 */
struct gc_table {
	struct tsv_writer out;
	const struct events *in;
	uint64_t lost_told;
	bool is_holding;
	struct gc held, held_previous;
	uint64_t lost_by_held;
};

static bool allows(const value_list *allowed, uint64_t value)
{
	for (size_t i = 0; i < allowed->len; i++)
		if (allowed->at[i] == value)
			return true;
	return allowed->len == 0;
}

static void write_held(struct gc_table *table, bool is_cut)
{
	if (!table->is_holding)
		return;
	write_gc(&table->out, (struct gc_row){ &table->held, &table->held_previous,
					       table->lost_by_held - table->lost_told, is_cut });
	table->lost_told = table->lost_by_held;
	table->is_holding = false;
}

static bool is_chosen(const struct gc *gc)
{
	return allows(&gens, gc->gen) && allows(&types, gc->type) && allows(&reasons, gc->reason) &&
	       choice_has_time(&choice, gc->start_ms) &&
	       (isnan(min_pause_ms) || whole_pause_ms(gc) >= min_pause_ms);
}

static void add_gc(void *context, const struct gc *gc, const struct gc *previous)
{
	struct gc_table *table = context;

	if (!is_chosen(gc))
		return;
	write_held(table, false);
	table->is_holding = true;
	table->held = *gc;
	table->held_previous = *previous;
	table->lost_by_held = table->in->lost;
	if (!table->in->is_partial_file)
		write_held(table, false);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	choice_check(&choice);

	struct events in = events_open(files.at[0], request);
	struct gc_table table = { .out = start_gc_table(), .in = &in };

	read_gcs(&in, &choice, (struct gc_reporter){ add_gc, &table });
	table.lost_by_held = in.lost;
	write_held(&table, in.is_cut);
	return cli_finish(EXIT_FINE);
}
