/* Picking names out of the texts that a trace holds. Results are views into the argument. */
#pragma once

#include "common/base/buf.h"

struct managed_name {
	struct view assembly, type, method, parameters;
};

/* Splits a symbol of the runtime's perf map: "void [App] Shop.Cart::Add(int32)[QuickJitted]". */
bool split_managed_name(struct view symbol, struct managed_name *name);

/* "(int32)" from the signature "instance void  (int32)". */
struct view parameters_of(struct view signature);

/* "dotnet" from the command line "/usr/bin/dotnet app.dll", or from its Windows form. */
struct view program_of(struct view command_line);

/* Adds the name, but "Shop.Pay" for the async method behind "Shop+<Pay>d__3.MoveNext". */
void add_source_name(struct buf *to, struct view function);

/* "/src" from "/src/app/obj/app.pdb", and "D:" from a path of Windows; empty from a bare name. */
struct view top_folder_of(struct view path);

#define DATABASES                                                                         \
	"Microsoft.Data. System.Data. SQLitePCL. Npgsql. MySqlConnector. MySql. Oracle. " \
	"MongoDB.Driver."

/* The prefixes, and the words, are separated by blanks. */
bool starts_with_any(struct view name, const char *prefixes);
bool contains_any(struct view text, const char *words);

/* Whether a method is known by its name not to be the user's own. */
bool is_library_name(struct view method);
