/* Why each regression came and since when, with its flame graph. */
#pragma once

#include "common/report/answers.h"

/* Adds nothing if there are no answers. */
void answers_add(struct buf *to, const struct report *report, const struct answers *answers);
