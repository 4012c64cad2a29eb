/* A table arranged for people: its rows in sections, the worst news first, under one verdict. */
#pragma once

#include "common/compare/comparison.h"
#include "common/report/sheet.h"

enum report_kind { REPORT_TABLE, REPORT_RESULTS, REPORT_COMPARISON };

/* What kind of news something is, from none to the worst. */
enum tone { TONE_PLAIN, TONE_GOOD, TONE_UNSURE, TONE_BAD };

enum { MAX_SECTIONS = VERDICT_COUNT };

/* The rows with one verdict or one status. Any other table is a single section. */
struct section {
	const char *heading;
	const char *one, *many; /* what follows a count */
	enum tone tone;         /* unless a row's status is bad */
};

/* What job-explain or job-bisect has found out about a regression. */
struct answer {
	const char *question; /* "why" or "since" */
	struct view message;
	const char *flame_file; /* empty if there is none */
	struct answer *next;
};

/* A row, or several that say the same. */
struct entry {
	size_t row;
	size_t repeats; /* the rows after it that report_merge_failures has taken in */
	size_t file;    /* its number among the report's files */
	size_t section; /* in a comparison, the verdict */
	enum tone tone;
	bool higher_is_better;
	bool is_past;   /* a change in a history that is old, undone or accepted */
	enum unit unit; /* of a comparison's metric */
	size_t note;    /* its number among the report's notes */
	double size;    /* what orders a section, largest first: a change, or minus a rank */
	struct answer *answers; /* see answers_read */
};

/* Entries that follow each other in an array. */
struct entry_run {
	const struct entry *at;
	size_t len;
};

struct report {
	enum report_kind kind;
	struct sheet sheet;
	size_t status;      /* the column, or NOT_FOUND */
	size_t lone_status; /* the same, even without `message` */
	struct comparison_columns change;
	bool is_history;
	struct view sides[2];    /* what a comparison calls its base and its candidate */
	size_t traits;           /* the column, or NOT_FOUND */
	size_t rank;             /* the column by which a comparison orders itself, or NOT_FOUND */
	size_t errors;           /* a comparison's column for the end of stderr, or NOT_FOUND */
	struct intern notes;     /* of a comparison */
	struct intern files;     /* those that had rows */
	size_t last_file_number; /* the reader's, at the last row */
	const struct section *sections;
	size_t count[MAX_SECTIONS];
	size_t past[MAX_SECTIONS];   /* those of them that are past */
	size_t dropped;              /* past changes that no longer have an entry */
	ARRAY(struct entry) entries; /* one for each row, until some are merged */
	struct tally *tally;
};

/* The report borrows the reader's header, and counts its rows in the tally. */
struct report report_start(const struct tsv_reader *in, struct tally *tally);

/* Adds the reader's current row. Dies on a bad status, verdict or number. */
void report_add_row(struct report *report, const struct tsv_reader *in);

/* Makes one entry of a case that failed for the same reason in each metric. Call before sorting. */
void report_merge_failures(struct report *report);

/* Keeps only the count of a history's past changes, if they would bury the news. */
void report_drop_past(struct report *report);

/* The cell of an entry's row. The column NOT_FOUND is empty. */
struct view entry_cell(const struct report *report, const struct entry *entry, size_t column);

/* NAN unless that is a number. */
struct number entry_number(const struct report *report, const struct entry *entry, size_t column);

/* For qsort: by section, then bad rows first, then by size, then as in the input. */
int entry_compare(const void *left, const void *right);

void report_sort(struct report *report);

static inline struct entry_run report_entries(const struct report *report)
{
	return (struct entry_run){ report->entries.at, report->entries.len };
}

enum tone report_tone(const struct report *report);

/* Such as "Failed" or "Nothing ran". A plain table has no outcome, and gives NULL. */
const char *report_outcome(const struct report *report);

/* Adds "2 regressions, 18 unchanged" for a count of each section. */
void report_add_counts(struct buf *to, const struct report *report, const size_t *count);

/* The verdict of a comparison's row, for people. */
const char *entry_verdict(const struct entry *entry);

/* Any rise from zero is infinite. NAN if the row has no change. */
double entry_change(const struct report *report, const struct entry *entry);

/* Closes standard output, and returns the exit status that the rows call for. */
int report_finish(const struct report *report);
