/* The page of span-explain's findings: sentences, routes, the slowest requests and flame graphs. */
#pragma once

#include "common/report/report.h"

struct evidence {
	const char *requests, *spans;
	struct cli_words flames;
};

#define EVIDENCE_OPTIONS(evidence)                                         \
	{ "requests", 0, "FILE", "for findings: span-explain's rows",      \
	  CLI_TEXT(&(evidence).requests) },                                \
		{ "spans", 0, "FILE", "for findings: span-filter's rows",  \
		  CLI_TEXT(&(evidence).spans) },                           \
	{                                                                  \
		"flame", 0, "FILE", "for findings: a flame graph to show", \
			CLI_LIST(&(evidence).flames)                       \
	}

bool is_findings(const struct tsv_reader *in);

/* Reads the findings, and adds the whole page. */
void diagnosis_add(struct buf *to, const char *title, struct report *report, struct tsv_reader *in,
		   const struct evidence *evidence);
