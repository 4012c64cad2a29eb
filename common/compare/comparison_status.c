/* What each verdict does to a row's status: the table VERDICTS of perfpipe-tsv(5). */
#include "common/base/text.h"
#include "common/compare/comparison.h"

static const enum status by_default[VERDICT_COUNT] = {
	[VERDICT_SAME] = STATUS_PASS,    [VERDICT_IMPROVEMENT] = STATUS_PASS,
	[VERDICT_NEW] = STATUS_SKIP,     [VERDICT_INCONCLUSIVE] = STATUS_SKIP,
	[VERDICT_SUSPECT] = STATUS_FAIL, [VERDICT_REGRESSION] = STATUS_FAIL,
	[VERDICT_MISSING] = STATUS_FAIL, [VERDICT_UNCHECKED] = STATUS_FAIL,
	[VERDICT_FAILED] = STATUS_FAIL,
};

struct failing verdicts_that_fail(struct cli_words fail_on)
{
	struct failing failing = { .is_default = fail_on.len == 0 };

	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		failing.verdict[verdict] = failing.is_default && by_default[verdict] == STATUS_FAIL;
	for (size_t i = 0; i < fail_on.len; i++) {
		enum verdict verdict;

		if (!verdict_parse(view_of(fail_on.at[i]), &verdict))
			cli_usage_error("--fail-on: %s is not a verdict",
					quoted(view_of(fail_on.at[i])));
		failing.verdict[verdict] = true;
	}
	failing.verdict[VERDICT_FAILED] = true;
	return failing;
}

enum status verdict_status(const struct failing *failing, const struct judgement *judgement)
{
	enum verdict verdict = judgement->verdict;
	bool lacks_proof = verdict == VERDICT_INCONCLUSIVE && judgement->owes_proof;

	if (judgement->is_past)
		return STATUS_PASS;
	if (failing->verdict[verdict] ||
	    (lacks_proof && (failing->is_default || judgement->was_cut_off)))
		return STATUS_FAIL;
	return by_default[verdict] == STATUS_PASS ? STATUS_PASS : STATUS_SKIP;
}
