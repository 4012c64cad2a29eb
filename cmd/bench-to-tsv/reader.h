/* What the reader of every format works with: the file's lines, patterns and the results. */
#pragma once

#include "cmd/bench-to-tsv/match.h"
#include "cmd/bench-to-tsv/results.h"
#include "common/base/local_number.h"
#include "common/base/text.h"
#include "common/io/csv_reader.h"
#include "common/io/json.h"
#include "common/io/lines.h"
#include "common/io/log_lines.h"

/* It starts zeroed, but for the options. One reader serves many files. */
struct reader {
	bool needs_proof;  /* the file may be any program's output */
	bool accepts_idle; /* connections of wrk */
	struct input *input;
	const struct format *format; /* once it is known */
	size_t formats_found;
	struct view line;             /* good until next_line */
	bool is_stamped;              /* CI had put a time stamp before it */
	struct buf preface;           /* the last lines before the one that showed the format */
	struct buf openings;          /* a pattern for the lines that start any tool's results */
	const char *own_opening;      /* if set, next_line refuses the others */
	struct json document;         /* the JSON being read */
	struct view json_text;        /* and its text */
	struct buf json_copy;         /* which is kept here if it is not the file's own */
	struct intern reported_names; /* in BenchmarkDotNet's reports so far */

	struct log_lines lines; /* private */
};

void reader_start_file(struct reader *reader, struct input *in);

/* Moves to the next line, without colour codes, the time stamp of CI, or blanks at its end. */
bool next_line(struct reader *reader);

/* What a reader of lines keeps track of. Each has a struct of its own by this name. */
struct log;

struct rule {
	const char *regex;
	void (*handle)(struct log *log); /* or NULL */
	bool within_benchmark;           /* it applies only while there is a current one */
	const char *is_not;              /* if set, the line is refused as not being this */
};

/*
 * From the current line to the last, calls the first of the rules that matches. NULL ends them.
 * `current` is for those within_benchmark.
 */
void follow_rules(struct reader *reader, const struct rule *rules, struct log *log,
		  struct benchmark *const *current);

/* For a line that looks like a result, and cannot be read. */
_Noreturn void refuse_line(const struct reader *reader, const char *expected);

/* False if the file ends without ending the current line. */
bool line_is_ended(const struct reader *reader);

/* The current line and some that follow it, as the file has them. */
struct view peek_ahead(struct reader *reader);

/* Reads CSV whose header is the current line. The caller closes it. */
struct csv_reader *open_csv_here(struct reader *reader);

/* All that remains of the file, from the current line on. Dies if it is too large to parse. */
struct view read_json_text(struct reader *reader);

/* Parses the value at the front of *text, removes it from there, and makes it the document. */
struct json parse_json(struct reader *reader, struct view *text);

enum { LONGEST_JSON_LINE = 4 << 20 };

/* The same for the current line, in a format with a value on each. */
struct json parse_json_line(struct reader *reader);

/* "NAME (a=1, b=2)", with `between` for the "=". Good as long as what results_format gives. */
struct view with_parameters(struct view name, struct json object, const char *between);

/* Dies with `expected` if the cell is empty. */
struct view required_text(const struct csv_reader *csv, size_t column, const char *expected);

/* A sample for each of the `times`; if there is none, for the median or else the mean. */
void add_timings(struct benchmark *benchmark, struct json times, struct json median,
		 struct json mean, double scale);

bool line_matches(const struct reader *reader, const char *regex);

/* For numbers in any locale that never have three decimals: 1.234 and 1,234 are both 1234. */
bool parse_any_locale(struct view text, double *real);
