#include "cmd/job-bisect/search.h"

#include "cmd/job-bisect/line.h"
#include "common/base/buf.h"
#include "common/base/clock.h"
#include "common/git/commits.h"

enum { ATTEMPTS = 3, MOST_UNDECIDED = 3, MOST_UNMEASURED = 30 };

/* A commit that explains this share of the change needs no search for further steps. */
static const double whole_share = 0.8;

struct search {
	struct measurer *measurer;
	commit_list line;
	bool *is_skipped; /* for each of those */
	size_t undecided, unmeasured;
	double whole;       /* how much worse the last is than the first */
	double nearer_pct;  /* the threshold that tells which end a commit is nearer to */
	double proving_pct; /* the one at which a step counts */
};

/* Places in the line. */
struct span {
	size_t good, bad;
};

/* Half of a change. One within the margin, such as rare stalls, has no size to go by. */
static double half_of(double change, double margin_pct)
{
	return isfinite(change) && change > 0 && !(change < log1p(margin_pct / 100))
		       ? 100 * expm1(change / 2)
		       : margin_pct;
}

/* The commit nearest to the middle that has not been skipped, or NOT_FOUND. */
static size_t middle_of(const struct search *search, struct span span)
{
	size_t middle = (span.good + span.bad) / 2;

	for (size_t away = 0; middle + away < span.bad; away++) {
		if (middle - away > span.good && away < middle &&
		    !search->is_skipped[middle - away])
			return middle - away;
		if (middle + away + 1 < span.bad && !search->is_skipped[middle + away + 1])
			return middle + away + 1;
	}
	return NOT_FOUND;
}

static void prepare_next(const struct search *search, struct span span, size_t middle)
{
	size_t places[] = { middle, middle_of(search, (struct span){ middle, span.bad }),
			    middle_of(search, (struct span){ span.good, middle }) };
	const char *commits[LENGTH_OF(places)];
	size_t count = 0;

	for (size_t i = 0; i < LENGTH_OF(places); i++)
		if (places[i] != NOT_FOUND)
			commits[count++] = search->line.at[places[i]];
	prepare(search->measurer, commits, count);
}

static bool may_go_on(const struct search *search)
{
	return search->undecided < MOST_UNDECIDED && search->unmeasured < MOST_UNMEASURED &&
	       now() < search->measurer->deadline;
}

/* Only a proof moves an end. */
static struct span narrow(struct search *search, struct span span)
{
	for (size_t middle; may_go_on(search) && (middle = middle_of(search, span)) != NOT_FOUND;) {
		prepare_next(search, span, middle);

		enum verdict verdict = measure(search->measurer, search->line.at[0],
					       search->line.at[middle], search->nearer_pct)
					       .verdict;

		if (verdict == VERDICT_REGRESSION) {
			span.bad = middle;
		} else if (verdict == VERDICT_SAME || verdict == VERDICT_IMPROVEMENT) {
			span.good = middle;
		} else {
			search->is_skipped[middle] = true;
			++*(verdict == VERDICT_INCONCLUSIVE ? &search->undecided
							    : &search->unmeasured);
		}
	}
	return span;
}

static struct measured measure_span(const struct search *search, struct span span, double pct)
{
	if (span.good == span.bad)
		return (struct measured){ VERDICT_SAME, 0, 0, "" };
	return measure(search->measurer, search->line.at[span.good], search->line.at[span.bad],
		       pct);
}

/* Next to a large step, a small one does not matter, and would take many rounds to rule out. */
static enum verdict verdict_beside(const struct search *search, struct span span)
{
	double rest_pct = 100 * expm1((1 - whole_share) * search->whole);

	return measure_span(search, span,
			    isfinite(rest_pct) ? MAX(search->proving_pct, rest_pct)
					       : search->proving_pct)
		.verdict;
}

static struct finding proven(const struct search *search, struct span span, double pct)
{
	struct finding finding = { FOUND_COMMIT, search->line.at[span.good],
				   search->line.at[span.bad], pct, "" };

	if (span.bad - span.good == 1)
		return finding;
	finding.kind = FOUND_RANGE;
	finding.why = search->undecided > 0 ? "the noise leaves those between undecided"
					    : "those between do not build or run";
	return finding;
}

static struct span span_of_hint(const struct search *search, struct finding hint)
{
	for (size_t i = 1; hint.kind == FOUND_COMMIT && i < search->line.len; i++)
		if (strcmp(search->line.at[i], hint.bad) == 0)
			return (struct span){ i - 1, i };
	return (struct span){ 0, 0 };
}

/* `whole` is the range of the entire line. Noise can mislead a step, so a failed proof starts anew.
 */
static struct finding search_line(struct search *search, struct finding whole, struct finding hint)
{
	struct span all = { 0, search->line.len - 1 }, open = all,
		    span = span_of_hint(search, hint);
	struct measured step = measure_span(search, span, search->proving_pct);

	if (step.verdict == VERDICT_REGRESSION && step.worse_by >= whole_share * search->whole)
		return proven(search, span, step.pct);
	whole.why = "the noise leaves the commit open";
	for (int attempt = 0; attempt < ATTEMPTS && may_go_on(search); attempt++) {
		span = narrow(search, open);
		if (span.good == all.good && span.bad == all.bad &&
		    middle_of(search, all) == NOT_FOUND)
			return proven(search, all, whole.pct);
		step = measure_span(search, span, search->proving_pct);

		bool is_step = step.verdict == VERDICT_REGRESSION;

		if (is_step && step.worse_by >= whole_share * search->whole)
			return proven(search, span, step.pct);

		struct span early = { all.good, span.good }, late = { span.bad, all.bad };
		enum verdict before = verdict_beside(search, early),
			     after = verdict_beside(search, late);
		int steps =
			is_step + (before == VERDICT_REGRESSION) + (after == VERDICT_REGRESSION);

		if (is_step && steps == 1 && before != VERDICT_INCONCLUSIVE &&
		    after != VERDICT_INCONCLUSIVE)
			return proven(search, span, step.pct);
		if (steps > 1 || (steps == 0 && step.verdict == VERDICT_SAME &&
				  before == VERDICT_SAME && after == VERDICT_SAME)) {
			whole.why = is_step && span.bad - span.good == 1
					    ? text_printf("it came in several steps, of which %.7s "
							  "is one (%+.1f%%)",
							  search->line.at[span.bad], step.pct)
					    : "it came in several small steps";
			return whole;
		}
		open = is_step || steps == 0 ? all : before == VERDICT_REGRESSION ? early : late;
	}
	if (now() >= search->measurer->deadline)
		whole.why = "--budget ran out";
	return whole;
}

/* The merge is to blame itself only if no branch that it brings in is slower on its own. */
static struct finding look_into_merge(struct measurer *measurer, struct finding merge,
				      double margin_pct, struct finding hint)
{
	commit_list parents = parents_of(merge.bad);
	struct finding finding = merge;

	for (size_t i = 0; i < parents.len && finding.bad == merge.bad; i++) {
		const char *fork = strcmp(parents.at[i], merge.good) == 0
					   ? NULL
					   : common_ancestor(merge.good, parents.at[i]);

		if (!fork)
			continue;

		struct finding within =
			search(measurer, fork, parents.at[i],
			       worse_by(merge.pct, measurer->higher_is_better), margin_pct, hint);

		if (within.kind == FOUND_COMMIT || within.kind == FOUND_RANGE)
			finding = within;
		else if (within.kind == NOT_MEASURED)
			finding = (struct finding){
				FOUND_RANGE, merge.good, merge.bad, merge.pct,
				"the merged branch could not be judged by itself"
			};
	}
	free(parents.at);
	return finding;
}

struct finding search(struct measurer *measurer, const char *good, const char *bad, double seen,
		      double margin_pct, struct finding hint)
{
	const char *fork = common_ancestor(good, bad);

	if (!fork)
		return (struct finding){ NOT_MEASURED, good, bad, NAN,
					 "the two sides have no common ancestor" };

	struct search search = { measurer,
				 .proving_pct = fmin(half_of(seen, margin_pct), margin_pct) };
	struct measured ends = { VERDICT_SAME, 0, 0, "" };

	if (strcmp(fork, bad) != 0)
		ends = measure(measurer, fork, bad, search.proving_pct);
	if (ends.verdict == VERDICT_SAME || ends.verdict == VERDICT_IMPROVEMENT)
		return (struct finding){ FOUND_NOTHING, fork, bad, ends.pct,
					 strcmp(fork, good) == 0
						 ? "measured again, the candidate is not slower"
						 : "the candidate is no slower than where it left "
						   "the base, which has become faster since" };
	if (ends.verdict != VERDICT_REGRESSION)
		return (struct finding){ NOT_MEASURED, fork, bad, ends.pct, ends.note };
	search.line = line_between(fork, bad);
	search.is_skipped = allocate(search.line.len, sizeof *search.is_skipped);
	search.whole = ends.worse_by;
	search.nearer_pct = half_of(ends.worse_by, margin_pct);

	struct finding finding = search_line(
		&search, (struct finding){ FOUND_RANGE, fork, bad, ends.pct, "" }, hint);

	free(search.is_skipped);
	free(search.line.at);
	return finding.kind == FOUND_COMMIT ? look_into_merge(measurer, finding, margin_pct, hint)
					    : finding;
}
