/* A cause, as findings.c judges it and sentences.c words it. */
#pragma once

#include "cmd/span-explain/explanation.h"

struct finding {
	const struct cause *cause;
	const struct cause *route; /* its PART_WHOLE, or NULL outside requests */
	const char *kind;          /* NULL if it is no trouble */
	size_t where;
	size_t holder; /* of a lock */
	double cost_ms;
	bool is_hang, is_deadlock, is_repeated;
	const char *method, *message; /* as they are written */
};

/* Adds what is wrong, and the evidence. */
void add_sentences(struct buf *to, const struct explanation *all, const struct finding *finding);
