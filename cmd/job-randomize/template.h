/* Text with placeholders: @{a|b} and @{LOW..HIGH}, which nest, and @@{ for a literal @{. */
#pragma once

#include <stdint.h>

#include "common/base/buf.h"

enum { TEMPLATE_MAX_DEPTH = 32 };

/* A seed for a part of something. The same on every machine and in every release. */
uint64_t derive_seed(uint64_t seed, struct view part);

/*
 * Adds the template with a pick in place of each placeholder. Returns NULL, or else what is wrong
 * with the template.
 *
 * A pick follows from the seed, the placeholder's own text and how many like it come before. So
 * templates that differ elsewhere, as the commands of two variants do, still pick alike.
 */
const char *template_expand(struct buf *to, struct view template, uint64_t seed);
