/* What the reader of every format works with: the file's lines, patterns and the results. */
#pragma once

#include "cmd/bench-to-tsv/results.h"
#include "common/io/csv_reader.h"
#include "common/io/lines.h"
#include "common/io/log_lines.h"

struct compiled {
	const char *regex;
	struct pattern *pattern;
};

/* Set `results` and leave the rest zeroed. One reader serves many files; end with reader_free. */
struct reader {
	struct results *results;
	struct input *input;
	struct view line;             /* good until next_line */
	const char *foreign;          /* matches the lines that next_line refuses, or NULL */
	struct json_object *document; /* the JSON being read */
	struct intern reported_names; /* in BenchmarkDotNet's reports so far */

	/* Private. */
	struct log_lines lines;
	ARRAY(struct compiled) compiled;
	struct pattern *matched;
	struct view subject;
};

void reader_start_file(struct reader *reader, struct input *in);
void reader_free(struct reader *reader);

/* Moves to the next line, without colour codes or the time stamp that CI puts before it. */
bool next_line(struct reader *reader);

/* False if the file ends without ending the current line. */
bool line_is_ended(const struct reader *reader);

/* Reads CSV whose header is the current line. The caller closes it. */
struct csv_reader *open_csv_here(struct reader *reader);

/* `regex` must be a constant: it is compiled once, and known again by its address. */
bool text_matches(struct reader *reader, struct view text, const char *regex);
bool line_matches(struct reader *reader, const char *regex);

/* A named group of the latest match; empty if it took no part or the pattern has none. */
struct view captured(const struct reader *reader, const char *name);

/* The same as a number, with a point or a comma before any decimals. Dies if it is not one. */
double captured_real(const struct reader *reader, const char *name);

/* For numbers in any locale that never have three decimals: 1.234 and 1,234 are both 1234. */
bool parse_any_locale(struct view text, double *real);
