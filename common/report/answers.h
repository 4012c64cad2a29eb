/* What job-explain and job-bisect have found out about the rows of a comparison. */
#pragma once

#include "common/report/report.h"

enum question { QUESTION_WHY, QUESTION_SINCE, QUESTION_COUNT };

/* The rows of one file. */
struct answer_table {
	const char *path;             /* or NULL */
	column_list labels;           /* the comparison's that the file has too */
	struct intern keys;           /* their cells */
	ARRAY(struct answer) answers; /* for each key, from its first row */
};

/* It starts zeroed, and is never freed. */
struct answers {
	struct answer_table to[QUESTION_COUNT];
};

struct answer {
	struct view message;
	const char *flame_file; /* empty if there is none */
};

#define ANSWER_OPTIONS(answers)                                                      \
	{ "causes", 0, "FILE", "say why, from the rows of job-explain",              \
	  CLI_TEXT(&(answers).to[QUESTION_WHY].path) },                              \
	{                                                                            \
		"commits", 0, "FILE", "say since when, from the rows of job-bisect", \
			CLI_TEXT(&(answers).to[QUESTION_SINCE].path)                 \
	}

/* "why" or "since". */
const char *question_word(enum question question);

void answers_read(struct answers *answers, const struct report *report);

/* NULL if there is none. */
const struct answer *answer_find(const struct answers *answers, enum question question,
				 const struct report *report, const struct entry *entry);

bool has_answer(const struct answers *answers, const struct report *report,
		const struct entry *entry);

/* Adds the labels that name a row, less the variant and the metric where they go without saying. */
void add_row_name(struct buf *to, const struct report *report, const struct entry *entry);
