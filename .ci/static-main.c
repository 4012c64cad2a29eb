/* The main of the one file that holds every program. The name it is called by picks the program. */
#include <string.h>

#include "cmd/perfpipe/programs.h"

#define DECLARE(symbol, ...) int symbol##_main(int argc, char **argv);
#define ENTRY(symbol, name, ...) { name, symbol##_main },

DECLARE(perfpipe, "perfpipe")
EACH_PROGRAM(DECLARE)

static const struct {
	const char *name;
	int (*main)(int argc, char **argv);
} programs[] = { EACH_PROGRAM(ENTRY) };

int main(int argc, char **argv)
{
	const char *name = argc > 0 ? basename(argv[0]) : "";

	for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
		if (strcmp(name, programs[i].name) == 0)
			return programs[i].main(argc, argv);
	return perfpipe_main(argc, argv);
}
