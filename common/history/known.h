/* What a suite knows of its history: the keys `accept` and `renamed` of perfpipe-suite(5). */
#pragma once

#include "common/base/intern.h"

/* It starts zeroed, which knows nothing. */
struct known {
	ARRAY(struct view) accepted;
	MAP(struct view) new_names;
	struct arena arena;
};

/* Dies on a bad entry, with its line. Other keys are job-matrix's, and are not read. */
void known_read(struct known *known, const char *path);

/* What a label, or a metric, is called today. */
struct view known_name(const struct known *known, struct view name);
