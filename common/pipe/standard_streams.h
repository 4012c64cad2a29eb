/* For a program that makes pipes or temporary files, and may be started with `2>&-`. */
#pragma once

/* Keeps a new descriptor from taking a closed stream's place. Writing there still fails. */
void fill_closed_streams(void);
