#pragma once

#include "cmd/job-matrix/suite.h"

/* Fills an empty suite from YAML. Dies on an unknown key or a bad value, with its line. */
void suite_read(struct suite *suite, struct input *in);
