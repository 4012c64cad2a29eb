/* job-checkout: write each job once for each commit, in a built checkout of that commit. */
#include "cmd/job-checkout/sides.h"
#include "common/base/text.h"
#include "common/git/commits.h"
#include "common/proc/stop.h"

static struct sided_jobs all;
static struct cli_words pins;
static const char *pin_from;
static struct build_options building = { .parallel = 1, .timeout = 30 * 60 };

static const struct cli_option options[] = {
	{ "build", 0, "SCRIPT", "build each checkout with this", CLI_TEXT(&all.build) },
	{ "build-timeout", 0, "DURATION", "stop a build after this long (default 30m)",
	  CLI_SECONDS(&building.timeout) },
	{ "pin", 0, "PATH", "take this from the last REF; repeatable", CLI_LIST(&pins) },
	{ "pin-from", 0, "REF", "take pinned paths from this commit", CLI_TEXT(&pin_from) },
	{ "parallel", 'j', "N", "build N checkouts at a time (default 1)",
	  CLI_COUNT(&building.parallel, 1, 64) },
	{ "skip-unbuilt", 0, NULL, "skip the jobs of a side that does not build",
	  CLI_FLAG(&building.skips_unbuilt) },
	{ "quiet", 'q', NULL, "show no progress", CLI_FLAG(&building.is_quiet) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "job-checkout",
	.summary = "write each job once for each commit, in a built checkout of it",
	.operands = "[VARIANT=REF...]",
	.details = "The REF . is the working tree, with its uncommitted changes.",
	.example = "job-matrix perfpipe.yaml | job-checkout base=main cand=. | job-gate",
	.options = options,
};

static void add_side(const char *operand)
{
	struct view ref = view_of(operand), variant;

	view_split(&ref, '=', &variant);
	if (variant.len == 0 || ref.len == 0)
		cli_usage_error("%s is not VARIANT=REF", quoted(view_of(operand)));
	for (size_t i = 0; i < all.sides.len; i++)
		if (view_is(variant, all.sides.at[i].variant))
			cli_usage_error("the variant %s is given twice", quoted(variant));
	all.pin_source = commit_of(ref.at);
	ARRAY_PUSH(all.sides, (struct side){ view_dup(variant), all.pin_source });
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct buf lines = { 0 };

	if (operands.len > 0)
		all.repository = repository_require();
	for (size_t i = 0; i < operands.len; i++)
		add_side(operands.at[i]);
	if (pin_from)
		all.pin_source = commit_of(pin_from);
	for (size_t i = 0; i < pins.len; i++) {
		buf_add_str(buf_separate(&lines, "\n"), pins.at[i]);
		all.pins = buf_str(&lines);
	}
	sided_jobs_read(&all, tsv_open_path("-"));
	stop_watch(0);
	build_all(all.checkouts.at, all.checkouts.len, all.repository, &building);
	stop_die_if_signalled();
	sided_jobs_write(&all);
	return cli_finish(EXIT_FINE);
}
