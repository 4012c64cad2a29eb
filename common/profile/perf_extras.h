/* Recognises what perf's rarer fields print around a sample's frames. */
#pragma once

#include "common/base/view.h"

/* Whether the text starts with registers, an instruction, a page size, branches or the like. */
bool is_trailer(struct view text);

/* Whether the text holds an entry of a branch stack, whose symbols can have blanks. */
bool has_branch(struct view text);

/* Whether a line that starts with a tab has an address, its padding or a module, as other such
 * lines have not.
 */
bool looks_like_frame(struct view line);

/* A heading without the "VM: 1234 VCPU:001 " that starts a guest's sample. */
struct view without_guest(struct view line);

/* Whether the line is srcline's: two blanks, then "file.c:12" or "module[address]". */
bool is_source_line(struct view line);

/* Whether the line, which is not empty, is one of srccode, brstackinsn or bpf-output. */
bool is_listing(struct view line);
