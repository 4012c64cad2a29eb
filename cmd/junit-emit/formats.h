/* Each adds a finished report to standard output, as a whole document. */
#pragma once

#include "cmd/junit-emit/suite.h"

void write_junit(const struct test_suite *suite);
void write_nunit2(const struct test_suite *suite);
