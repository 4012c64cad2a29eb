#include "cmd/html-emit/changes.h"

#include <math.h>

#include "cmd/html-emit/axis.h"
#include "cmd/html-emit/page.h"
#include "cmd/html-emit/rows.h"
#include "common/report/markup.h"

enum { MAX_ROUNDS = 1000 };

struct chart {
	struct buf *to;
	const struct report *report;
	struct fields fields;
	struct axis axis;
	struct buf text;
};

/* One run of each side. What was not measured is NAN. */
struct round {
	struct number base, cand;
	double pct;
};

static double value_of(const struct chart *chart, const struct entry *entry, size_t column)
{
	return entry->section == VERDICT_FAILED ? NAN
						: entry_number(chart->report, entry, column).real;
}

static struct view pairs_of(const struct chart *chart, const struct entry *entry)
{
	size_t column = entry->repeats > 0 ? NOT_FOUND : chart->report->change.pairs;

	return entry_cell(chart->report, entry, column);
}

static bool take_round(struct view *pairs, struct round *round)
{
	struct view cand = view_word(pairs), base;

	if (cand.len == 0)
		return false;
	view_split(&cand, ':', &base);
	if (!parse_number(base, &round->base))
		round->base = number_of_real(NAN);
	if (cand.len == 0 || !parse_number(cand, &round->cand))
		round->cand = number_of_real(NAN);
	round->pct = percent_of_base(&(struct judgement){ .base = round->base },
				     round->cand.real - round->base.real);
	return true;
}

static void find_axis(struct chart *chart)
{
	const struct comparison_columns *at = &chart->report->change;

	FOR_EACH (entry, chart->report->entries) {
		const size_t columns[] = { at->pct, at->ci_lo, at->ci_hi };
		double margin = value_of(chart, entry, at->margin);
		struct view pairs = pairs_of(chart, entry);

		for (size_t j = 0; j < LENGTH_OF(columns); j++)
			axis_include(&chart->axis, value_of(chart, entry, columns[j]));
		if (margin < 100) { /* a floor makes that of a tiny base far wider */
			axis_include(&chart->axis, margin);
			axis_include(&chart->axis, -margin);
		}
		for (struct round round; take_round(&pairs, &round);)
			axis_include(&chart->axis, round.pct);
		axis_end_row(&chart->axis);
	}
	axis_find_ticks(&chart->axis);
}

/* Adds the field's text between `before` and `after`, unless it has none. */
static void add_field(struct chart *chart, const struct entry *entry, const char *before,
		      struct field field, const char *after)
{
	struct view text = field_text(&chart->text, chart->report, field, entry);

	if (text.len > 0)
		buf_printf(chart->to, "%s%s%s", before, escaped(text, MAX_TEXT_BYTES), after);
}

static bool is_label(const struct chart *chart, struct field field)
{
	return field.kind == FIELD_FILE || field.column < chart->report->status;
}

static void add_name(struct chart *chart, const struct entry *entry)
{
	buf_add_str(chart->to, "<td class=\"name\">");
	for (size_t i = 0; i < chart->fields.len && is_label(chart, chart->fields.at[i]); i++) {
		struct field field = chart->fields.at[i];

		if (field.kind == FIELD_TEXT && field.column > chart->report->change.metric)
			add_field(chart, entry, "<small>at ", field, "</small> ");
		else
			page_add_text(chart->to, field.kind == FIELD_TEXT ? "span" : "small",
				      field_text(&chart->text, chart->report, field, entry));
	}
	buf_add_str(chart->to, "</td>");
}

static void add_band(const struct chart *chart, const struct entry *entry)
{
	double margin = value_of(chart, entry, chart->report->change.margin);

	axis_add_mark(chart->to, &chart->axis, "band", -margin, margin);
}

static void add_plot(struct chart *chart, const struct entry *entry)
{
	const struct comparison_columns *at = &chart->report->change;
	struct view pairs = pairs_of(chart, entry);
	double pct = value_of(chart, entry, at->pct);
	struct round round;

	buf_add_str(chart->to, "<td class=\"plot\"");
	add_field(chart, entry, " title=\"95% interval: ", (struct field){ .kind = FIELD_INTERVAL },
		  "\"");
	buf_add_char(chart->to, '>');
	add_band(chart, entry);
	for (size_t i = 0; i < MAX_ROUNDS && take_round(&pairs, &round); i++)
		axis_add_mark(chart->to, &chart->axis, "round", round.pct, round.pct);
	axis_add_mark(chart->to, &chart->axis, "interval", value_of(chart, entry, at->ci_lo),
		      value_of(chart, entry, at->ci_hi));
	axis_add_mark(chart->to, &chart->axis, "dot", pct, pct);
	buf_add_str(chart->to, "</td>");
}

static void add_figure(struct chart *chart, const struct entry *entry, const char *class,
		       size_t column)
{
	struct field field = { .kind = FIELD_MEASURE, .column = column };

	listing_start_number(chart->to, class, field_value(chart->report, field, entry));
	add_field(chart, entry, "", field, "");
	buf_add_str(chart->to, "</td>");
}

static void add_rounds(struct chart *chart, const struct entry *entry)
{
	struct view pairs = pairs_of(chart, entry);
	struct buf *to = chart->to;
	struct round round;

	for (size_t number = 1; number <= MAX_ROUNDS && take_round(&pairs, &round); number++) {
		buf_printf(to, "<div><span class=\"name\">round %zu</span><span class=\"plot\">",
			   number);
		add_band(chart, entry);
		axis_add_mark(to, &chart->axis, "dot", round.pct, round.pct);
		buf_printf(to,
			   "</span><span class=\"number change\">%s</span><span class=\"number "
			   "base\">",
			   readable_change(round.pct));
		add_readable(to, round.base, entry->unit);
		buf_add_str(to, "</span><span class=\"number cand\">");
		add_readable(to, round.cand, entry->unit);
		buf_add_str(to, "</span></div>");
	}
	if (take_round(&pairs, &round))
		buf_add_str(to, "<p>Later rounds are left out.</p>");
}

static bool is_fine_print(const struct chart *chart, struct field field)
{
	return field.kind == FIELD_INTERVAL || field.kind == FIELD_MARGIN ||
	       field.kind == FIELD_CHANCE || field.kind == FIELD_SAMPLES ||
	       (field.kind == FIELD_TEXT && !is_label(chart, field));
}

/* What a click on the row opens. A failure's log is open from the start. */
static void add_details(struct chart *chart, const struct entry *entry)
{
	const struct report *report = chart->report;
	struct view log = view_trim(entry_cell(report, entry, report->errors));
	struct buf *to = chart->to;

	buf_printf(to,
		   "<td class=\"details\"><details%s><summary aria-label=\"Details\"></summary><p>",
		   log.len > 0 ? " open=\"\"" : "");
	FOR_EACH (field, chart->fields) {
		struct view text = field_text(&chart->text, report, *field, entry);

		if (is_fine_print(chart, *field) && text.len > 0)
			buf_printf(to, "<span>%.*s <b>%s</b></span>", VIEW_ARGS(field->title),
				   escaped(text, MAX_TEXT_BYTES));
	}
	buf_add_str(to, "</p>");
	if (log.len > 0)
		add_preformatted(to, log);
	add_rounds(chart, entry);
	buf_add_str(to, "</details></td>");
}

static void add_remark(struct chart *chart, const struct entry *entry)
{
	double rounds = entry_number(chart->report, entry, chart->report->change.rounds).real;

	buf_add_str(chart->to, "<td class=\"remark\">");
	if (rounds > 0)
		buf_printf(chart->to, "%g round%s", rounds, rounds == 1 ? "" : "s");
	add_field(chart, entry, rounds > 0 ? " · " : "", (struct field){ .kind = FIELD_NOTE }, "");
	buf_add_str(chart->to, "</td>");
}

static void add_change(struct chart *chart, const struct entry *entry)
{
	const struct comparison_columns *at = &chart->report->change;
	struct buf *to = chart->to;

	buf_printf(to, "<tr class=\"%s\">", tone_class(entry->tone));
	add_name(chart, entry);
	add_plot(chart, entry);

	struct view change = field_text(&chart->text, chart->report,
					(struct field){ .kind = FIELD_CHANGE }, entry);

	listing_add_change(to, entry, entry_change(chart->report, entry),
			   escaped(change, MAX_TEXT_BYTES), entry->section);
	add_figure(chart, entry, "base", at->base);
	add_figure(chart, entry, "cand", at->cand);
	add_remark(chart, entry);
	add_details(chart, entry);
	buf_add_str(to, "</tr>\n");
}

static void add_legend(struct buf *to, const struct report *report)
{
	const struct comparison_columns *at = &report->change;
	const struct {
		size_t column;
		const char *class, *meaning;
	} marks[] = {
		{ at->pct, "dot", "change" },
		{ at->ci_lo, "interval", "95% interval" },
		{ at->pairs, "round", "a round" },
		{ at->margin, "band", "threshold" },
	};

	buf_add_str(to, "<p class=\"legend\">");
	for (size_t i = 0; i < LENGTH_OF(marks); i++)
		if (marks[i].column != NOT_FOUND && report->sheet.facts[marks[i].column].has_cells)
			buf_printf(to, "<span><i class=\"%s\"></i>%s</span>", marks[i].class,
				   marks[i].meaning);
	buf_add_str(to, "</p>\n");
}

static void add_headings(const struct chart *chart)
{
	struct buf *to = chart->to;

	listing_add_heading(to, VIEW("name"), "class=\"name\"");
	buf_add_str(to, "<th class=\"axis\">");
	axis_add_labels(to, &chart->axis);
	buf_add_str(to, "</th>");
	listing_add_heading(to, VIEW("change"), "class=\"number change\"");
	listing_add_heading(to, VIEW("verdict"), "class=\"outcome\"");
	listing_add_heading(to, chart->report->sides[0], "class=\"number base\"");
	listing_add_heading(to, chart->report->sides[1], "class=\"number cand\"");
	buf_add_str(to, "<th class=\"remark\">note</th>");
}

void changes_add(struct buf *to, const struct report *report, size_t shown)
{
	struct chart chart = { .to = to, .report = report, .fields = fields_of(report) };
	struct buf legend = { 0 };

	find_axis(&chart);
	axis_add_rules(&legend, &chart.axis);
	add_legend(&legend, report);

	struct listing listing = { .id = "rows",
				   .heading = "Changes",
				   .class = "changes",
				   .intro = buf_str(&legend),
				   .total = report->entries.len,
				   .shown = shown };

	listing_start(to, &listing);
	add_headings(&chart);
	while (listing_next(to, &listing))
		add_change(&chart, &report->entries.at[listing.row]);
}
