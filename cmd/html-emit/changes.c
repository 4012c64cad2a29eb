/* The chart is plain elements placed in percent of its width, so it needs no script to fit. */
#include "cmd/html-emit/changes.h"

#include <math.h>

#include "cmd/html-emit/page.h"
#include "common/report/field.h"
#include "common/report/markup.h"
#include "common/stream/units.h"

enum { MAX_CHANGES = 100, MAX_TICKS = 16 };

/* The axis is even up to about `knee` percent and logarithmic beyond, so outliers crush nothing. */
static const double knee = 20;
static const double axis_limit = 1e6;
/* In percent of the axis. */
static const double padding = 4, min_tick_gap = 13;

struct chart {
	struct buf *to;
	const struct report *report;
	size_t shown;
	double low, high; /* the ends of the axis, stretched */
	double ticks[MAX_TICKS];
	size_t tick_count;
	struct buf text;
};

static double stretch(double pct)
{
	return asinh(fmax(-axis_limit, fmin(pct, axis_limit)) / knee);
}

static double place_of(const struct chart *chart, double pct)
{
	return padding +
	       (100 - 2 * padding) * (stretch(pct) - chart->low) / (chart->high - chart->low);
}

static double value_of(const struct chart *chart, const struct entry *entry, size_t column)
{
	return sheet_number(&chart->report->sheet, entry->row, column).real;
}

static void find_range(struct chart *chart)
{
	const struct comparison_columns *at = &chart->report->change;
	double low = -0.01, high = 0.01;

	for (size_t i = 0; i < chart->shown; i++) {
		const struct entry *entry = &chart->report->entries.at[i];
		double margin = value_of(chart, entry, at->margin);
		const double values[] = { value_of(chart, entry, at->pct),
					  value_of(chart, entry, at->ci_lo),
					  value_of(chart, entry, at->ci_hi), margin, -margin };

		for (size_t j = 0; j < LENGTH_OF(values); j++) {
			low = fmin(low, values[j]);
			high = fmax(high, values[j]);
		}
	}
	chart->low = stretch(low);
	chart->high = stretch(high);
}

/* Round values on one side of zero, as close as their labels allow. */
static void find_ticks(struct chart *chart, double sign)
{
	static const double steps[] = { 1, 2, 5 };
	double last = place_of(chart, 0);

	for (int power = -2; pow(10, power) < axis_limit; power++) {
		for (size_t i = 0; i < LENGTH_OF(steps); i++) {
			double tick = sign * steps[i] * pow(10, power);
			double place = place_of(chart, tick);

			if (place > 1 && place < 99 && fabs(place - last) >= min_tick_gap) {
				chart->ticks[chart->tick_count++] = tick;
				last = place;
			}
		}
	}
}

static void add_axis(const struct chart *chart)
{
	buf_add_str(chart->to, "<div class=\"axis\"><div class=\"plot\">");
	for (size_t i = 0; i < chart->tick_count; i++) {
		buf_printf(chart->to, "<span style=\"left:%.2f%%\">",
			   place_of(chart, chart->ticks[i]));
		add_readable_change(chart->to, number_of_real(chart->ticks[i]), UNIT_PCT);
		buf_add_str(chart->to, "</span>");
	}
	buf_add_str(chart->to, "</div></div>\n");
}

static void add_mark(const struct chart *chart, const char *class, double from, double to)
{
	if (isnan(from) || isnan(to))
		return;
	buf_printf(chart->to, "<i class=\"%s\" style=\"left:%.2f%%", class, place_of(chart, from));
	if (to > from)
		buf_printf(chart->to, ";width:%.2f%%", place_of(chart, to) - place_of(chart, from));
	buf_add_str(chart->to, "\"></i>");
}

/* Adds the field's text between `before` and `after`, unless it has none. */
static void add_field(struct chart *chart, const struct entry *entry, const char *before,
		      struct field field, const char *after)
{
	struct view text = field_text(&chart->text, chart->report, field, entry);

	if (text.len == 0)
		return;
	buf_add_str(chart->to, before);
	markup_add_excerpt(chart->to, text, MAX_NAME_BYTES);
	buf_add_str(chart->to, after);
}

static void add_name(struct chart *chart, const struct entry *entry)
{
	const struct report *report = chart->report;

	buf_add_str(chart->to, "<div class=\"name\">");
	for (size_t column = 0; column < MIN(report->status, MAX_FIELDS); column++) {
		struct field label = { .kind = FIELD_TEXT, .column = column };

		if (column == report->change.metric)
			add_field(chart, entry, "<b>", label, "</b>");
		else if (!is_common_label(report, column))
			add_field(chart, entry, "<span>", label, "</span> ");
	}
	buf_add_str(chart->to, "</div>");
}

static void add_plot(struct chart *chart, const struct entry *entry)
{
	const struct comparison_columns *at = &chart->report->change;
	struct field message = { .kind = FIELD_TEXT, .column = chart->report->status + 1 };
	struct field interval = { .kind = FIELD_INTERVAL };
	double pct = value_of(chart, entry, at->pct);
	double margin = value_of(chart, entry, at->margin);

	if (isnan(pct) || entry->section == VERDICT_FAILED) {
		add_field(chart, entry, "<div class=\"reason\">", message, "</div>");
		return;
	}
	buf_add_str(chart->to, "<div class=\"plot\" title=\"");
	add_field(chart, entry, "", message, "");
	add_field(chart, entry, "\n95% interval: ", interval, "");
	buf_add_str(chart->to, "\">");
	add_mark(chart, "band", -margin, margin);
	for (size_t i = 0; i < chart->tick_count; i++)
		add_mark(chart, i == 0 ? "zero" : "rule", chart->ticks[i], chart->ticks[i]);
	add_mark(chart, "interval", value_of(chart, entry, at->ci_lo),
		 value_of(chart, entry, at->ci_hi));
	add_mark(chart, "dot", pct, pct);
	buf_add_str(chart->to, "</div>");
}

static void add_change(struct chart *chart, const struct entry *entry)
{
	buf_printf(chart->to, "<div class=\"row %s\">", tone_class(entry->tone));
	add_name(chart, entry);
	add_plot(chart, entry);
	add_field(chart, entry, "<div class=\"change\">", (struct field){ .kind = FIELD_CHANGE },
		  "</div>");
	buf_printf(chart->to, "<div class=\"outcome\"><span class=\"pill\">%s</span></div></div>\n",
		   verdict_name((enum verdict)entry->section));
}

void changes_add(struct buf *to, const struct report *report)
{
	struct chart chart = { .to = to, .report = report, .ticks = { 0 }, .tick_count = 1 };

	chart.shown = MIN(report->entries.len, MAX_CHANGES);
	if (chart.shown == 0)
		return;
	find_range(&chart);
	find_ticks(&chart, -1);
	find_ticks(&chart, 1);
	page_start_section(to, "Change from the base");
	buf_add_str(to, "<p class=\"legend\"><span><i class=\"dot\"></i>median</span>"
			"<span><i class=\"interval\"></i>95% interval</span>"
			"<span><i class=\"band\"></i>threshold</span></p>\n<div id=\"changes\">\n");
	add_axis(&chart);
	for (size_t i = 0; i < chart.shown; i++)
		add_change(&chart, &report->entries.at[i]);
	buf_add_str(to, "</div>\n");
	page_add_omission(to, chart.shown, report->entries.len);
	buf_add_str(to, "</section>\n");
	buf_free(&chart.text);
}
