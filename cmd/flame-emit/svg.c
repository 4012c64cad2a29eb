#include "cmd/flame-emit/svg.h"

#include <math.h>

#include "cmd/flame-emit/banner.h"
#include "cmd/flame-emit/look.h"
#include "common/report/markup.h"

static const char style[] = {
#include "cmd/flame-emit/flame.css.inc"
};

static const char script[] = {
#include "cmd/flame-emit/flame.js.inc"
};

/* Frames under min_width wait for a zoom. Of the others, the still picture has this many. */
enum { MAX_STILL_FRAMES = 5000 };
static const double min_width = 0.5;

struct picture {
	struct buf *to;
	const struct graph *graph;
	const struct svg_options *options;
	double scale; /* pixels per unit of weight */
	size_t end;   /* no frame from here on is drawn */
	size_t top;   /* below the banner */
	size_t rows;
};

static void start_document(struct buf *to, const char *title, size_t width, size_t height)
{
	buf_printf(to,
		   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
		   "viewBox=\"0 0 %zu %zu\">\n<title>%s</title>\n"
		   "<style><![CDATA[\n%s]]></style>\n"
		   "<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n",
		   width, height, width, height, escaped(view_of(title), MAX_TITLE_BYTES), style);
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
	buf_add_str(to, escaped(name, fitting(name, width).len));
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
	size_t y = picture->top + row * ROW;
	double x = MARGIN + frame->on[CANDIDATE].start * picture->scale;
	double width = frame->on[CANDIDATE].weight * picture->scale;

	buf_printf(to, "<g><title>%s (%s, %.2f%%", escaped(name, MAX_NAME_BYTES),
		   readable(frame->on[CANDIDATE].weight, profile_unit(graph->profile)),
		   frame_percent(graph, frame, CANDIDATE));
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

		for (size_t i = 0; i < LABELS; i++)
			buf_printf(to, "%s%c", escaped(labels.at[i], MAX_NAME_BYTES),
				   i + 1 < LABELS ? '\t' : '\n');
	}
	buf_add_str(to, "</metadata>\n");
}

static void add_json_number(struct buf *to, double value)
{
	buf_add_char(to, ',');
	markup_add_json_number(to, value);
}

/* Of the function's frames, the one whose share grew most, or else the widest; 0 if it has none. */
static size_t frame_that_grew(const struct graph *graph, const char *function)
{
	size_t best = 0;
	double most = -INFINITY;

	for (size_t i = 1; function && i < graph->frames.len; i++) {
		const struct frame *frame = &graph->frames.at[i];
		double growth = frame_percent(graph, frame, CANDIDATE) -
				(graph_has_base(graph) ? frame_percent(graph, frame, BASE) : 0);

		if (frame->on[CANDIDATE].weight > 0 && growth > most &&
		    view_is(frame_name(graph, frame), function)) {
			best = i;
			most = growth;
		}
	}
	return best;
}

/* The type Data in flame.js. Names stay outside it, as text. */
static void add_data(struct buf *to, const struct graph *graph, const struct svg_options *options)
{
	struct intern names = { 0 };

	buf_printf(to,
		   "<metadata id=\"data\">{\"margin\":%d,\"row\":%d,\"letter\":%d,"
		   "\"inset\":%d,\"minWidth\":%g,\"icicle\":%d,\"partial\":%d,"
		   "\"unit\":\"%s\",\"counted\":",
		   MARGIN, ROW, LETTER, INSET, min_width, options->icicle, graph->is_partial,
		   unit_name(profile_unit(graph->profile)));
	markup_add_json_text(to, what_is_counted(graph), MAX_TITLE_BYTES);
	buf_printf(to, ",\"chosen\":%zu,\"frames\":[\n", frame_that_grew(graph, options->zoom));
	FOR_EACH (frame, graph->frames) {
		buf_printf(to, "%s[%u,%zu,\"%s\"", frame->depth > 0 ? ",\n" : "", frame->parent,
			   intern_add(&names, frame_name(graph, frame)),
			   tone_of_frame(graph, frame));
		for (enum side side = 0; side < SIDES && profile_total(graph->profile, side) > 0;
		     side++) {
			add_json_number(to, frame->on[side].start);
			add_json_number(to, frame->on[side].weight);
			add_json_number(to, frame->on[side].self);
		}
		buf_add_char(to, ']');
	}
	buf_add_str(to, "]}</metadata>\n");
	add_names(to, &names);
}

static void measure(struct picture *picture)
{
	const struct graph *graph = picture->graph;
	size_t drawn = 0;

	picture->scale = (double)(picture->options->width - 2 * MARGIN) /
			 profile_total(graph->profile, CANDIDATE);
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
	struct banner banner = { .width = options->width };
	const char *title = graph_has_base(graph) ? "Differential flame graph" : "Flame graph";

	if (options->title)
		title = options->title;
	measure(&picture);
	banner_add_heading(&banner, title);
	banner_add_summary(&banner, graph);
	if (picture.end < graph->frames.len)
		banner_add_note(&banner, "still", "Open in a browser for all frames");
	if (graph_has_base(graph))
		banner_add_legend(&banner);
	picture.top = banner_height(&banner);

	start_document(to, title, options->width, picture.top + picture.rows * ROW + MARGIN);
	buf_printf(to, "<g id=\"picture\">\n%s<g id=\"frames\">\n", buf_str(&banner.svg));
	for (size_t i = 0; i < picture.end; i++)
		if (is_drawn(&picture, &graph->frames.at[i]))
			add_frame(&picture, &graph->frames.at[i]);
	buf_add_str(to, "</g>\n</g>\n");
	add_data(to, graph, options);
	buf_printf(to, "<script><![CDATA[\n%s%s]]></script>\n</svg>\n", units_script, script);
}

void svg_add_error(struct buf *to, const char *message, const struct svg_options *options)
{
	struct banner banner = { .width = options->width };

	banner_add_heading(&banner, "Error: no flame graph");
	banner_add_note(&banner, "error", message);
	start_document(to, "Error", options->width, banner_height(&banner) + MARGIN);
	buf_printf(to, "%s</svg>\n", buf_str(&banner.svg));
}
