/* Telling the formats apart, and writing what they hold to standard output as one suite. */
#pragma once

#include "cmd/suite-import/writer.h"
#include "common/base/intern.h"
#include "common/io/yaml_tree.h"

/* Starts zeroed, apart from the options. */
struct import {
	const char *executable, *tests_folder; /* options, or NULL */
	struct writer out;
	const struct format *format; /* of the files so far */
	struct intern benchmarks;    /* their names */
	struct arena arena;          /* for the current file */
};

void import_file(struct import *import, struct input *in);

/* One for each format. `root` is the whole of a file. */
void import_benchfile(struct import *import, const struct node *root);
void import_gc_infrastructure(struct import *import, const struct node *root);
void import_mono_benchmark(struct import *import, const struct node *root);
