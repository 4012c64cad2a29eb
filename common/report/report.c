#include "common/report/report.h"

#include <math.h>

static const struct section verdict_sections[MAX_SECTIONS] = {
	[VERDICT_FAILED] = { "Failures", "failure", "failures", TONE_UNSURE },
	[VERDICT_MISSING] = { "Missing", "missing", "missing", TONE_UNSURE },
	[VERDICT_REGRESSION] = { "Regressions", "regression", "regressions", TONE_UNSURE },
	[VERDICT_SUSPECT] = { "Suspect", "suspect", "suspect", TONE_UNSURE },
	[VERDICT_IMPROVEMENT] = { "Improvements", "improvement", "improvements", TONE_GOOD },
	[VERDICT_INCONCLUSIVE] = { "Inconclusive", "inconclusive", "inconclusive", TONE_UNSURE },
	[VERDICT_UNCHECKED] = { "Unchecked", "unchecked", "unchecked", TONE_UNSURE },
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

struct report report_start(const struct tsv_reader *in, struct tally *tally)
{
	struct report report = { .kind = REPORT_TABLE,
				 .sheet = sheet_start(&in->header),
				 .status = header_find_status(&in->header),
				 .lone_status = result_find_status(in),
				 .traits = schema_find_traits(&in->header),
				 .sections = table_sections,
				 .tally = tally };

	if (is_comparison(&in->header)) {
		report.kind = REPORT_COMPARISON;
		report.sections = verdict_sections;
		report.change = comparison_find(&in->header);
		tally->comparisons = true;
	} else if (report.status != NOT_FOUND) {
		report.kind = REPORT_RESULTS;
		report.sections = status_sections;
	}
	return report;
}

/* A rise from zero beats any other change. */
static double size_of_change(const struct judgement *figures)
{
	if (!isnan(figures->pct))
		return fabs(figures->pct);
	return islessgreater(figures->base.real, figures->cand.real) ? INFINITY : 0;
}

/* A table whose `status` has no `message` is a plain one, until a row in it is bad. */
static void become_results(struct report *report)
{
	report->kind = REPORT_RESULTS;
	report->status = report->lone_status;
	report->sections = status_sections;
	report->count[0] = 0;
	for (size_t i = 0; i < report->entries.len; i++) {
		struct entry *entry = &report->entries.at[i];
		enum status status = STATUS_PASS;

		status_parse(sheet_cell(&report->sheet, entry->row, report->status), &status);
		entry->section = STATUS_ERROR - status;
		entry->tone = status_sections[entry->section].tone;
		report->count[entry->section]++;
	}
}

void report_add_row(struct report *report, const struct tsv_reader *in)
{
	struct entry entry = { .row = report->sheet.rows };
	enum status status = result_status(in, report->lone_status);

	if (report->kind == REPORT_TABLE && status_is_bad(status))
		become_results(report);
	if (report->kind == REPORT_COMPARISON) {
		struct comparison row = comparison_read(in, &report->change);

		entry.section = row.figures.verdict;
		entry.size = size_of_change(&row.figures);
		entry.unit = row.traits.unit;
		entry.note = intern_add(&report->notes, row.note);
	} else if (report->kind == REPORT_RESULTS) {
		entry.section = STATUS_ERROR - status;
	}
	entry.tone = status_is_bad(status) ? TONE_BAD : report->sections[entry.section].tone;
	sheet_add_row(&report->sheet, in);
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
	sheet_free(&report->sheet);
	intern_free(&report->notes);
	free(report->entries.at);
	return report->kind == REPORT_TABLE ? cli_finish(EXIT_FINE) : tally_finish(report->tally);
}
