/* Paths, addresses and queries without the values in them: fit to group by, and safe to show. */
#pragma once

#include "common/base/buf.h"

/*
 * Adds "/orders/{id}" for the path "/orders/7?key=1". `values` is what ASP.NET Core matched, as
 * "[id, 7],[action, Get]". If that is NULL, all but the first name in the path may be a secret.
 */
void add_route(struct buf *to, struct view path, const struct view *values);

/* Adds a statement on one line, without its comments, and with ? for each literal. */
void add_statement(struct buf *to, struct view sql);
