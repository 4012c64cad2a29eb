/* What job-explain and job-bisect have found out about the rows of a comparison. */
#pragma once

#include "common/report/report.h"

/* Each may be NULL. */
struct answer_files {
	const char *causes, *commits;
};

#define ANSWER_OPTIONS(files)                                                        \
	{ "causes", 0, "FILE", "say why, from the rows of job-explain",              \
	  CLI_TEXT(&(files).causes) },                                               \
	{                                                                            \
		"commits", 0, "FILE", "say since when, from the rows of job-bisect", \
			CLI_TEXT(&(files).commits)                                   \
	}

/* Gives each regression its answers: from each file, the first row that has its labels. */
void answers_read(struct report *report, struct answer_files files);

/* As field_text, for the labels that name a row, less those that go without saying. */
struct view row_name(struct buf *text, const struct report *report, const struct entry *entry);
