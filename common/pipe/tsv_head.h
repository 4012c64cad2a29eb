/* A file's header line, and telling what a file is when it is not our TSV. */
#pragma once

#include "common/io/input.h"
#include "common/pipe/header.h"

/* Reads the first line that is not blank into an empty header, and returns that line. */
struct view tsv_read_head(struct input *in, struct header *header);

/* A spreadsheet pads every line with the empty columns that were once in use. */
size_t tsv_trailing_tabs(struct view line);

/* Result rows whose columns were moved read as a plain table, in which no row is bad. */
void tsv_warn_of_parted_status(const struct input *in, const struct header *header);

/* Words to end a message with when the header may really be a title; otherwise "". */
const char *tsv_title_hint(const struct header *header);
