/* Numbers as locales write them: 1,234.5 or 1.234,5 or 1 234,5 or 1,23,456. */
#pragma once

#include "common/base/number.h"

/*
 * Writes the digits without grouping and with a point for `decimal_mark`, which is '.' or ','.
 * Needs NUMBER_ROOM bytes at `to`. Returns the end, or NULL if the text is no such number.
 */
char *delocalize_number(char *to, struct view text, char decimal_mark);

bool parse_local_number(struct view text, char decimal_mark, struct number *value);
