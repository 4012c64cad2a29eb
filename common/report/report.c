#include "common/report/report.h"

#include <math.h>

#include "common/stream/units.h"

static const struct section verdict_sections[MAX_SECTIONS] = {
	[VERDICT_FAILED] = { "Failures", "failure", "failures", TONE_UNSURE },
	[VERDICT_MISSING] = { "Missing", "missing", "missing", TONE_UNSURE },
	[VERDICT_REGRESSION] = { "Regressions", "regression", "regressions", TONE_UNSURE },
	[VERDICT_SUSPECT] = { "Suspect", "suspect", "suspect", TONE_UNSURE },
	[VERDICT_IMPROVEMENT] = { "Improvements", "improvement", "improvements", TONE_GOOD },
	[VERDICT_INCONCLUSIVE] = { "Inconclusive", "inconclusive", "inconclusive", TONE_UNSURE },
	[VERDICT_NEW] = { "New", "new", "new", TONE_PLAIN },
	[VERDICT_SAME] = { "Unchanged", "unchanged", "unchanged", TONE_PLAIN },
};

/* The statuses backwards, which puts the worst first. */
static const struct section status_sections[MAX_SECTIONS] = {
	{ "Errors", "error", "errors", TONE_BAD },
	{ "Timeouts", "timeout", "timeouts", TONE_BAD },
	{ "Failures", "failure", "failures", TONE_BAD },
	{ "Skipped", "skipped", "skipped", TONE_PLAIN },
	{ "Passed", "OK", "OK", TONE_GOOD },
};

static const struct section table_sections[MAX_SECTIONS] = {
	{ "Rows", "row", "rows", TONE_PLAIN },
};

static struct change_columns find_change_columns(const struct tsv_reader *in)
{
	return (struct change_columns){
		.metric = tsv_find(in, "metric"),
		.verdict = tsv_find(in, "verdict"),
		.n_base = tsv_find(in, "n_base"),
		.n_cand = tsv_find(in, "n_cand"),
		.base = tsv_find(in, "base"),
		.cand = tsv_find(in, "cand"),
		.pct = tsv_find(in, "pct"),
		.ci_lo = tsv_find(in, "ci_lo_pct"),
		.ci_hi = tsv_find(in, "ci_hi_pct"),
		.p = tsv_find(in, "p"),
		.margin = tsv_find(in, "margin_pct"),
	};
}

struct report report_start(const struct tsv_reader *in, struct tally *tally)
{
	struct report report = { .kind = REPORT_TABLE,
				 .table = table_start(&in->header),
				 .status = header_find_status(&in->header),
				 .sections = table_sections,
				 .tally = tally };

	if (is_comparison(&in->header)) {
		report.kind = REPORT_COMPARISON;
		report.sections = verdict_sections;
		report.change = find_change_columns(in);
		tally->comparisons = true;
	} else if (report.status != NOT_FOUND) {
		report.kind = REPORT_RESULTS;
		report.sections = status_sections;
	}
	return report;
}

/* Checks the row's numbers, and returns its change in percent. A rise from zero beats any. */
static double read_change_size(const struct tsv_reader *in, const struct change_columns *at)
{
	const size_t others[] = { at->n_base, at->n_cand, at->ci_lo, at->ci_hi, at->p, at->margin };
	double base, cand, pct, unused;
	bool has_base = tsv_real(in, at->base, &base);
	bool has_cand = tsv_real(in, at->cand, &cand);

	for (size_t i = 0; i < LENGTH_OF(others); i++)
		tsv_real(in, others[i], &unused);
	if (tsv_real(in, at->pct, &pct))
		return fabs(pct);
	return has_base && has_cand && base != cand ? INFINITY : 0;
}

void report_add_row(struct report *report, const struct tsv_reader *in)
{
	struct entry entry = { .row = report->table.rows };
	enum status status = result_status(in, report->status);

	if (report->kind == REPORT_COMPARISON) {
		entry.section = verdict_read(in, report->change.verdict);
		entry.size = read_change_size(in, &report->change);
	} else if (report->kind == REPORT_RESULTS) {
		entry.section = STATUS_ERROR - status;
	}
	entry.tone = status_is_bad(status) ? TONE_BAD : report->sections[entry.section].tone;
	table_add_row(&report->table, in);
	ARRAY_PUSH(report->entries, entry);
	report->count[entry.section]++;
	report->tally->count[status]++;
}

int entry_compare(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	if (a->section != b->section)
		return a->section < b->section ? -1 : 1;
	if (a->size != b->size)
		return a->size > b->size ? -1 : 1;
	return a->row < b->row ? -1 : 1;
}

void report_sort(struct report *report)
{
	if (report->entries.len > 0)
		qsort(report->entries.at, report->entries.len, sizeof(struct entry), entry_compare);
}

enum tone report_tone(const struct report *report)
{
	if (report->kind == REPORT_TABLE)
		return TONE_PLAIN;
	if (tally_bad(report->tally) > 0 || tally_nothing_ran(report->tally))
		return TONE_BAD;
	for (size_t i = 0; i < MAX_SECTIONS; i++)
		if (report->count[i] > 0 && report->sections[i].tone == TONE_UNSURE)
			return TONE_UNSURE;
	return TONE_GOOD;
}

const char *report_outcome(const struct report *report)
{
	if (report->kind == REPORT_TABLE)
		return NULL;
	if (tally_nothing_ran(report->tally))
		return "Nothing ran";
	return tally_bad(report->tally) > 0 ? "Failed" : "Passed";
}

void add_count(struct buf *to, size_t count)
{
	add_readable(to, number_of_integer(count), UNIT_NONE);
}

void report_add_counts(struct buf *to, const struct report *report, const size_t *count)
{
	size_t start = to->len;

	for (size_t i = 0; i < MAX_SECTIONS; i++) {
		const struct section *section = &report->sections[i];

		if (count[i] == 0)
			continue;
		if (to->len > start)
			buf_add_str(to, ", ");
		add_count(to, count[i]);
		buf_printf(to, " %s", count[i] == 1 ? section->one : section->many);
	}
	if (to->len == start)
		buf_add_str(to, "no rows");
}

int report_finish(struct report *report)
{
	table_free(&report->table);
	free(report->entries.at);
	return report->kind == REPORT_TABLE ? cli_finish(EXIT_FINE) : tally_finish(report->tally);
}
