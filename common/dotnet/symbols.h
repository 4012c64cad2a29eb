/* The names that a trace gives to its code and its processes. */
#pragma once

#include "common/dotnet/address_map.h"
#include "common/dotnet/events.h"

/* Each is empty if it is unknown and holds no ';'. */
struct frame {
	struct view function, module;
	bool is_foreign; /* its module was built elsewhere than the program, as a package is */
};

/* Numbers in `names`. The function's module is looked up late, since a rundown names it last. */
struct code {
	size_t function;
	size_t module; /* a place in `modules` */
};

/* Numbers in `names`. */
struct module {
	size_t name;   /* or NOT_FOUND */
	size_t origin; /* 1 + the top folder in which it was built; or 0 */
};

/* Starts zeroed but for `signatures`. A moment is the line number of an event. */
struct symbols {
	bool signatures; /* whether a method's name includes its parameters */
	bool has_rundown, has_mappings;

	struct intern names;
	struct buf text, function, listed; /* scratch */
	ARRAY(struct code) code;
	ARRAY(struct module) modules;
	size_t command_line, program_origin; /* 1 + a name; or 0 */

	MAP(size_t) module_of_id;     /* by process and ModuleID: the module that has that ID now */
	struct address_map methods;   /* by process, to code */
	struct address_map mappings;  /* by process, to a place in mapping_module */
	MAP(size_t) mapping_module;   /* by Id: the mapped file, as a module */
	struct address_map functions; /* by mapping, to code */
	struct address_map processes; /* all pids as one space, to a name */
};

/* The place of the column `stack`. Dies if there is none. */
size_t stack_column_of(const struct events *in);

/* Takes what the event tells, if anything. */
void symbols_learn(struct symbols *symbols, struct events *in);

/* Comes between the last symbols_learn and the first lookup. Lookups go in order of moment. */
void symbols_seal(struct symbols *symbols);

struct frame symbols_frame(struct symbols *symbols, struct address address, uint64_t moment);

/* The same for an address as the column `stack` has it. */
struct frame symbols_frame_at(struct symbols *symbols, uint64_t pid, struct view address,
			      uint64_t moment);

struct view symbols_process(struct symbols *symbols, uint64_t pid, uint64_t moment);
