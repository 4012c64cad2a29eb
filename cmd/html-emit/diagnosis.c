/* A request's or a span's `detail` may hold secrets, so the page shows only its `route`. */
#include "cmd/html-emit/diagnosis.h"

#include <math.h>

#include "cmd/html-emit/listing.h"
#include "cmd/html-emit/page.h"
#include "common/report/markup.h"
#include "common/stats/quantile.h"

enum { MOST_ROUTES = 200, SLOWEST_OF_ROUTE = 3, MOST_SLOWEST = 12, MOST_SPANS = 8 };

static const char *const parts[] = { "running", "queue", "call",     "sql",  "lock",
				     "blocked", "await", "gc_pause", "other" };

/* A request, or the sums of a route. */
struct request {
	uint64_t id;
	size_t route, spans;
	double start_ms, duration_ms, part_ms[LENGTH_OF(parts)];
	uint64_t unfinished;
	struct buf rows; /* of its spans */
};

struct route {
	struct request sum, slowest[SLOWEST_OF_ROUTE + 1];
	ARRAY(double) durations;
};

struct routes {
	MAP(struct route) all;
	ARRAY(struct request) slowest;
};

bool is_findings(const struct tsv_reader *in)
{
	return tsv_find(in, "finding") == 0 && tsv_find(in, "where") != NOT_FOUND &&
	       header_find_status(&in->header) == 1;
}

/* For requests, and for routes, which start with one. */
static int by_duration(const void *left, const void *right)
{
	const struct request *a = left, *b = right;

	return ORDER(b->duration_ms, a->duration_ms);
}

static void read_request(struct routes *routes, const struct tsv_reader *in, struct buf *name)
{
	struct view detail = tsv_cell(in, tsv_require(in, "detail")), method = view_word(&detail);
	struct request request = { .id = (uint64_t)fmax(fmin(tsv_real_named(in, "id"), 0x1p63), 0),
				   .start_ms = tsv_real_named(in, "start_ms"),
				   .duration_ms = tsv_real_named(in, "duration_ms"),
				   .unfinished = tsv_real_named(in, "ended") == 0 };

	buf_format(name, "%.*s %.*s", VIEW_ARGS(method),
		   VIEW_ARGS(tsv_cell(in, tsv_require(in, "route"))));

	struct route *route = MAP_ADD(routes->all, buf_view(name),
				      (struct route){ .sum.route = routes->all.len });

	request.route = route->sum.route;
	for (size_t i = 0; i < LENGTH_OF(parts); i++) {
		request.part_ms[i] = tsv_real_named(in, buf_format(name, "%s_ms", parts[i]).at);
		route->sum.part_ms[i] += request.part_ms[i];
	}
	route->sum.duration_ms += request.duration_ms;
	route->sum.unfinished += request.unfinished;
	ARRAY_PUSH(route->durations, request.duration_ms);
	route->slowest[SLOWEST_OF_ROUTE] = request;
	qsort(route->slowest, LENGTH_OF(route->slowest), sizeof request, by_duration);
}

static void read_requests(struct routes *routes, const char *path)
{
	struct tsv_reader *in = tsv_open_path(path);
	struct buf name = { 0 };

	while (tsv_next(in))
		read_request(routes, in, &name);
	FOR_EACH (route, routes->all)
		for (size_t i = 0; i < MIN(SLOWEST_OF_ROUTE, route->durations.len); i++)
			ARRAY_PUSH(routes->slowest, route->slowest[i]);
	ARRAY_SORT(routes->all, by_duration);
	ARRAY_SORT(routes->slowest, by_duration);
	routes->slowest.len = MIN(routes->slowest.len, MOST_SLOWEST);
	tsv_close(in);
}

static void add_number(struct buf *to, double value, enum unit unit)
{
	listing_start_number(to, "", value);
	buf_printf(to, "%s</td>", readable(value, unit));
}

static double percent(double part, double whole)
{
	return fmin(fmax(100 * part / whole, 0), 100);
}

static void add_span(struct request *request, const struct tsv_reader *in)
{
	bool is_sql = view_is(tsv_cell(in, tsv_require(in, "name")), "sql");
	struct view route = tsv_cell(in, tsv_require(in, "route"));
	double ms = tsv_real_named(in, "duration_ms"),
	       start_ms = tsv_real_named(in, "start_ms") - request->start_ms;
	struct buf *to = &request->rows;

	if (route.len == 0 || request->spans++ >= MOST_SPANS)
		return;
	buf_printf(to, "<tr class=\"inner\"><td>%s</td>", escaped(route, 70));
	add_number(to, ms, UNIT_MS);
	buf_printf(to,
		   "<td><div class=\"bar\"><i class=\"span %s\" "
		   "style=\"margin-left:%.2f%%;width:%.2f%%\"></i></div></td></tr>\n",
		   is_sql ? "sql" : "call", percent(start_ms, request->duration_ms),
		   percent(ms, request->duration_ms));
}

static void read_spans(struct routes *routes, const char *path)
{
	struct tsv_reader *in = tsv_open_path(path);
	size_t column = tsv_require(in, "parent");
	uint64_t parent;

	while (tsv_next(in))
		for (size_t i = 0; i < routes->slowest.len && tsv_uint(in, column, &parent); i++)
			if (routes->slowest.at[i].id == parent)
				add_span(&routes->slowest.at[i], in);
	tsv_close(in);
}

static void add_name(struct buf *to, const struct routes *routes, const struct request *request)
{
	buf_printf(to, "<tr><td>%s%s</td>",
		   escaped_name(intern_key(&routes->all.keys, request->route)),
		   request->id && request->unfinished ? " (not ended)" : "");
}

/* The large parts are also given in words, for those who cannot point, or tell the colours apart.
 */
static void add_parts(struct buf *to, const struct request *request)
{
	struct buf words = { 0 };

	buf_add_str(to, "<td><div class=\"bar\">");
	for (size_t i = 0; i < LENGTH_OF(parts); i++) {
		double share = percent(request->part_ms[i], request->duration_ms);

		if (share >= 0.1)
			buf_printf(
				to,
				"<i class=\"%s\" style=\"width:%.2f%%\" title=\"%s: %.1f%%\"></i>",
				parts[i], share, parts[i], share);
		if (share >= 5)
			buf_printf(buf_separate(&words, ", "), "%s %.0f%%", parts[i], share);
	}
	buf_printf(to, "</div><small>%s</small></td></tr>\n", buf_str(&words));
	buf_free(&words);
}

static void add_routes(struct buf *to, const struct routes *routes)
{
	static const char *const headings[] = { "Requests", "Not ended", "Median", "p99",
						"Longest" };
	static const double percentiles[] = { 50, 99, 100 };
	struct buf legend = { 0 };

	buf_add_str(&legend, "<p class=\"legend\">");
	for (size_t i = 0; i < LENGTH_OF(parts); i++)
		buf_printf(&legend, "<span><i class=\"part %s\"></i>%s</span>", parts[i], parts[i]);
	buf_add_str(&legend, "</p>");

	struct listing listing = { .id = "routes",
				   .heading = "Routes",
				   .class = "scroll",
				   .intro = buf_str(&legend),
				   .total = routes->all.len,
				   .shown = MOST_ROUTES };

	listing_start(to, &listing);
	listing_add_heading(to, VIEW("Route"), "");
	for (size_t i = 0; i < LENGTH_OF(headings); i++)
		listing_add_heading(to, view_of(headings[i]), "class=\"number\"");
	listing_add_heading(to, VIEW("Time"), "");
	while (listing_next(to, &listing)) {
		const struct route *route = &routes->all.at[listing.row];

		add_name(to, routes, &route->sum);
		add_number(to, (double)route->durations.len, UNIT_NONE);
		add_number(to, (double)route->sum.unfinished, UNIT_NONE);
		for (size_t i = 0; i < LENGTH_OF(percentiles); i++)
			add_number(to,
				   percentile(route->durations.at, route->durations.len,
					      percentiles[i]),
				   UNIT_MS);
		add_parts(to, &route->sum);
	}
}

static void add_waterfall(struct buf *to, const struct routes *routes)
{
	buf_add_str(to, "<section id=\"slowest\"><h2>The slowest requests</h2><p class=\"note\">A "
			"request's bar shows its parts. Below it, its calls and queries are placed "
			"in time.</p>"
			"<div class=\"scroll\"><table>\n");
	FOR_EACH (request, routes->slowest) {

		add_name(to, routes, request);
		add_number(to, request->duration_ms, UNIT_MS);
		add_parts(to, request);
		buf_add(to, buf_view(&request->rows));
		if (request->spans > MOST_SPANS)
			buf_printf(to, "<tr class=\"inner\"><td>and %zu more</td></tr>\n",
				   request->spans - MOST_SPANS);
	}
	buf_add_str(to, "</table></div></section>\n");
}

void diagnosis_add(struct buf *to, const char *title, struct report *report, struct tsv_reader *in,
		   const struct evidence *evidence)
{
	static struct routes routes;
	struct buf findings = { 0 };

	while (tsv_next(in)) {
		enum status status = result_status(in, 1);
		enum tone tone = status == STATUS_PASS ? TONE_GOOD : TONE_UNSURE;

		report_add_row(report, in);
		buf_printf(&findings, "<p class=\"finding %s\"><b class=\"pill\">%s</b>",
			   tone_class(status_is_bad(status) ? TONE_BAD : tone),
			   escaped_name(tsv_cell(in, 0)));
		page_add_text(&findings, "span", tsv_cell(in, 2));
		buf_add_str(&findings, "</p>\n");
	}
	if (evidence->requests)
		read_requests(&routes, evidence->requests);
	if (evidence->spans)
		read_spans(&routes, evidence->spans);
	page_start(to, title);
	buf_printf(to, "<section id=\"findings\"><h2>Findings</h2>\n%s</section>\n",
		   buf_str(&findings));
	if (routes.all.len > 0) {
		add_routes(to, &routes);
		add_waterfall(to, &routes);
	}
	for (size_t i = 0; i < evidence->flames.len; i++) {
		buf_add_str(to, "<section>");
		page_add_flame_graph(to, evidence->flames.at[i]);
		buf_add_str(to, "</section>\n");
	}
	page_finish(to, NULL);
}
