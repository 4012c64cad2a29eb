#include "cmd/flame-emit/banner.h"

#include "cmd/flame-emit/look.h"
#include "common/report/markup.h"

/* In pixels. */
enum { TOP = 10, GAP = 8, SWATCH = 40 };

struct font {
	const char *class;
	double letter; /* a generous mean width */
	size_t line;
};

static const struct font heading_font = { "heading", 12, 22 };
static const struct font note_font = { "note", 7.2, 20 };

/* As much as fits, up to a blank if there is one. */
static struct view first_line(struct view text, double width)
{
	struct view line = fitting(text, width);
	const char *blank = memrchr(line.at, ' ', line.len);

	if (line.len == text.len || !blank)
		return line;
	return view_first(line, (size_t)(blank - line.at) + 1);
}

static void add_wrapped(struct banner *banner, const char *id, const struct font *font,
			const char *text, size_t max_bytes)
{
	double width = (double)(banner->width - 2 * MARGIN) * LETTER / font->letter;
	struct buf excerpt = { 0 };

	add_excerpt(&excerpt, view_of(text), max_bytes);
	buf_printf(&banner->svg, "<text id=\"%s\" class=\"%s\">", id, font->class);
	for (struct view rest = buf_view(&excerpt); rest.len > 0;) {
		struct view line = first_line(rest, width);

		banner->used += font->line;
		buf_printf(&banner->svg, "<tspan x=\"%d\" y=\"%zu\">", MARGIN, TOP + banner->used);
		markup_add(&banner->svg, line);
		buf_add_str(&banner->svg, "</tspan>");
		rest = view_after(rest, line.len);
	}
	buf_add_str(&banner->svg, "</text>\n");
	buf_free(&excerpt);
}

void banner_add_heading(struct banner *banner, const char *title)
{
	add_wrapped(banner, "heading", &heading_font, title, MAX_TITLE_BYTES);
}

void banner_add_note(struct banner *banner, const char *id, const char *text)
{
	add_wrapped(banner, id, &note_font, text, MAX_TEXT_BYTES);
}

/* The share of the base that has no frame in the candidate, and so no width in the picture. */
static double percent_gone(const struct graph *graph)
{
	double percent = 0;

	FOR_EACH (frame, graph->frames)

		if (frame->on[CANDIDATE].weight == 0 &&
		    graph->frames.at[frame->parent].on[CANDIDATE].weight > 0)
			percent += frame_percent(graph, frame, BASE);
	return percent;
}

void banner_add_summary(struct banner *banner, const struct graph *graph)
{
	struct buf text = { 0 };
	enum unit unit = profile_unit(graph->profile);
	double gone = percent_gone(graph);

	buf_add_str(&text, "Total weight ");
	if (graph_has_base(graph))
		buf_printf(&text, "%s → ", readable(profile_total(graph->profile, BASE), unit));
	buf_add_str(&text, readable(profile_total(graph->profile, CANDIDATE), unit));
	buf_add_part(&text, " ", what_is_counted(graph));
	if (gone > 0)
		buf_printf(&text, " · %.2f%% of the base is in frames that are gone", gone);
	if (graph->is_partial)
		buf_add_str(&text, " · the narrowest or deepest frames are left out");
	banner_add_note(banner, "summary", buf_str(&text));
	buf_free(&text);
}

void banner_add_legend(struct banner *banner)
{
	struct buf *to = &banner->svg;

	banner_add_note(banner, "caption", "Change of share, in percentage points:");
	buf_printf(to, "<svg id=\"legend\" x=\"%d\" y=\"%zu\" width=\"%d\" height=\"%d\">\n",
		   MARGIN, TOP + banner->used + GAP, (2 * CHANGE_STEPS + 1) * SWATCH, ROW);
	for (int step = -CHANGE_STEPS; step <= CHANGE_STEPS; step++) {
		double size = step == 0 ? 0 : change_steps[abs(step) - 1];
		double points = step < 0 ? -size : size;
		int x = (step + CHANGE_STEPS) * SWATCH;

		buf_printf(to, "<rect class=\"%s\" x=\"%d\" width=\"%d\" height=\"%d\" rx=\"2\"/>",
			   tone_of_change(points), x, SWATCH - 1, ROW - 1);
		buf_printf(to, "<text x=\"%d\" y=\"12\">%s%g</text>\n", x + SWATCH / 2,
			   step > 0 ? "+" : "", points);
	}
	buf_add_str(to, "</svg>\n");
	banner->used += GAP + ROW;
}

size_t banner_height(const struct banner *banner)
{
	return TOP + banner->used + MARGIN;
}
