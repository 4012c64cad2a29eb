/* Leaving no script behind when we are told to stop. */
#pragma once

/* Holds back INT, TERM and HUP. The descriptor can be read once one of them has come. */
int stop_watch(void);

/* Gives that signal, and then KILL, to every process below us. Then we die of it. */
_Noreturn void stop_now(int watch);

/* Lets the signals through again, once no script is running. */
void stop_unwatch(int watch);
