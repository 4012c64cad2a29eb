#include "cmd/html-emit/gcs.h"

#include <math.h>

#include "common/base/text.h"
#include "common/stream/result.h"

/* Far above any real time or size, and low enough that sums and scales stay finite. */
static const double max_measure = 1e30;

bool is_gcs(const struct tsv_reader *in)
{
	return tsv_find(in, "gen") != NOT_FOUND && tsv_find(in, "start_ms") != NOT_FOUND &&
	       tsv_find(in, "pause_ms") != NOT_FOUND;
}

struct gcs gcs_start(const struct tsv_reader *in, bool several_files)
{
	struct gc_columns at = {
		.status = header_find_status(&in->header),
		.number = tsv_find(in, "gc"),
		.generation = tsv_find(in, "gen"),
		.type = tsv_find(in, "type"),
		.reason = tsv_find(in, "reason"),
		.start = tsv_find(in, "start_ms"),
		.pause = tsv_find(in, "pause_ms"),
		.before = tsv_find(in, "heap_before_bytes"),
		.after = tsv_find(in, "heap_after_bytes"),
		.allocated = tsv_find(in, "allocated_bytes"),
	};

	return (struct gcs){ .at = at, .several_files = several_files };
}

static double read_measure(const struct tsv_reader *in, size_t column)
{
	double value;

	if (!tsv_real(in, column, &value))
		return NAN;
	if (fabs(value) > max_measure)
		tsv_die_at(in, column, "%s is above 1e30", quoted(tsv_cell(in, column)));
	return value;
}

static void add_part(struct buf *name, struct view part)
{
	if (part.len > 0)
		buf_separate(name, ", ");
	buf_add(name, part);
}

static size_t read_kind(struct gcs *gcs, const struct tsv_reader *in)
{
	gcs->name.len = 0;
	add_part(&gcs->name, tsv_cell(in, gcs->at.type));
	add_part(&gcs->name, tsv_cell(in, gcs->at.reason));
	return intern_add(&gcs->kinds, buf_view(&gcs->name));
}

static size_t read_run(struct gcs *gcs, const struct tsv_reader *in)
{
	size_t labels = gcs->at.status == NOT_FOUND ? 0 : gcs->at.status;

	gcs->name.len = 0;
	if (gcs->several_files)
		add_part(&gcs->name, view_of(in->input->name));
	/* tsv-each makes labels of a GC's own words too. */
	for (size_t column = 0; column < labels; column++)
		if (column != gcs->at.type && column != gcs->at.reason)
			add_part(&gcs->name, tsv_cell(in, column));
	return intern_add(&gcs->runs, buf_view(&gcs->name));
}

double gcs_add_row(struct gcs *gcs, const struct tsv_reader *in)
{
	if (result_status(in, gcs->at.status) != STATUS_PASS)
		return -1;

	uint64_t generation = GENERATIONS - 1;
	struct gc gc = {
		.number = read_measure(in, gcs->at.number),
		.start_ms = read_measure(in, gcs->at.start),
		.pause_ms = read_measure(in, gcs->at.pause),
		.before_bytes = read_measure(in, gcs->at.before),
		.after_bytes = read_measure(in, gcs->at.after),
		.allocated_bytes = read_measure(in, gcs->at.allocated),
	};

	if (isnan(gc.start_ms) || isnan(gc.pause_ms)) {
		gcs->unfinished++;
		return -1;
	}
	tsv_uint(in, gcs->at.generation, &generation);
	gc.generation = MIN(generation, GENERATIONS - 1);
	gc.kind = read_kind(gcs, in);
	gc.run = read_run(gcs, in);
	ARRAY_PUSH(gcs->list, gc);
	return gc.pause_ms;
}

void gcs_free(struct gcs *gcs)
{
	free(gcs->list.at);
	intern_free(&gcs->kinds);
	intern_free(&gcs->runs);
	buf_free(&gcs->name);
}
