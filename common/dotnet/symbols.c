/*
 * The runtime names managed code in load, unload and rundown events. The Universal providers of
 * `dotnet-trace collect-linux` (UniversalProviders.md in the PerfView sources) name native and
 * managed code alike, as symbols within each process's mappings.
 */
#include "common/dotnet/symbols.h"

#include "common/dotnet/names.h"
#include "common/dotnet/spelling.h"

enum { METHOD_UNLOAD = 144, MODULE_UNLOAD = 153 };
enum { METHOD_DC_START = 143, METHOD_DC_END = 144, MODULE_DC_START = 153, MODULE_DC_END = 154 };
enum { PROCESS_INFO = 1 };

static uint64_t moment_of(const struct events *in)
{
	return in->table->input->line;
}

/* A string field, good until the next call. */
static struct view text_of(struct symbols *symbols, struct events *in, struct view field)
{
	symbols->text.len = 0;
	payload_add_text(&symbols->text, &in->payload, field);
	return buf_view(&symbols->text);
}

static size_t keep_name(struct symbols *symbols, struct view name)
{
	symbols->listed.len = 0;
	buf_add_frame(&symbols->listed, name);
	return intern_add(&symbols->names, buf_view(&symbols->listed));
}

static struct view name_of(const struct symbols *symbols, size_t name)
{
	return name == NOT_FOUND ? VIEW("") : intern_key(&symbols->names, name);
}

static size_t add_module(struct symbols *symbols, size_t name)
{
	ARRAY_PUSH(symbols->modules, (struct module){ name, 0 });
	return symbols->modules.len - 1;
}

static size_t add_code(struct symbols *symbols, struct view function, size_t module)
{
	ARRAY_PUSH(symbols->code, (struct code){ keep_name(symbols, function), module });
	return symbols->code.len - 1;
}

/* The module that now has the event's ModuleID. One not met before has no name yet. */
static size_t *module_of(struct symbols *symbols, struct events *in)
{
	uint64_t key[] = { event_pid(in), payload_uint(&in->payload, VIEW("ModuleID")) };

	return MAP_ADD(symbols->module_of_id, KEY_OF(key), add_module(symbols, NOT_FOUND));
}

static void learn_module(struct symbols *symbols, struct events *in)
{
	size_t *module = module_of(symbols, in);
	size_t name = keep_name(symbols, text_of(symbols, in, VIEW("ModuleILPath")));
	size_t *old_name = &symbols->modules.at[*module].name;
	struct view built;

	if (*old_name == NOT_FOUND)
		*old_name = name;
	else if (*old_name != name) /* the ID of an unloaded module, used again */
		*module = add_module(symbols, name);
	if (payload_find_string(&in->payload, VIEW("ManagedPdbBuildPath"), &built) &&
	    (built = top_folder_of(built)).len > 0)
		symbols->modules.at[*module].origin = 1 + keep_name(symbols, built);
}

static void learn_method(struct symbols *symbols, struct events *in, bool is_new)
{
	size_t module = *module_of(symbols, in);
	struct range range = { .space = event_pid(in), .moment = moment_of(in), .is_new = is_new };
	struct buf *name = &symbols->function;

	range.start = payload_uint(&in->payload, VIEW("MethodStartAddress"));
	range.end = range.start + payload_uint(&in->payload, VIEW("MethodSize"));

	name->len = 0;
	payload_add_text(name, &in->payload, VIEW("MethodNamespace"));
	payload_add_text(buf_separate(name, "."), &in->payload, VIEW("MethodName"));
	if (symbols->signatures)
		buf_add(name, parameters_of(text_of(symbols, in, VIEW("MethodSignature"))));
	range.value = add_code(symbols, buf_view(name), module);
	address_map_add(&symbols->methods, range);
}

static void learn_process(struct symbols *symbols, struct events *in, struct view name)
{
	uint64_t pid = event_pid(in);

	address_map_add(&symbols->processes, (struct range){ 0, pid, pid + 1, moment_of(in), true,
							     keep_name(symbols, name) });
}

/* The number of the mapping that the field names. One not met before has no file yet. */
static size_t mapping_of(struct symbols *symbols, struct events *in, struct view field)
{
	uint64_t id = payload_uint(&in->payload, field);
	size_t *module =
		MAP_ADD(symbols->mapping_module, KEY_OF(id), add_module(symbols, NOT_FOUND));

	return (size_t)(module - symbols->mapping_module.at);
}

/* A Universal event's EndAddress is its last byte. */
static struct range universal_range(struct events *in, uint64_t space)
{
	struct range range = { .space = space, .moment = moment_of(in) };

	range.start = payload_uint(&in->payload, VIEW("StartAddress"));
	range.end = payload_uint(&in->payload, VIEW("EndAddress"));
	if (range.end < UINT64_MAX)
		range.end++;
	return range;
}

static void learn_mapping(struct symbols *symbols, struct events *in)
{
	size_t mapping = mapping_of(symbols, in, VIEW("Id"));
	struct range range = universal_range(in, event_pid(in));
	size_t file = keep_name(symbols, text_of(symbols, in, VIEW("FileName")));

	symbols->modules.at[symbols->mapping_module.at[mapping]].name = file;
	range.value = mapping;
	range.is_new = true;
	address_map_add(&symbols->mappings, range);
	symbols->has_mappings = true;
}

static void learn_symbol(struct symbols *symbols, struct events *in)
{
	size_t mapping = mapping_of(symbols, in, VIEW("MappingId"));
	size_t module = symbols->mapping_module.at[mapping];
	struct range range = universal_range(in, mapping);
	struct view name = text_of(symbols, in, VIEW("Name"));
	struct managed_name managed;

	if (range.start == 0) /* /proc/kallsyms hides every address from a user without privilege */
		return;
	if (split_managed_name(name, &managed)) {
		buf_format(&symbols->function, "%.*s.%.*s", VIEW_ARGS(managed.type),
			   VIEW_ARGS(managed.method));
		if (symbols->signatures)
			buf_add(&symbols->function, managed.parameters);
		name = buf_view(&symbols->function);
		module = add_module(symbols, keep_name(symbols, managed.assembly));
	}
	range.value = add_code(symbols, name, module);
	address_map_add(&symbols->functions, range);
}

static void learn_universal(struct symbols *symbols, struct events *in)
{
	struct view event = event_name(in);

	if (view_is(event, "ProcessSymbol"))
		learn_symbol(symbols, in);
	else if (view_is(event, "ProcessMapping"))
		learn_mapping(symbols, in);
	else if (view_is(event, "ProcessCreate") || view_is(event, "ExistingProcess"))
		learn_process(symbols, in, text_of(symbols, in, VIEW("Name")));
}

size_t stack_column_of(const struct events *in)
{
	size_t column = tsv_find(in->table, "stack");

	if (column == NOT_FOUND)
		die("%s: the events have no stacks; use nettrace-to-tsv --stacks",
		    events_source(in));
	return column;
}

void symbols_learn(struct symbols *symbols, struct events *in)
{
	uint64_t id = in->id;

	switch (in->provider) {
	case PROVIDER_RUNTIME:
		if (id == METHOD_LOAD_VERBOSE || id == METHOD_UNLOAD)
			learn_method(symbols, in, id == METHOD_LOAD_VERBOSE);
		else if (id == MODULE_LOAD || id == MODULE_UNLOAD)
			learn_module(symbols, in);
		break;
	case PROVIDER_RUNDOWN:
		if (id == METHOD_DC_START || id == METHOD_DC_END) {
			learn_method(symbols, in, id == METHOD_DC_START);
			symbols->has_rundown = true;
		} else if (id == MODULE_DC_START || id == MODULE_DC_END) {
			learn_module(symbols, in);
		}
		break;
	case PROVIDER_EVENTPIPE:
		if (id == PROCESS_INFO) {
			struct view command_line = text_of(symbols, in, VIEW("CommandLine"));

			symbols->command_line = 1 + keep_name(symbols, command_line);
			learn_process(symbols, in, program_of(command_line));
		}
		break;
	case PROVIDER_UNIVERSAL_SYSTEM:
		learn_universal(symbols, in);
		break;
	default:
		break;
	}
}

/* The runtime puts the full path of the program's own assembly in the command line. */
static void find_program(struct symbols *symbols)
{
	for (size_t i = 0; symbols->command_line && i < symbols->modules.len; i++) {
		struct view path = name_of(symbols, symbols->modules.at[i].name);

		if (path.len > 0 && view_find(name_of(symbols, symbols->command_line - 1), path.at))
			symbols->program_origin = symbols->modules.at[i].origin;
	}
}

void symbols_seal(struct symbols *symbols)
{
	find_program(symbols);
	address_map_seal(&symbols->methods);
	address_map_seal(&symbols->mappings);
	address_map_seal(&symbols->functions);
	address_map_seal(&symbols->processes);
}

static struct view module_name(const struct symbols *symbols, size_t module)
{
	return name_of(symbols, symbols->modules.at[module].name);
}

static struct frame frame_of(const struct symbols *symbols, size_t code)
{
	size_t module = symbols->code.at[code].module, origin = symbols->modules.at[module].origin;

	return (struct frame){ name_of(symbols, symbols->code.at[code].function),
			       module_name(symbols, module),
			       origin && symbols->program_origin &&
				       origin != symbols->program_origin };
}

struct frame symbols_frame(struct symbols *symbols, struct address address, uint64_t moment)
{
	size_t code = address_map_find(&symbols->methods, address, moment);

	if (code != NOT_FOUND)
		return frame_of(symbols, code);

	size_t mapping = address_map_find(&symbols->mappings, address, moment);

	if (mapping == NOT_FOUND)
		return (struct frame){ 0 };
	address.space = mapping;
	code = address_map_find(&symbols->functions, address, moment);
	if (code != NOT_FOUND)
		return frame_of(symbols, code);
	return (struct frame){ .module =
				       module_name(symbols, symbols->mapping_module.at[mapping]) };
}

struct frame symbols_frame_at(struct symbols *symbols, uint64_t pid, struct view address,
			      uint64_t moment)
{
	struct address parsed = { .space = pid };

	return parse_hex(address, &parsed.at) ? symbols_frame(symbols, parsed, moment)
					      : (struct frame){ 0 };
}

struct view symbols_process(struct symbols *symbols, uint64_t pid, uint64_t moment)
{
	return name_of(symbols,
		       address_map_find(&symbols->processes, (struct address){ 0, pid }, moment));
}
