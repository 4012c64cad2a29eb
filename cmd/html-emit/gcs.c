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
	size_t status = result_find_status(in);
	struct gc_columns at = {
		.status = status,
		.labels = status == NOT_FOUND ? 0 : status,
		.generation = tsv_find(in, "gen"),
		.type = tsv_find(in, "type"),
		.reason = tsv_find(in, "reason"),
		.start = tsv_find(in, "start_ms"),
		.pause = tsv_find(in, "pause_ms"),
		.before = tsv_find(in, "heap_before_bytes"),
		.after = tsv_find(in, "heap_after_bytes"),
		.allocated = tsv_find(in, "allocated_bytes"),
		.lost = tsv_find(in, "events_lost"),
		.cut = tsv_find(in, "trace_cut"),
	};

	/* A status that was added at the end of the rows has measures left of it. */
	if (at.pause < at.labels)
		at.labels = 0;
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

static struct run *read_run(struct gcs *gcs, const struct tsv_reader *in)
{
	gcs->name.len = 0;
	if (gcs->several_files)
		buf_add_part(&gcs->name, ", ", view_of(in->input->name));
	/* tsv-each makes labels of a GC's own words too. */
	for (size_t column = 0; column < gcs->at.labels; column++)
		if (column != gcs->at.type && column != gcs->at.reason)
			buf_add_part(&gcs->name, ", ", tsv_cell(in, column));
	return MAP_ADD(gcs->runs, buf_view(&gcs->name),
		       (struct run){ .peak_bytes = NAN, .allocated_bytes = NAN });
}

static void pauses_add(struct pauses *pauses, double ms)
{
	ARRAY_PUSH(pauses->ms, ms);
	pauses->total_ms += ms;
}

double gcs_add_row(struct gcs *gcs, const struct tsv_reader *in)
{
	struct run *run =
		result_status(in, gcs->at.status) == STATUS_PASS ? read_run(gcs, in) : NULL;

	ARRAY_PUSH(gcs->run_of_row, run ? (size_t)(run - gcs->runs.at) : NOT_FOUND);
	if (!run)
		return INFINITY;

	double pause = read_measure(in, gcs->at.pause);
	double allocated = read_measure(in, gcs->at.allocated);
	uint64_t generation = GENERATIONS - 1;

	run->events_lost += fmax(read_measure(in, gcs->at.lost), 0);
	run->is_cut |= read_measure(in, gcs->at.cut) > 0;
	read_measure(in, gcs->at.after); /* only the charts use it, but a word in it is a fault */
	if (isnan(read_measure(in, gcs->at.start) + pause)) {
		gcs->unfinished++;
		return -INFINITY;
	}
	tsv_uint(in, gcs->at.generation, &generation);
	pauses_add(&run->all, pause);
	pauses_add(&run->of[MIN(generation, GENERATIONS - 1)], pause);
	run->peak_bytes = fmax(run->peak_bytes, read_measure(in, gcs->at.before));
	if (!isnan(allocated))
		run->allocated_bytes =
			allocated + (isnan(run->allocated_bytes) ? 0 : run->allocated_bytes);
	gcs->finished++;
	return pause;
}
