#include "cmd/flame-emit/svg.h"

#include "cmd/flame-emit/look.h"
#include "common/base/text.h"
#include "common/report/markup.h"
#include "common/stream/units.h"

static const char style[] = {
#include "cmd/flame-emit/flame.css.inc"
};

static const char script[] = {
#include "cmd/flame-emit/flame.js.inc"
};

/* In pixels. The script gets these from add_data. */
enum { MARGIN = 16, HEADER = 68, LEGEND = 24, ROW = 18, LETTER = 7, INSET = 4 };

/* Frames under min_width wait for a zoom. Of the others, the still picture has this many. */
enum { MAX_STILL_FRAMES = 5000 };
static const double min_width = 0.5;

enum { MAX_TITLE_BYTES = 200, MAX_ERROR_BYTES = 2000 };

struct picture {
	struct buf *to;
	const struct graph *graph;
	const struct svg_options *options;
	double scale; /* pixels per unit of weight */
	size_t end;   /* no frame from here on is drawn */
	size_t rows;
};

static size_t header_height(const struct graph *graph)
{
	return graph_has_base(graph) ? HEADER + LEGEND : HEADER;
}

static void start_document(struct buf *to, const char *title, size_t width, size_t height)
{
	buf_printf(to,
		   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
		   "viewBox=\"0 0 %zu %zu\">\n<title>",
		   width, height, width, height);
	markup_add_excerpt(to, view_of(title), MAX_TITLE_BYTES);
	buf_printf(to, "</title>\n<style><![CDATA[\n%s]]></style>\n", style);
	buf_add_str(to, "<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n");
}

static void add_heading(struct buf *to, const char *title)
{
	buf_printf(to, "<text id=\"heading\" x=\"%d\" y=\"32\">", MARGIN);
	markup_add_excerpt(to, view_of(title), MAX_TITLE_BYTES);
	buf_add_str(to, "</text>\n");
}

static void add_weight(struct buf *to, double weight)
{
	int128 whole = (int128)weight;

	add_readable(to,
		     (double)whole == weight ? number_of_integer(whole) : number_of_real(weight),
		     UNIT_NONE);
}

/* The share of the base that has no frame in the candidate, and so no width in the picture. */
static double percent_gone(const struct graph *graph)
{
	double percent = 0;

	for (size_t i = 0; i < graph->frames.len; i++) {
		const struct frame *frame = &graph->frames.at[i];

		if (frame->on[CANDIDATE].weight == 0 &&
		    graph->frames.at[frame->parent].on[CANDIDATE].weight > 0)
			percent += frame_percent(graph, frame, BASE);
	}
	return percent;
}

static void add_summary(const struct picture *picture)
{
	const struct graph *graph = picture->graph;
	struct buf *to = picture->to;
	double gone = percent_gone(graph);

	buf_printf(to, "<text id=\"summary\" class=\"note\" x=\"%d\" y=\"52\">Total weight ",
		   MARGIN);
	if (graph_has_base(graph)) {
		add_weight(to, graph->profile->total[BASE]);
		buf_add_str(to, " → ");
	}
	add_weight(to, graph->profile->total[CANDIDATE]);
	if (gone > 0)
		buf_printf(to, " · %.2f%% of the base is in frames that are gone", gone);
	if (graph->is_partial)
		buf_add_str(to, " · the narrowest or deepest frames are left out");
	else if (picture->end < graph->frames.len)
		buf_add_str(to, "<tspan id=\"still\"> · open in a browser for all frames</tspan>");
	buf_add_str(to, "</text>\n");
}

static void add_legend(struct buf *to)
{
	enum { SWATCH = 40 };

	buf_printf(to, "<g id=\"legend\" transform=\"translate(%d 63)\">\n", MARGIN);
	for (int step = -CHANGE_STEPS; step <= CHANGE_STEPS; step++) {
		double size = step == 0 ? 0 : change_steps[abs(step) - 1];
		double points = step < 0 ? -size : size;
		int x = (step + CHANGE_STEPS) * SWATCH;

		buf_printf(to, "<rect class=\"%s\" x=\"%d\" width=\"%d\" height=\"%d\" rx=\"2\"/>",
			   tone_of_change(points), x, SWATCH - 1, ROW - 1);
		buf_printf(to, "<text x=\"%d\" y=\"12\">%s%g</text>\n", x + SWATCH / 2,
			   step > 0 ? "+" : "", points);
	}
	buf_printf(to, "<text class=\"note\" x=\"%d\" y=\"13\">%s</text></g>\n",
		   (2 * CHANGE_STEPS + 1) * SWATCH + 8,
		   "change in share of the total, in percentage points");
}

/* The longest start of the text that fits. East Asian characters and emoji count double. */
static struct view fitting(struct view text, double width)
{
	struct view rest = text;

	while (rest.len > 0) {
		size_t taken = text.len - rest.len;

		width -= utf8_take(&rest) >= 0x2E80 ? 2 * LETTER : LETTER;
		if (width < 0)
			return view_first(text, taken);
	}
	return text;
}

/* The longest label that fits, or the start of the shortest. */
static void add_label(struct buf *to, struct view name, double width)
{
	struct buf store = { 0 };
	struct labels labels = labels_of(name, &store);

	for (size_t i = 1; i < LABELS && fitting(name, width).len < name.len; i++)
		name = labels.at[i];
	if (fitting(name, width).len < name.len)
		width -= LETTER; /* for the ellipsis */
	markup_add_excerpt(to, name, fitting(name, width).len);
	buf_free(&store);
}

static bool is_drawn(const struct picture *picture, const struct frame *frame)
{
	return frame->on[CANDIDATE].weight * picture->scale >= min_width;
}

static void add_frame(const struct picture *picture, const struct frame *frame)
{
	const struct graph *graph = picture->graph;
	struct buf *to = picture->to;
	struct view name = frame_name(graph, frame);
	size_t row = picture->options->icicle ? frame->depth : picture->rows - 1 - frame->depth;
	size_t y = header_height(graph) + row * ROW;
	double x = MARGIN + frame->on[CANDIDATE].start * picture->scale;
	double width = frame->on[CANDIDATE].weight * picture->scale;

	buf_add_str(to, "<g><title>");
	markup_add_excerpt(to, name, MAX_NAME_BYTES);
	buf_add_str(to, " (");
	add_weight(to, frame->on[CANDIDATE].weight);
	buf_printf(to, ", %.2f%%", frame_percent(graph, frame, CANDIDATE));
	if (graph_has_base(graph))
		buf_printf(to, "; base %.2f%%", frame_percent(graph, frame, BASE));
	buf_printf(to,
		   ")</title><rect class=\"%s\" x=\"%.1f\" y=\"%zu\" width=\"%.1f\" "
		   "height=\"%d\" rx=\"2\"/>",
		   tone_of_frame(graph, frame), x, y, MAX(width - 1, min_width), ROW - 1);
	if (width >= 2 * INSET + 3 * LETTER) {
		buf_printf(to, "<text x=\"%.1f\" y=\"%zu\">", x + INSET, y + ROW - 5);
		add_label(to, name, width - 2 * INSET);
		buf_add_str(to, "</text>");
	}
	buf_add_str(to, "</g>\n");
}

/* A line for each name, with tabs between its labels. */
static void add_names(struct buf *to, const struct intern *names)
{
	struct buf store = { 0 };

	buf_add_str(to, "<metadata id=\"names\">");
	for (size_t number = 0; number < names->count; number++) {
		struct labels labels = labels_of(intern_key(names, number), &store);

		for (size_t i = 0; i < LABELS; i++) {
			markup_add_excerpt(to, labels.at[i], MAX_NAME_BYTES);
			buf_add_char(to, i + 1 < LABELS ? '\t' : '\n');
		}
	}
	buf_add_str(to, "</metadata>\n");
	buf_free(&store);
}

static void add_json_number(struct buf *to, double value)
{
	buf_add_char(to, ',');
	buf_written(to, format_real(buf_room(to, NUMBER_ROOM), value, REAL_DIGITS));
}

/* The type Data in flame.js. Names stay outside it, as text. */
static void add_data(struct buf *to, const struct graph *graph, bool icicle)
{
	struct intern names = { 0 };

	buf_printf(to,
		   "<metadata id=\"data\">{\"margin\":%d,\"header\":%zu,\"row\":%d,\"letter\":%d,"
		   "\"inset\":%d,\"minWidth\":%g,\"icicle\":%d,\"partial\":%d,"
		   "\"frames\":[\n",
		   MARGIN, header_height(graph), ROW, LETTER, INSET, min_width, icicle,
		   graph->is_partial);
	for (size_t i = 0; i < graph->frames.len; i++) {
		const struct frame *frame = &graph->frames.at[i];

		buf_printf(to, "%s[%u,%zu,\"%s\"", i > 0 ? ",\n" : "", frame->parent,
			   intern_add(&names, frame_name(graph, frame)),
			   tone_of_frame(graph, frame));
		for (enum side side = 0; side < SIDES && graph->profile->total[side] > 0; side++) {
			add_json_number(to, frame->on[side].start);
			add_json_number(to, frame->on[side].weight);
			add_json_number(to, frame->on[side].self);
		}
		buf_add_char(to, ']');
	}
	buf_add_str(to, "]}</metadata>\n");
	add_names(to, &names);
	intern_free(&names);
}

static void measure(struct picture *picture)
{
	const struct graph *graph = picture->graph;
	size_t drawn = 0;

	picture->scale =
		(double)(picture->options->width - 2 * MARGIN) / graph->profile->total[CANDIDATE];
	while (picture->end < graph->frames.len && drawn < MAX_STILL_FRAMES) {
		const struct frame *frame = &graph->frames.at[picture->end++];

		if (is_drawn(picture, frame)) {
			picture->rows = MAX(picture->rows, frame->depth + 1);
			drawn++;
		}
	}
}

void svg_add_graph(struct buf *to, const struct graph *graph, const struct svg_options *options)
{
	struct picture picture = { .to = to, .graph = graph, .options = options };
	const char *title = graph_has_base(graph) ? "Differential flame graph" : "Flame graph";

	if (options->title)
		title = options->title;
	measure(&picture);
	start_document(to, title, options->width,
		       header_height(graph) + picture.rows * ROW + MARGIN);
	buf_add_str(to, "<g id=\"frames\">\n");
	for (size_t i = 0; i < picture.end; i++)
		if (is_drawn(&picture, &graph->frames.at[i]))
			add_frame(&picture, &graph->frames.at[i]);
	buf_printf(
		to,
		"</g>\n<g id=\"header\"><rect class=\"paper\" width=\"100%%\" height=\"%zu\"/>\n",
		header_height(graph) - 4);
	add_heading(to, title);
	add_summary(&picture);
	if (graph_has_base(graph))
		add_legend(to);
	buf_add_str(to, "</g>\n");
	add_data(to, graph, options->icicle);
	buf_printf(to, "<script><![CDATA[\n%s]]></script>\n</svg>\n", script);
}

void svg_add_error(struct buf *to, const char *message, const struct svg_options *options)
{
	struct buf excerpt = { 0 }, lines = { 0 };
	size_t y = 40;

	add_excerpt(&excerpt, view_of(message), MAX_ERROR_BYTES);
	for (struct view rest = buf_view(&excerpt); rest.len > 0;) {
		struct view line = fitting(rest, (double)(options->width - 2 * MARGIN));

		y += ROW;
		buf_printf(&lines, "<tspan x=\"%d\" y=\"%zu\">", MARGIN, y);
		markup_add(&lines, line);
		buf_add_str(&lines, "</tspan>");
		rest = view_after(rest, line.len);
	}
	start_document(to, "Error", options->width, y + 2 * MARGIN);
	add_heading(to, "Error: no flame graph");
	buf_printf(to, "<text id=\"error\">%s</text>\n</svg>\n", buf_str(&lines));
	buf_free(&excerpt);
	buf_free(&lines);
}
