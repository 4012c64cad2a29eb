/*
 * Being told to stop, by INT, TERM or HUP. The news reaches every supervisor at once, even while
 * the program is stuck in a write, since they share one socket: the lifeline. It holds a byte once
 * a signal has come, and hangs up when the program has gone, by SIGKILL too.
 */
#pragma once

/*
 * Catches those signals, and returns the lifeline, to poll. A program that has not ended
 * `patience_s` after one dies of SIGALRM; 0 is no limit.
 */
int stop_watch(double patience_s);

/* The first signal that came, or 0. */
int stop_signal(void);

/* That lifeline, or -1 before stop_watch. */
int stop_lifeline(void);

/* Closes the program's end of it. Each new supervisor must do so with its copy. */
void stop_hang_up(void);

/* If a signal came, writes the failure line and dies of that signal. */
void stop_die_if_signalled(void);
