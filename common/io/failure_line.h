/* How a program's failure reaches the next program in a shell without pipefail. */
#pragma once

/* What starts the line by which one program tells the next that it failed. */
#define FAILURE_MARK "\\! "

/*
 * Marks standard output as unfinished, and makes die, and every fatal signal that can be caught,
 * write the failure line. cli_parse calls this. A program may then set signal handlers of its own.
 *
 * An emitter gives `emit_failure`, which takes the line's place: it gets "PROGRAM: message" and
 * adds a whole report to standard_output. It is not called once a report has been committed.
 * An emitter meets INT, TERM and HUP at its next read, so that it can do this too.
 */
void failure_install(void (*emit_failure)(const char *report));

/* For an output other than standard_output. `report` is "PROGRAM: message". */
void failure_line_write(int fd, const char *report);

/* Dies if an emitter has been told to stop. Every read calls this. */
void failure_check_signal(void);

/* For a forked child that does not exec: default signals, and nothing said on standard output. */
void failure_leave_to_parent(void);
