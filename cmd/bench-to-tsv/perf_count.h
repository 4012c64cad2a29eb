/* One count of perf stat, from a line of plain text, -x or -j. */
#pragma once

#include "cmd/bench-to-tsv/reader.h"

/* Views into the reader's line. Whatever perf did not print is empty, or 0. */
struct perf_count {
	double stamp;     /* the end of the interval, in seconds */
	struct view part; /* a CPU, core, socket or thread */
	struct view cgroup, event, unit;
	double value; /* NAN if the event was not counted */
};

/* Whether the current line is, or once was, a count as -x or -j print it. */
bool looks_like_perf_record(struct reader *reader);

/*
 * Reads the current line, and returns false if it is no count. Dies on a damaged one.
 * Plain text counts only `in_report` or with a stamp, as the command could print the like.
 */
bool read_perf_count(struct reader *reader, bool in_report, struct perf_count *count);
