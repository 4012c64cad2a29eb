/* span-explain: split each request's time into parts, and say which causes are trouble. */
#include "cmd/span-explain/explain.h"
#include "cmd/span-explain/findings.h"
#include "common/base/text.h"
#include "common/stream/schema.h"

static struct event_request request = { .subset = SUBSET };
static const char *findings_path, *causes_path;
static struct additions additions;
static struct cli_words locks;

static const struct cli_option options[] = {
	{ "causes", 0, "FILE", "also write the time by route, part and method",
	  CLI_TEXT(&causes_path) },
	{ "findings", 0, "FILE", "also write what is trouble, in sentences",
	  CLI_TEXT(&findings_path) },
	{ "with", 0, "FILE", "rank these findings among them", CLI_LIST(&additions.files) },
	{ "unjudged", 0, "TEXT", "add this reason why not all could be judged",
	  CLI_LIST(&additions.unjudged) },
	{ "lock", 0, "WAITER:OWNER", "this thread waited for that one's lock throughout",
	  CLI_LIST(&locks) },
	PARTIAL_OPTION(request),
	{ 0 },
};

static const struct cli_program program = {
	.name = "span-explain",
	.summary = "split each request's time into running and the things that it waited for",
	.operands = "[FILE]",
	.example = "span-explain service.nettrace | tsv-top duration_ms",
	.options = options,
};

/* A row is a stack too, so that flame-emit can draw it. */
static void write_cause(struct tsv_writer *out, const struct places *places,
			const struct cause *cause)
{
	const char *names[] = { name_of(places, cause->route), part_name(cause->label.part),
				name_of(places, cause->label.where),
				name_of(places, cause->label.what) };
	struct buf stack = { 0 };

	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		tsv_put_str(out, names[i]);
		if (*names[i])
			buf_add_frame(buf_separate(&stack, ";"), view_of(names[i]));
	}
	tsv_put(out, buf_view(&stack));
	tsv_put_fixed(out, cause->sum.ms * 1e6, 0);
	tsv_put_str(out, "weight=ns");
	tsv_end_row(out);
	buf_free(&stack);
}

static void write_causes(struct output *to, const struct explanation *all)
{
	struct header header = { 0 };

	header_add_words(&header, "route part where what stack weight " TRAITS_COLUMN);

	struct tsv_writer out = tsv_start(to, &header);

	FOR_EACH (cause, all->causes)
		if (cause->label.part < PART_EXCEPTION && cause->sum.ms > 0)
			write_cause(&out, &all->places, cause);
}

static struct old_lock parse_lock(struct view text)
{
	struct view owner = text, waiter;
	struct old_lock lock;

	view_split(&owner, ':', &waiter);
	if (!parse_uint(waiter, &lock.waiter) || !parse_uint(owner, &lock.owner))
		cli_usage_error("--lock: %s is not the numbers of two threads", quoted(text));
	return lock;
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);

	if (!findings_path && additions.files.len + additions.unjudged.len > 0)
		cli_usage_error("--with and --unjudged need --findings");

	struct events in = events_open(files.at[0], request);
	struct explanation all = { 0 };
	struct output *output;

	for (size_t i = 0; i < locks.len; i++)
		ARRAY_PUSH(all.old_locks, parse_lock(view_of(locks.at[i])));
	explain(&all, &in);
	if (all.requests == 0 && !findings_path && !causes_path)
		die("%s: no request started; record with --trace requests,waits,cpu",
		    events_source(&in));
	if (all.requests > 0 && !all.has_waits && !findings_path)
		warning("%s: the trace has no waits, so they count as other_ms; add --trace "
			"waits,cpu",
			events_source(&in));
	if (causes_path) {
		write_causes(output = output_create(causes_path), &all);
		output_close(output);
	}
	if (findings_path) {
		write_findings(output = output_create(findings_path), &all, additions);
		output_close(output);
	}
	return cli_finish(EXIT_FINE);
}
