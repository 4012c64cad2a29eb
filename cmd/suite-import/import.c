#include "cmd/suite-import/import.h"

#include "cmd/suite-import/json_tree.h"

static const struct format {
	const char *name;
	const char *keys; /* any one of which gives it away */
	void (*import)(struct import *import, const struct node *root);
	bool takes_several_files;
} formats[] = {
	{ "a GC benchfile", "coreclrs test_executables common_config", import_benchfile, false },
	{ "a GC.Infrastructure GCPerfSim file", "gcperfsim_configurations",
	  import_gc_infrastructure, false },
	{ "a Mono .benchmark file", "CommandLine TestDirectory", import_mono_benchmark, true },
};

static const struct format *format_of(const struct node *root)
{
	const struct node *first = root->kind == NODE_MAP ? root->first : NULL;

	for (const struct node *member = first; member; member = member->next)
		for (size_t i = 0; i < LENGTH_OF(formats); i++)
			if (view_is_one_of(view_of(member->key), formats[i].keys))
				return &formats[i];
	die("%s: not a GC benchfile (no coreclrs), a GC.Infrastructure GCPerfSim file (no "
	    "gcperfsim_configurations) or a Mono .benchmark file (no CommandLine)",
	    root->file);
}

void import_file(struct import *import, struct input *in)
{
	const struct node *root =
		is_json(in) ? json_tree_read(in, &import->arena)
			    : yaml_tree_read(in, &import->arena, WARN_OF_REPEATED_KEYS);
	const struct format *format = format_of(root);

	if (import->format && (format != import->format || !format->takes_several_files))
		die("%s: %s cannot share a suite with %s; import it by itself", root->file,
		    format->name, import->format->name);
	if (!import->format)
		writer_start(&import->out);
	import->format = format;
	format->import(import, root);
	arena_free(&import->arena);
}
