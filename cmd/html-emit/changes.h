/* A comparison as one table, in which each row draws its change against the threshold. */
#pragma once

#include "common/report/report.h"

/* Adds a section for a sorted comparison that has rows, `shown` of them at first. */
void changes_add(struct buf *to, const struct report *report, size_t shown);
