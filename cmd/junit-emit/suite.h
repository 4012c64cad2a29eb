/* The test cases of a report: fit for XML, named uniquely, and small enough for a CI service. */
#pragma once

#include "common/stream/result.h"

/* A case as it comes: any bytes, of any length. */
struct description {
	enum status status;
	struct view name, message, text;
	double seconds;
};

struct test_case {
	enum status status;
	const char *name;
	char *message, *text; /* NULL if empty */
	double seconds;
};

/* Starts zeroed, and lasts until the program ends. */
struct test_suite {
	ARRAY(struct test_case) cases;
	size_t count[STATUS_COUNT]; /* of `cases` */
	double seconds;
	struct buf title, host;  /* terminated */
	char date[16], time[16]; /* in UTC */

	struct intern names;   /* private, as is the rest */
	ARRAY(size_t) repeats; /* for each of `names` */
	size_t title_bytes, case_bytes, text_bytes;
	unsigned halvings; /* of the room for each text */
	size_t left_out, bad_left_out;
	struct buf scratch;
};

/* Call this first: the title is in every case, and so counts towards the size. */
void suite_set_title(struct test_suite *suite, const char *title);

/* Adds a case, or only counts it if the report is full. */
void suite_add(struct test_suite *suite, const struct description *description);

/* Adds a case that speaks of the run as a whole, even to a full report. */
void suite_add_note(struct test_suite *suite, enum status status, const char *name,
		    const char *message);

/* Sets `host`, `date` and `time`, and adds a note if rows were left out. */
void suite_finish(struct test_suite *suite);
