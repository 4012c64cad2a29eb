/* Each adds a finished report to standard output, as a whole document. */
#pragma once

#include "cmd/junit-emit/report.h"

void write_junit(const struct report *report);
void write_nunit2(const struct report *report);
