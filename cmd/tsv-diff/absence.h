/* For --absent zero: in how many runs a case could have been, such as a function in profiles. */
#pragma once

#include "cmd/tsv-diff/samples.h"

/* The cases that differ only in their last key are a family, and share their runs. */
struct absence {
	const struct sample_table *table;
	MAP(size_t) runs; /* of each family in each variant */
};

/* The result is never freed. */
struct absence absence_count(const struct sample_table *table);

/* 0 if no label tells runs apart. */
size_t absence_runs(const struct absence *absence, size_t key, size_t variant);
