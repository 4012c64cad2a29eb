#pragma once

/* "TERM" for SIGTERM; NULL for a signal without a name. Safe in a signal handler. */
const char *signal_name(int number);
