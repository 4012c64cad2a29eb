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

static const struct section past_section = { .one = "past change", .many = "past changes" };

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

struct view entry_cell(const struct report *report, const struct entry *entry, size_t column)
{
	return sheet_cell(&report->sheet, entry->row, column);
}

struct number entry_number(const struct report *report, const struct entry *entry, size_t column)
{
	struct number value;

	return parse_number(entry_cell(report, entry, column), &value) ? value
								       : number_of_real(NAN);
}

struct report report_start(const struct tsv_reader *in, struct tally *tally)
{
	struct report report = { .kind = REPORT_TABLE,
				 .sheet = sheet_start(&in->header),
				 .status = header_find_status(&in->header),
				 .lone_status = result_find_status(in),
				 .traits = schema_find_traits(&in->header),
				 .rank = NOT_FOUND,
				 .errors = NOT_FOUND,
				 .sections = table_sections,
				 .tally = tally };

	if (is_comparison(&in->header)) {
		report.is_history = header_find_measure(&in->header, "base") == NOT_FOUND &&
				    header_find_measure(&in->header, "before") != NOT_FOUND;

		report.kind = REPORT_COMPARISON;
		report.sides[0] = report.is_history ? VIEW("before") : VIEW("base");
		report.sides[1] = report.is_history ? VIEW("after") : VIEW("candidate");
		report.sections = verdict_sections;
		report.change = comparison_find(&in->header);
		report.rank = header_find_measure(&in->header, "rank");
		report.errors = header_find_measure(&in->header, STDERR_COLUMN);
		tally->comparisons = true;
	} else if (report.status != NOT_FOUND) {
		report.kind = REPORT_RESULTS;
		report.sections = status_sections;
	}
	return report;
}

const char *entry_verdict(const struct entry *entry)
{
	if (entry->section == VERDICT_SAME)
		return verdict_sections[VERDICT_SAME].one;
	return entry->is_past ? past_section.one : verdict_name((enum verdict)entry->section);
}

double entry_change(const struct report *report, const struct entry *entry)
{
	double pct = entry_number(report, entry, report->change.pct).real;

	if (entry->section == VERDICT_FAILED)
		return NAN;
	if (!isnan(pct))
		return pct;
	/* This leaves NAN where a side is absent or the two are equal. */
	return INFINITY * (entry_number(report, entry, report->change.cand).real -
			   entry_number(report, entry, report->change.base).real);
}

static double size_of_change(const struct report *report, const struct entry *entry)
{
	double rank = entry_number(report, entry, report->rank).real;

	if (report->rank != NOT_FOUND)
		return isnan(rank) ? -INFINITY : -rank;
	return fmax(fabs(entry_change(report, entry)), 0);
}

static size_t file_of_row(struct report *report, const struct tsv_reader *in)
{
	if (report->entries.len > 0 && report->last_file_number == in->file_number)
		return report->entries.at[report->entries.len - 1].file;
	report->last_file_number = in->file_number;
	return intern_add(&report->files, view_of(in->input->name));
}

/* A table whose `status` has no `message` is a plain one, until a row in it is bad. */
static void become_results(struct report *report)
{
	report->kind = REPORT_RESULTS;
	report->status = report->lone_status;
	report->sections = status_sections;
	report->count[0] = 0;
	FOR_EACH (entry, report->entries) {
		enum status status = STATUS_PASS;

		status_parse(entry_cell(report, entry, report->status), &status);
		entry->section = STATUS_ERROR - status;
		entry->tone = status_sections[entry->section].tone;
		report->count[entry->section]++;
	}
}

void report_add_row(struct report *report, const struct tsv_reader *in)
{
	struct entry entry = { .row = report->sheet.rows, .file = file_of_row(report, in) };
	enum status status = result_status(in, report->lone_status);

	sheet_add_row(&report->sheet, in);
	if (report->kind == REPORT_TABLE && status_is_bad(status))
		become_results(report);
	if (report->kind == REPORT_COMPARISON) {
		struct comparison row = comparison_read(in, &report->change);

		entry.section = row.figures.verdict;
		entry.size = size_of_change(report, &entry);
		entry.unit = row.traits.unit;
		entry.higher_is_better = row.traits.higher_is_better;
		entry.is_past = report->is_history &&
				tsv_cell(in, header_find_measure(&in->header, "past")).len > 0;
		entry.note = intern_add(&report->notes, row.note);
	} else if (report->kind == REPORT_RESULTS) {
		entry.section = STATUS_ERROR - status;
	}
	entry.tone = status_is_bad(status) ? TONE_BAD : report->sections[entry.section].tone;
	if (entry.is_past)
		entry.tone = TONE_PLAIN;
	ARRAY_PUSH(report->entries, entry);
	report->past[entry.section] += entry.is_past;
	report->count[entry.section]++;
	report->tally->count[status]++;
}

static bool repeats_failure(const struct report *report, const struct entry *first,
			    const struct entry *next)
{
	if (first->section != VERDICT_FAILED || next->section != VERDICT_FAILED ||
	    first->note != next->note || first->file != next->file || first->tone != next->tone)
		return false;
	for (size_t column = 0; column < report->status; column++)
		if (column != report->change.metric &&
		    !view_equal(entry_cell(report, first, column),
				entry_cell(report, next, column)))
			return false;
	return true;
}

void report_merge_failures(struct report *report)
{
	struct entry *entries = report->entries.at;
	size_t kept = 0;

	if (report->kind != REPORT_COMPARISON || report->change.metric == NOT_FOUND)
		return;
	for (size_t i = 0; i < report->entries.len; i++) {
		if (kept > 0 && repeats_failure(report, &entries[kept - 1], &entries[i])) {
			entries[kept - 1].repeats++;
			report->count[VERDICT_FAILED]--;
			report->past[VERDICT_FAILED] -= entries[i].is_past;
		} else {
			entries[kept++] = entries[i];
		}
	}
	report->entries.len = kept;
}

void report_drop_past(struct report *report)
{
	enum { FEW = 10 };
	size_t past = 0, kept = 0;

	for (size_t i = 0; i < MAX_SECTIONS; i++)
		past += report->past[i];
	if (past <= FEW)
		return;
	FOR_EACH (entry, report->entries) {
		report->count[entry->section] -= entry->is_past;
		report->past[entry->section] = 0;
		if (!entry->is_past)
			report->entries.at[kept++] = *entry;
	}
	report->entries.len = kept;
	report->dropped = past;
}

int entry_compare(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	if (a->section != b->section)
		return a->section < b->section ? -1 : 1;
	if (a->tone != b->tone)
		return a->tone > b->tone ? -1 : 1;
	if (a->size != b->size)
		return a->size > b->size ? -1 : 1;
	return a->row < b->row ? -1 : 1;
}

void report_sort(struct report *report)
{
	ARRAY_SORT(report->entries, entry_compare);
}

enum tone report_tone(const struct report *report)
{
	if (report->kind == REPORT_TABLE)
		return TONE_PLAIN;
	if (tally_bad(report->tally) > 0 || tally_nothing_ran(report->tally))
		return TONE_BAD;
	for (size_t i = 0; i < MAX_SECTIONS; i++)
		if (report->count[i] > report->past[i] && report->sections[i].tone == TONE_UNSURE)
			return TONE_UNSURE;
	return TONE_GOOD;
}

const char *report_outcome(const struct report *report)
{
	if (report->kind == REPORT_TABLE)
		return NULL;
	if (tally_nothing_ran(report->tally))
		return report->tally->count[STATUS_SKIP] > 0 ? "Nothing was judged" : "Nothing ran";
	return tally_bad(report->tally) > 0 ? "Failed" : "Passed";
}

static void add_counted(struct buf *to, size_t start, size_t count, const struct section *section)
{
	if (count > 0)
		buf_printf(to, "%s%s %s", to->len > start ? ", " : "", readable_count(count),
			   count == 1 ? section->one : section->many);
}

void report_add_counts(struct buf *to, const struct report *report, const size_t *count)
{
	size_t start = to->len, past = count == report->count ? report->dropped : 0;

	for (size_t i = 0; i < MAX_SECTIONS; i++) {
		size_t of_past = count == report->count ? report->past[i] : 0;

		add_counted(to, start, count[i] - of_past, &report->sections[i]);
		past += of_past;
	}
	add_counted(to, start, past, &past_section);
	if (to->len == start)
		buf_add_str(to, "no rows");
}

int report_finish(const struct report *report)
{
	return report->kind == REPORT_TABLE ? cli_finish(EXIT_FINE) : tally_finish(report->tally);
}
