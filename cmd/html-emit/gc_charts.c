/* gcs.js draws the charts to fit the window, and shows the figures of the chosen run. */
#include "cmd/html-emit/gc_charts.h"

#include <math.h>

#include "cmd/html-emit/page.h"
#include "common/stats/quantile.h"

static double pause_at(struct pauses *pauses, double percent)
{
	return pauses->ms.len > 0 ? percentile(pauses->ms.at, pauses->ms.len, percent) : NAN;
}

static void add_warning(struct buf *to, struct view name, const struct run *run)
{
	if (run->events_lost == 0 && !run->is_cut)
		return;
	buf_printf(to, "<p class=\"warning\"><b>Partial trace%s%s:</b> ",
		   name.len > 0 ? " of " : "", escaped_name(name));
	if (run->events_lost > 0)
		buf_printf(to, "%s %s lost. ", readable(run->events_lost, UNIT_NONE),
			   run->events_lost == 1 ? "event was" : "events were");
	buf_printf(to, "%sGCs may be missing, and totals too low.</p>\n",
		   run->is_cut ? "It was cut short. " : "");
}

static void start_part_of_run(struct buf *to, const char *tag, const char *class, size_t run)
{
	buf_printf(to, "<%s class=\"%s\" data-run=\"%zu\"%s>\n", tag, class, run,
		   run > 0 ? " hidden=\"\"" : "");
}

static void add_tile(struct buf *to, const char *label, double value, enum unit unit)
{
	if (!isnan(value))
		buf_printf(to, "<div><dt>%s</dt><dd>%s</dd></div>\n", label, readable(value, unit));
}

static void add_tiles(struct buf *to, struct run *run, size_t number)
{
	start_part_of_run(to, "dl", "tiles", number);
	add_tile(to, "GCs", (double)run->all.ms.len, UNIT_NONE);
	add_tile(to, "Total pause", run->all.total_ms, UNIT_MS);
	add_tile(to, "Median pause", pause_at(&run->all, 50), UNIT_MS);
	add_tile(to, "Longest pause", pause_at(&run->all, 100), UNIT_MS);
	add_tile(to, "Peak heap", run->peak_bytes, UNIT_BYTES);
	add_tile(to, "Allocated", run->allocated_bytes, UNIT_BYTES);
	buf_add_str(to, "</dl>\n");
}

static void start_percentiles(struct buf *to, const char *first_title)
{
	static const char *const titles[] = { "GCs", "total", "p50", "p95", "p99", "max" };

	buf_printf(to, "<table>\n<thead><tr><th>%s</th>", first_title);
	for (size_t i = 0; i < LENGTH_OF(titles); i++)
		buf_printf(to, "<th class=\"number\">%s</th>", titles[i]);
	buf_add_str(to, "</tr></thead>\n");
}

/* Adds a row, unless there are no pauses. */
static void add_percentiles(struct buf *to, struct view name, struct pauses *pauses)
{
	const double figures[] = { pauses->total_ms, pause_at(pauses, 50), pause_at(pauses, 95),
				   pause_at(pauses, 99), pause_at(pauses, 100) };

	if (pauses->ms.len == 0)
		return;
	buf_printf(to, "<tr><td>%s</td><td class=\"number\">%s</td>", escaped_name(name),
		   readable_count(pauses->ms.len));
	for (size_t i = 0; i < LENGTH_OF(figures); i++)
		buf_printf(to, "<td class=\"number\">%s</td>", readable(figures[i], UNIT_MS));
	buf_add_str(to, "</tr>\n");
}

static void add_by_generation(struct buf *to, struct run *run, size_t number)
{
	static const char *const names[GENERATIONS] = { "gen 0", "gen 1", "gen 2", "other" };

	start_part_of_run(to, "div", "scroll", number);
	start_percentiles(to, "generation");
	for (size_t i = 0; i < GENERATIONS; i++)
		add_percentiles(to, view_of(names[i]), &run->of[i]);
	add_percentiles(to, VIEW("all"), &run->all);
	buf_add_str(to, "</table></div>\n");
}

static void add_by_run(struct buf *to, struct gcs *gcs)
{
	buf_add_str(to, "<section>\n<h2>Pauses of each run</h2>\n<div class=\"scroll\">");
	start_percentiles(to, "run");
	FOR_EACH (run, gcs->runs)
		add_percentiles(to, MAP_KEY(gcs->runs, run), &run->all);
	buf_add_str(to, "</table></div>\n</section>\n");
}

/* A browser must not fill these in after Back: view.js sets them. */
static void add_controls(struct buf *to, const struct intern *runs)
{
	buf_printf(to,
		   "<p class=\"controls\"><label%s>Run <select id=\"run\" autocomplete=\"off\">",
		   runs->count > 1 ? "" : " hidden=\"\"");
	for (size_t i = 0; i < runs->count; i++)
		buf_printf(to, "<option>%s</option>", escaped_name(intern_key(runs, i)));
	buf_add_str(to,
		    "</select></label>\n<label><input id=\"log\" type=\"checkbox\" "
		    "autocomplete=\"off\"/> Log scale for pauses</label>\n" ZOOM_CONTROLS "</p>\n");
}

static void start_chart(struct buf *to, const char *id, const char *heading)
{
	buf_printf(to,
		   "<section>\n<h2>%s</h2>\n<p class=\"legend\"></p>"
		   "<figure id=\"%s\" aria-label=\"%s\"></figure>\n",
		   heading, id, heading);
}

void gc_charts_add(struct buf *to, struct gcs *gcs)
{
	FOR_EACH (run, gcs->runs)
		add_warning(to, MAP_KEY(gcs->runs, run), run);
	if (gcs->unfinished > 0)
		buf_printf(to,
			   "<p class=\"note\">Unfinished GCs, which count in no figure: %zu.</p>\n",
			   gcs->unfinished);
	if (gcs->finished == 0) {
		buf_add_str(to, "<p class=\"note\">There are no GCs to draw.</p>\n");
		return;
	}
	buf_add_str(to, "<div>\n"); /* the controls stay in view down to its end */
	add_controls(to, &gcs->runs.keys);
	for (size_t run = 0; run < gcs->runs.len; run++)
		add_tiles(to, &gcs->runs.at[run], run);
	start_chart(to, "pauses", "Pauses over time");
	buf_add_str(to, "</section>\n");
	start_chart(to, "heap", "Heap size");
	buf_add_str(to, "</section>\n");
	start_chart(to, "percentiles", "Pause percentiles");
	for (size_t run = 0; run < gcs->runs.len; run++)
		add_by_generation(to, &gcs->runs.at[run], run);
	buf_add_str(to, "</section>\n</div>\n");
	if (gcs->runs.len > 1)
		add_by_run(to, gcs);
}
