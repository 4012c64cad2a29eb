/*
 * Inlined frames and source lines, from addr2line. perf finds inlined frames only in stacks that it
 * unwound by DWARF, and misnames many of Go's.
 */
#pragma once

#include "common/profile/perf_script.h"

/* Programs that have changed since this file was written are not looked into. */
void debug_info_start(const char *recording);

/*
 * Takes frames whose names start with their addresses. Gives the same without those, with the
 * inlined frames, and with the list of their `sources`. All are good until the next call.
 */
struct perf_frames debug_info_expand(struct perf_frames given, struct view *sources);
