/* How a command that has a comparison ends: with its report files, and a summary for people. */
#pragma once

#include <stdbool.h>

/* For report_folder. */
#define REPORT_FILES "report.html comment.md junit.xml"

struct reports {
	const char *folder, *title;
	const char *rows;             /* the file of the comparison */
	const char *causes, *commits; /* those of job-explain and job-bisect; or NULL */
	bool has_page;                /* the command has written report.html itself */
	bool has_trouble;             /* some step failed, so the command does */
	bool no_fail;
};

/* Returns the command's exit status. */
int reports_write(const struct reports *reports);

/* After a step has failed, and said why: puts the error from its output in each report, and exits.
 */
_Noreturn void reports_give_up(const struct reports *reports, const char *output);
