#include "common/pipe/tsv_map.h"

#include "common/pipe/tsv_parallel.h"

/* Each thread has a copy. */
struct mapping {
	row_mapper *map;
	const void *context;
	struct tsv_writer out;
	struct output held;
};

static void *copy_mapping(void *model)
{
	struct mapping *mapping = memcpy(allocate(1, sizeof *mapping), model, sizeof *mapping);

	mapping->out.output = &mapping->held;
	return mapping;
}

static void map_rows(void *worker, struct tsv_reader *rows)
{
	struct mapping *mapping = worker;

	mapping->map(mapping->context, rows, &mapping->out);
}

static void write_rows(void *worker)
{
	output_pass_on(&((struct mapping *)worker)->held, &standard_output);
}

static void free_mapping(void *worker)
{
	buf_free(&((struct mapping *)worker)->held.buf);
	free(worker);
}

void tsv_map(struct tsv_reader *in, const struct header *header, row_mapper *map,
	     const void *context)
{
	struct mapping model = { map, context, tsv_stdout(header), output_held() };

	tsv_read_in_pieces(
		in, (struct row_work){ &model, copy_mapping, map_rows, write_rows, free_mapping });
}
