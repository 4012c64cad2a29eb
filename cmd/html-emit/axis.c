/* Marks are plain elements placed in percent, so the chart needs no script to fit the window. */
#include "cmd/html-emit/axis.h"

#include <math.h>

#include "common/stream/units.h"

/* The axis is even up to about `knee` percent and logarithmic beyond, so outliers crush nothing. */
static const double knee = 20;
static const double least_end = 0.01, axis_limit = 1e6;
/* In percent of the axis. */
static const double padding = 4, min_tick_gap = 15;

static double stretch(double pct)
{
	return asinh(fmax(-axis_limit, fmin(pct, axis_limit)) / knee);
}

static double place_of(const struct axis *axis, double pct)
{
	double low = stretch(fmin(axis->low, -least_end)),
	       high = stretch(fmax(axis->high, least_end));

	return padding + (100 - 2 * padding) * (stretch(pct) - low) / (high - low);
}

void axis_include(struct axis *axis, double pct)
{
	axis->low = fmin(axis->low, pct);
	axis->row_high = fmax(axis->row_high, pct);
}

void axis_end_row(struct axis *axis)
{
	axis->next_high = fmax(axis->next_high, fmin(axis->high, axis->row_high));
	axis->high = fmax(axis->high, axis->row_high);
	axis->row_high = 0;
	axis->rows++;
}

/* Round values on one side of zero, as close as their labels allow. */
static void find_ticks_beyond_zero(struct axis *axis, double sign)
{
	static const double steps[] = { 1, 2, 3, 5 };
	double last = place_of(axis, 0);

	for (int power = -2; pow(10, power) < axis_limit; power++) {
		for (size_t i = 0; i < LENGTH_OF(steps); i++) {
			double tick = sign * steps[i] * pow(10, power);
			double place = place_of(axis, tick);

			if (place > 2 && place < 98 && fabs(place - last) >= min_tick_gap) {
				axis->ticks[axis->tick_count++] = tick;
				last = place;
			}
		}
	}
}

void axis_find_ticks(struct axis *axis)
{
	if (axis->rows > 2)
		axis->high = fmin(axis->high, fmax(100, 4 * axis->next_high));
	axis->ticks[axis->tick_count++] = 0;
	find_ticks_beyond_zero(axis, -1);
	find_ticks_beyond_zero(axis, 1);
}

void axis_add_labels(struct buf *to, const struct axis *axis)
{
	for (size_t i = 0; i < axis->tick_count; i++)
		buf_printf(to, "<span style=\"left:%.2f%%\">%s</span>",
			   place_of(axis, axis->ticks[i]), readable_change(axis->ticks[i]));
}

void axis_add_rules(struct buf *to, const struct axis *axis)
{
	buf_add_str(to, "<style>.plot { background: ");
	for (size_t i = 0; i < axis->tick_count; i++)
		buf_printf(to, "%s %.2f%% / 1px no-repeat",
			   i == 0 ? "var(--zero)" : ", var(--rule)",
			   place_of(axis, axis->ticks[i]));
	buf_add_str(to, "; }</style>\n");
}

void axis_add_mark(struct buf *to, const struct axis *axis, const char *class, double from,
		   double until)
{
	if (isnan(from) || isnan(until))
		return;

	bool is_beyond = from > axis->high;

	from = fmax(fmin(from, axis->high), axis->low);
	until = fmin(until, axis->high);
	buf_printf(to, "<i class=\"%s%s\" style=\"left:%.2f%%", class, is_beyond ? " beyond" : "",
		   place_of(axis, from));
	if (until > from)
		buf_printf(to, ";width:%.2f%%", place_of(axis, until) - place_of(axis, from));
	buf_add_str(to, "\"></i>");
}
