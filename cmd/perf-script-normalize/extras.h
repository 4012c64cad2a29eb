/* Recognises what perf's rarer fields print after a sample's frames. */
#pragma once

#include "common/base/view.h"

/* Whether the text starts with registers, an instruction, a page size, branches or the like. */
bool is_trailer(struct view text);

/* Whether the line is srcline's: two blanks, then "file.c:12" or "module[address]". */
bool is_source_line(struct view line);

/* Whether the line, which is not empty, is one of srccode, brstackinsn or bpf-output. */
bool is_listing(struct view line);
