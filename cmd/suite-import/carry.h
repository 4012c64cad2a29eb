/* What the importers share: checking a setting, carrying it over, or saying that it was not. */
#pragma once

#include "cmd/suite-import/import.h"

/* GCPerfSim exits 0 on a bad argument and out of memory, but prints this only when it has run. */
#define GCPERFSIM_DONE "=== STATS ==="

/* Warns "FILE:LINE: KEY: message". */
void note(const struct node *node, const char *message);

/* Names a setting as not carried over, unless it is empty. */
void note_dropped(const struct node *node);

/* Does so for each member of the map but for the blank-separated `known` keys. */
void note_others(const struct node *map, const char *known);

/* As node_find, but dies if the member is absent or empty. */
const struct node *require(const struct node *map, const char *key);

/* The members of maps by exact key, in the order in which the keys first came. */
typedef MAP(const struct node *) member_index;

/* Of two maps, either of which may be absent. A member of the second replaces one of the first. */
member_index index_members(const struct node *first, const struct node *second);

/* False if the node is absent. Dies unless it is true or false. */
bool is_true(const struct node *node);

/* Each checks the node and writes it as `key`. If it is absent, writes `fallback`, if any. */
void carry_count(struct writer *out, const char *key, const struct node *node,
		 const char *fallback);
void carry_seconds(struct writer *out, const char *key, const struct node *node,
		   const char *fallback);

/* Writes `trace` for the kind of collection that either GC format names. */
void carry_trace(struct writer *out, const struct node *kind);

/* Opens a benchmark's map. Dies if the suite has that name already. */
void open_benchmark(struct import *import, const struct node *source, const char *name);

/* Adds one word to a command, so that sh takes it as it stands. */
void add_word(struct buf *command, struct view word);

/* Adds each word of a .NET argument string: blanks part them, except between a pair of `quotes`. */
void add_words(struct buf *command, struct view arguments, const char *quotes);

/* Adds `-KEY VALUE` for a member of a map of GCPerfSim's parameters. */
void add_parameter(struct buf *command, const struct node *parameter);

/* Whether the node holds a Windows path. If so, says that it must be changed, and `how`. */
bool note_if_windows_path(const struct node *path, const char *how);

#define HOW_TO_CHANGE_EXECUTABLE "give --executable FILE"
#define HOW_TO_CHANGE_RUNNER "edit the suite, or give job-matrix --variant NAME=CORERUN"

/* Says that the file does not name GCPerfSim, and gives a name to go on with. */
struct view guess_gcperfsim(const struct node *where);

/* The folder of the file that the node is in, with a closing slash. */
struct view folder_of(const struct node *node);
