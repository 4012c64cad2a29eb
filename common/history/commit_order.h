/* The one order of commits that agrees with every case, each of which may lack some of them. */
#pragma once

#include "common/base/intern.h"

/* It starts zeroed. A commit's number is that of its name. */
struct commit_order {
	struct intern names;
	MAP(struct succession) successions; /* of commits that follow one another in some case */
	uint32_t *places, *commits;         /* set by commit_order_settle; each undoes the other */
};

/* Notes that a case goes from one commit to the next. */
void commit_order_add(struct commit_order *order, uint32_t earlier, uint32_t later);

/*
 * Commits keep the order in which they were first seen, as far as the cases allow. One that comes
 * again was run again, and stays in its first place. A warning calls a commit a `column`.
 */
void commit_order_settle(struct commit_order *order, const char *column);
