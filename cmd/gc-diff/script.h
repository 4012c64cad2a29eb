/* A script for sh that uses the other programs of this installation. */
#pragma once

#include "common/base/buf.h"

/* Adds a line that puts this program's folder first in PATH, unless PATH leads there already. */
void script_add_path(struct buf *script);

/* Adds " NAME VALUE", with the value quoted. */
void script_add_option(struct buf *script, const char *name, const char *value);

/* Becomes a shell that runs the script. */
_Noreturn void script_run(struct view script);
