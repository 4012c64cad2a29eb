/* The figures are written here. The charts are drawn by gcs.js, to fit the window. */
#include "cmd/html-emit/gc_charts.h"

#include <math.h>

#include "cmd/html-emit/page.h"
#include "common/report/markup.h"
#include "common/stats/quantile.h"
#include "common/stream/units.h"

static const char chart_script[] = {
#include "cmd/html-emit/chart.js.inc"
};

static const char gcs_script[] = {
#include "cmd/html-emit/gcs.js.inc"
};

enum { MAX_RUNS_LISTED = 200 };

/* The pauses of some GCs, for one row of percentiles. */
struct pauses {
	ARRAY(double) ms;
	double total_ms;
};

static void pauses_add(struct pauses *pauses, const struct gc *gc)
{
	ARRAY_PUSH(pauses->ms, gc->pause_ms);
	pauses->total_ms += gc->pause_ms;
}

static double pause_at(struct pauses *pauses, double percent)
{
	return percentile(pauses->ms.at, pauses->ms.len, percent);
}

static void add_tile(struct buf *to, const char *label, struct number value, enum unit unit)
{
	if (isnan(value.real))
		return;
	buf_printf(to, "<div><dt>%s</dt><dd>", label);
	add_readable(to, value, unit);
	buf_add_str(to, "</dd></div>\n");
}

static void add_tiles(struct buf *to, const struct gcs *gcs, struct pauses *all)
{
	double peak = NAN, allocated = NAN;

	for (size_t i = 0; i < gcs->list.len; i++) {
		const struct gc *gc = &gcs->list.at[i];

		peak = fmax(peak, gc->before_bytes);
		if (!isnan(gc->allocated_bytes))
			allocated = gc->allocated_bytes + (isnan(allocated) ? 0 : allocated);
	}
	buf_add_str(to, "<dl class=\"tiles\">\n");
	add_tile(to, gcs->runs.count > 1 ? "GCs of all runs" : "GCs",
		 number_of_integer(gcs->list.len), UNIT_NONE);
	add_tile(to, "Total pause", number_of_real(all->total_ms), UNIT_MS);
	add_tile(to, "Median pause", number_of_real(pause_at(all, 50)), UNIT_MS);
	add_tile(to, "Longest pause", number_of_real(pause_at(all, 100)), UNIT_MS);
	add_tile(to, "Peak heap", number_of_real(peak), UNIT_BYTES);
	add_tile(to, "Allocated", number_of_real(allocated), UNIT_BYTES);
	buf_add_str(to, "</dl>\n");
}

static void start_percentiles(struct buf *to, const char *first_title)
{
	static const char *const titles[] = { "GCs", "total", "p50", "p95", "p99", "max" };

	buf_printf(to, "<div class=\"scroll\"><table class=\"percentiles\">\n<tr><th>%s</th>",
		   first_title);
	for (size_t i = 0; i < LENGTH_OF(titles); i++)
		buf_printf(to, "<th class=\"number\">%s</th>", titles[i]);
	buf_add_str(to, "</tr>\n");
}

/* Adds a row, unless there are no pauses, and frees them. */
static void add_percentiles(struct buf *to, struct view name, struct pauses *pauses)
{
	if (pauses->ms.len == 0)
		return;

	const double figures[] = { pauses->total_ms, pause_at(pauses, 50), pause_at(pauses, 95),
				   pause_at(pauses, 99), pause_at(pauses, 100) };

	buf_add_str(to, "<tr><td>");
	markup_add_excerpt(to, name, MAX_NAME_BYTES);
	buf_add_str(to, "</td><td class=\"number\">");
	add_count(to, pauses->ms.len);
	for (size_t i = 0; i < LENGTH_OF(figures); i++) {
		buf_add_str(to, "</td><td class=\"number\">");
		add_readable(to, number_of_real(figures[i]), UNIT_MS);
	}
	buf_add_str(to, "</td></tr>\n");
	free(pauses->ms.at);
}

static void add_by_generation(struct buf *to, const struct gcs *gcs, struct pauses *all)
{
	static const char *const names[GENERATIONS] = { "gen 0", "gen 1", "gen 2", "other" };
	struct pauses pauses[GENERATIONS] = { 0 };

	for (size_t i = 0; i < gcs->list.len; i++)
		pauses_add(&pauses[gcs->list.at[i].generation], &gcs->list.at[i]);
	start_percentiles(to, gcs->runs.count > 1 ? "generation, of all runs" : "generation");
	for (size_t i = 0; i < GENERATIONS; i++)
		add_percentiles(to, view_of(names[i]), &pauses[i]);
	add_percentiles(to, VIEW("all"), all);
	buf_add_str(to, "</table></div>\n");
}

static void add_by_run(struct buf *to, const struct gcs *gcs)
{
	size_t shown = MIN(gcs->runs.count, MAX_RUNS_LISTED), next = 0;

	start_percentiles(to, "run");
	for (size_t run = 0; run < shown; run++) {
		struct pauses pauses = { 0 };

		while (next < gcs->list.len && gcs->list.at[next].run == run)
			pauses_add(&pauses, &gcs->list.at[next++]);
		add_percentiles(to, intern_key(&gcs->runs, run), &pauses);
	}
	buf_add_str(to, "</table></div>\n");
	page_add_omission(to, shown, gcs->runs.count);
}

static void add_options(struct buf *to, const struct intern *names)
{
	for (size_t i = 0; i < names->count; i++) {
		buf_add_str(to, "<option>");
		markup_add_excerpt(to, intern_key(names, i), MAX_NAME_BYTES);
		buf_add_str(to, "</option>");
	}
}

static void add_controls(struct buf *to, const struct gcs *gcs)
{
	buf_printf(to, "<p class=\"controls\"><label%s>Run <select id=\"run\">",
		   gcs->runs.count > 1 ? "" : " hidden=\"\"");
	add_options(to, &gcs->runs);
	buf_add_str(to,
		    "</select></label>\n"
		    "<label><input id=\"log\" type=\"checkbox\"/> Log scale for pauses</label>\n"
		    "<span id=\"hint\" class=\"note\">Drag across a chart to zoom.</span>\n"
		    "<button id=\"reset\" hidden=\"\">Reset zoom</button></p>\n"
		    "<noscript><p class=\"note\">The charts need JavaScript.</p></noscript>\n");
}

static void start_chart(struct buf *to, const char *id, const char *heading)
{
	page_start_section(to, heading);
	buf_printf(to,
		   "<p class=\"legend\"></p><figure id=\"%s\">"
		   "<svg role=\"img\" aria-label=\"%s\"></svg></figure>\n",
		   id, heading);
}

/* The type Row in gcs.js. Names stay outside it, as text. */
static void add_data(struct buf *to, const struct gcs *gcs)
{
	buf_add_str(to, "<datalist id=\"kinds\">");
	add_options(to, &gcs->kinds);
	buf_add_str(to, "</datalist>\n<script id=\"gcs\" type=\"application/json\">[");
	for (size_t i = 0; i < gcs->list.len; i++) {
		const struct gc *gc = &gcs->list.at[i];
		const double measures[] = { gc->number, gc->start_ms, gc->pause_ms,
					    gc->before_bytes, gc->after_bytes };

		buf_printf(to, "%s\n[%zu,%zu,%zu", i > 0 ? "," : "", gc->run, gc->generation,
			   gc->kind);
		for (size_t j = 0; j < LENGTH_OF(measures); j++) {
			buf_add_str(to, isnan(measures[j]) ? ",null" : ",");
			buf_written(to, format_real(buf_room(to, NUMBER_ROOM), measures[j],
						    REAL_DIGITS));
		}
		buf_add_char(to, ']');
	}
	buf_printf(to, "]</script>\n<script>\n%s</script>\n<script>\n%s</script>\n", chart_script,
		   gcs_script);
}

static int compare_gcs(const void *left, const void *right)
{
	const struct gc *a = left, *b = right;

	if (a->run != b->run)
		return a->run < b->run ? -1 : 1;
	return (a->start_ms > b->start_ms) - (a->start_ms < b->start_ms);
}

void gc_charts_add(struct buf *to, struct gcs *gcs)
{
	struct pauses all = { 0 };

	if (gcs->unfinished > 0)
		buf_printf(to,
			   "<p class=\"note\">Unfinished GCs, which count in no figure: %zu.</p>\n",
			   gcs->unfinished);
	if (gcs->list.len == 0) {
		buf_add_str(to, "<p class=\"note\">There are no GCs to draw.</p>\n");
		return;
	}
	qsort(gcs->list.at, gcs->list.len, sizeof(struct gc), compare_gcs);
	for (size_t i = 0; i < gcs->list.len; i++)
		pauses_add(&all, &gcs->list.at[i]);
	add_tiles(to, gcs, &all);
	add_controls(to, gcs);
	start_chart(to, "pauses", "Pauses over time");
	buf_add_str(to, "</section>\n");
	start_chart(to, "heap", "Heap size");
	buf_add_str(to, "</section>\n");
	start_chart(to, "percentiles", "Pause percentiles");
	add_by_generation(to, gcs, &all);
	if (gcs->runs.count > 1)
		add_by_run(to, gcs);
	buf_add_str(to, "</section>\n");
	add_data(to, gcs);
}
