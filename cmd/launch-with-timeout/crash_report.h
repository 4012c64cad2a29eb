/* The JSON crash report of .NET's createdump, as stacks that people can read. */
#pragma once

#include "common/proc/procfs.h"

/*
 * Adds the managed stack of each thread, innermost first, with names from `threads`. False, with
 * nothing added, if the file is no whole report or has no managed frame.
 */
bool crash_report_render(struct buf *to, const char *path, const task_list *threads);
