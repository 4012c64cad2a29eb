#include "common/base/text.h"
#include "common/compare/comparison.h"
#include "common/stats/numbers.h"
#include "common/stream/migration.h"

bool is_comparison(const struct header *header)
{
	return header_find_measure(header, "verdict") != NOT_FOUND;
}

struct comparison_columns comparison_find(const struct header *header)
{
	size_t base = header_find_measure(header, "base");
	size_t cand = header_find_measure(header, "cand");

	return (struct comparison_columns){
		.metric = header_find(header, VIEW("metric")),
		.status = header_find_status(header),
		.verdict = header_find_measure(header, "verdict"),
		.n_base = header_find_measure(header, "n_base"),
		.n_cand = header_find_measure(header, "n_cand"),
		/* The two sides of a change in a history are the levels before and after it. */
		.base = base != NOT_FOUND ? base : header_find_measure(header, "before"),
		.cand = cand != NOT_FOUND ? cand : header_find_measure(header, "after"),
		.delta = header_find_measure(header, "delta"),
		.pct = header_find_measure(header, "pct"),
		.ci_lo = header_find_measure(header, "ci_lo_pct"),
		.ci_hi = header_find_measure(header, "ci_hi_pct"),
		.p = header_find_measure(header, "p"),
		.margin = header_find_measure(header, "margin_pct"),
		.note = header_find_measure(header, "note"),
		.rounds = header_find_measure(header, "rounds"),
		.pairs = header_find_measure(header, "pairs"),
		.traits = schema_find_traits(header),
	};
}

static struct number read_number(const struct tsv_reader *in, size_t column)
{
	struct number value;

	return tsv_number(in, column, &value) ? value : number_of_real(NAN);
}

static size_t read_count(const struct tsv_reader *in, size_t column)
{
	double count = read_number(in, column).real;

	return count > 0 && count < EXACT_IN_DOUBLE ? (size_t)count : 0;
}

static struct judgement read_figures(const struct tsv_reader *in,
				     const struct comparison_columns *at)
{
	struct view word = tsv_cell(in, at->verdict);
	enum verdict verdict;

	if (!verdict_parse(word, &verdict))
		tsv_die_at(in, at->verdict, "%s is not a verdict", quoted(word));

	struct judgement figures = judgement_without_samples(verdict);

	figures.n_base = read_count(in, at->n_base);
	figures.n_cand = read_count(in, at->n_cand);
	figures.base = read_number(in, at->base);
	figures.cand = read_number(in, at->cand);
	figures.delta = read_number(in, at->delta);
	figures.pct = read_number(in, at->pct).real;
	figures.low_pct = read_number(in, at->ci_lo).real;
	figures.high_pct = read_number(in, at->ci_hi).real;
	figures.p = read_number(in, at->p).real;
	figures.margin_pct = read_number(in, at->margin).real;
	return figures;
}

struct comparison comparison_read(const struct tsv_reader *in, const struct comparison_columns *at)
{
	struct comparison row = { .metric = tsv_cell(in, at->metric),
				  .note = tsv_cell(in, at->note),
				  .figures = read_figures(in, at) };

	row.traits = schema_traits_in(&in->header, row.metric, tsv_cell(in, at->traits));
	if (at->note == NOT_FOUND)
		row.note = migration_note(
			tsv_cell(in, at->status + 1),
			row.figures.verdict != VERDICT_FAILED &&
				!isnan(row.figures.base.real + row.figures.cand.real));
	return row;
}
