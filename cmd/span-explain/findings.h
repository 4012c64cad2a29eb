/* Which causes are trouble, said in sentences. */
#pragma once

#include "cmd/span-explain/explanation.h"

/* What is known from outside the trace. */
struct additions {
	struct cli_words files;    /* of more findings */
	struct cli_words unjudged; /* why the trace is not the whole story */
};

/* Writes result rows, the costliest first. */
void write_findings(struct output *to, const struct explanation *all, struct additions additions);
