/* The CSV reader, with the search for separator and title, and numbers with decimal commas. */
#include "common/base/local_number.h"
#include "common/io/csv_reader.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct csv_reader *csv = csv_open(in, (struct csv_options){ 0 });
	struct number number;

	while (csv_next(csv))
		for (size_t i = 0; i < csv->width; i++)
			parse_local_number(csv_text(csv, i), i % 2 ? ',' : '.', &number);
	csv_close(csv);
}
