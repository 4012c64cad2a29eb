/*
 * How the launcher's fate reaches every supervisor at once, even while the launcher is stuck in a
 * write. They share one socket. It holds a byte once the launcher has got INT, TERM or HUP, and
 * hangs up when the launcher has gone, by SIGKILL too.
 */
#pragma once

/* In the launcher: catches those signals, and returns the end to poll. */
int lifeline_open(void);

/* Closes the launcher's end. Each new supervisor must do so with its copy. */
void lifeline_hang_up(void);

/* The signal that the launcher got, or 0. */
int lifeline_signal(int lifeline);

/* In the launcher: if it got a signal, writes the failure line and dies of that signal. */
void lifeline_die_if_signalled(void);
