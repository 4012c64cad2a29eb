/* Go ends each name in its number of cores, which would make it another case on another machine. */
#pragma once

#include "common/base/view.h"

/*
 * That ending, such as "-8", in a column of this table. It is "" unless every row that passed has
 * it: under `-cpu 1,8` it tells cases apart.
 */
const char *go_cores_ending(struct view table, size_t column);
