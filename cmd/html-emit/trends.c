#include "cmd/html-emit/trends.h"

#include "cmd/html-emit/listing.h"
#include "cmd/html-emit/page.h"
#include "common/base/text.h"
#include "common/report/markup.h"

static const char script[] = {
#include "cmd/html-emit/trends.js.inc"
};

enum { VALUE_DIGITS = 6 };

/* A page draws about this many points in all, but never fewer than the second of each series. */
enum { POINTS_ON_PAGE = 1000000, LEAST_POINTS = 1000 };

struct trends {
	const struct history *history;
	bool is_thinned;
	struct points points;
	struct buf markup;           /* of all rows, in the order of the input */
	ARRAY(size_t) starts;        /* of each row in it, and of what would follow the last */
	ARRAY(struct entry) entries; /* for each row, that of its weightiest finding */
};

/* What fails comes first, and what is past last but for what never changed. */
static struct entry weigh(struct entry entry, const struct finding *finding)
{
	if (finding->judgement.is_past) {
		entry.section = VERDICT_NEW;
		entry.size = (double)finding->change.at;
	}
	if (entry.tone != TONE_BAD)
		entry.section += VERDICT_COUNT;
	return entry;
}

static void add_name(struct trends *trends, const struct series *series)
{
	struct view key = series->key;

	buf_add_str(&trends->markup, "<td class=\"name\">");
	for (size_t left = trends->history->columns.keys.len; left > 0; left--)
		page_add_text(&trends->markup, "span", key_take(&key, left == 1));
	page_add_text(&trends->markup, "small", series->metric.name);
	buf_add_str(&trends->markup, "</td>");
}

static const char *commit_name(const struct trends *trends, size_t commit)
{
	return escaped_name(short_hash(history_commit(trends->history, commit)));
}

/* trends.js marks the change in the chart, with its class and its bold text. */
static void add_change(struct trends *trends, const struct series *series,
		       const struct finding *finding, enum tone tone)
{
	const struct change *change = &finding->change;
	const struct judgement *judgement = &finding->judgement;
	struct buf *to = &trends->markup;

	buf_printf(to, "<span class=\"%s\" data-commit=\"%zu\"><b>%s</b>", tone_class(tone),
		   change->at, isnan(judgement->pct) ? "from 0" : readable_change(judgement->pct));
	if (change->is_drift)
		buf_printf(to, " from %s", commit_name(trends, change->last_before));
	buf_printf(to, " %s %s: ", change->is_drift ? "to" : "at", commit_name(trends, change->at));
	add_readable(to, judgement->base, series->metric.unit);
	buf_add_str(to, " → ");
	add_readable(to, judgement->cand, series->metric.unit);
	if (!change->is_drift && change->first_after - change->last_before > 1)
		buf_printf(to, ", somewhere after %s and up to %s",
			   commit_name(trends, change->last_before),
			   commit_name(trends, change->first_after));
	buf_printf(to, "%s%s</span> ", finding->remarks.note.len > 0 ? "; " : "",
		   escaped(buf_view(&finding->remarks.note), MAX_TEXT_BYTES));
}

static void add_value(struct buf *to, double value)
{
	buf_add_char(to, ',');
	buf_add_real(to, value, VALUE_DIGITS);
}

/* The type Course in trends.js. Of too many points, the newest are drawn and a share of the rest.
 */
static void add_course(struct trends *trends, const struct series *series)
{
	const struct points *points = &trends->points;
	size_t half = MAX(POINTS_ON_PAGE / trends->history->series.len, LEAST_POINTS) / 2;
	size_t older = points->all.len - MIN(points->all.len, half),
	       stride = (older + half - 1) / half;
	struct buf *to = &trends->markup;

	buf_add_str(to, "[[");
	for (size_t i = 0; i < points->all.len; i = i < older ? MIN(i + stride, older) : i + 1) {
		const struct point *point = &points->all.at[i];

		buf_add_str(to, i > 0 ? ",[" : "[");
		buf_add_uint(to, points->commits.at[i]);
		add_value(to, point->median);
		for (size_t j = 0; j < point->count && point->count > 1; j++)
			add_value(to, point->samples[j]);
		buf_add_char(to, ']');
	}
	buf_add_str(to, "],[");
	for (size_t i = 0; i < series->levels.len; i++) {
		const struct level *level = &series->levels.at[i];

		buf_printf(to, "%s[%zu,%zu", i > 0 ? "," : "", level->start, level->end);
		add_value(to, level->value);
		buf_add_char(to, ']');
	}
	buf_add_str(to, "],[");
	for (size_t i = 0; i < series->failures.len; i++)
		buf_printf(to, "%s%zu", i > 0 ? "," : "", series->failures.at[i]);
	buf_printf(to, "],%zu]", series->first_recent);
	trends->is_thinned |= stride > 1;
}

/* `entries` are those of its findings. */
static void add_row(struct trends *trends, const struct series *series, const struct entry *entries)
{
	const struct finding *findings = series->findings.at;
	struct entry weightiest = weigh(entries[0], &findings[0]);
	struct buf *to = &trends->markup;

	for (size_t i = 1; i < series->findings.len; i++) {
		struct entry next = weigh(entries[i], &findings[i]);

		if (entry_compare(&next, &weightiest) < 0)
			weightiest = next;
	}

	size_t chosen = weightiest.row - entries[0].row;
	double pct = findings[chosen].is_change ? findings[chosen].judgement.pct : NAN;

	buf_printf(to, "<tr class=\"%s\">", tone_class(weightiest.tone));
	add_name(trends, series);
	listing_add_change(to, &entries[chosen], pct, readable_change(pct), weightiest.section);
	buf_add_str(to, "<td class=\"remark\">");
	for (size_t i = series->findings.len; i-- > 0;) {
		if (findings[i].is_change)
			add_change(trends, series, &findings[i], entries[i].tone);
		else
			page_add_text(to, "span", buf_view(&findings[i].remarks.note));
	}
	buf_add_str(to, "</td>");
	points_load(&trends->points, series);
	if (trends->points.all.len > 0) {
		buf_printf(to,
			   "<td class=\"trend\"><figure tabindex=\"0\" aria-label=\"Trend\" "
			   "data-unit=\"%s\" data-course=\"",
			   unit_name(series->metric.unit));
		add_course(trends, series);
		buf_add_str(to, "\"></figure></td>");
	}
	buf_add_str(to, "</tr>\n");
	weightiest.row = trends->entries.len;
	ARRAY_PUSH(trends->starts, to->len);
	ARRAY_PUSH(trends->entries, weightiest);
}

static void add_table(struct buf *to, const struct trends *trends, size_t shown)
{
	struct listing listing = {
		.id = "rows",
		.heading = trends->history->is_ratios ? "Ratios to the base" : "Trends",
		.class = "trends",
		.intro = "<p class=\"legend\"><span><i class=\"dot gen0\"></i>median</span>"
			 "<span><i class=\"dot samples\"></i>sample</span>"
			 "<span><i class=\"interval level\"></i>level</span>"
			 "<span><i class=\"dot bad\"></i>failed run</span>"
			 "<span><i class=\"band\"></i>recent</span></p>\n",
		.total = trends->entries.len,
		.shown = shown,
	};

	buf_add_str(to, "<p class=\"controls\">" ZOOM_CONTROLS "</p>\n");
	if (trends->is_thinned)
		buf_add_str(to,
			    "<p>Of the older commits only some are drawn. All were judged.</p>\n");
	listing_start(to, &listing);
	listing_add_heading(to, VIEW("name"), "class=\"name\"");
	listing_add_heading(to, VIEW("change"), "class=\"number change\"");
	listing_add_heading(to, VIEW("verdict"), "class=\"outcome\"");
	buf_add_str(to, "<th class=\"remark\">note</th>");
	while (listing_next(to, &listing)) {
		const size_t *start = &trends->starts.at[trends->entries.at[listing.row].row];

		buf_add(to, view_after(view_first(buf_view(&trends->markup), start[1]), start[0]));
	}
}

static void add_commits(struct buf *to, const struct history *history)
{
	buf_add_str(to, "<script id=\"history\" type=\"application/json\">[");
	for (size_t commit = 0; commit < history->commit_count; commit++) {
		buf_add_str(to, commit > 0 ? "," : "");
		markup_add_json_text(to, short_hash(history_commit(history, commit)),
				     MAX_NAME_BYTES);
	}
	buf_add_str(to, "]</script>\n");
}

void trends_add(struct buf *to, const struct history *history, const struct report *report,
		size_t shown)
{
	struct trends trends = { .history = history };
	const struct entry *entries = report->entries.at;

	ARRAY_PUSH(trends.starts, 0);
	for (size_t i = 0; i < history->series.len; i++) {
		add_row(&trends, &history->series.at[i], entries);
		entries += history->series.at[i].findings.len;
	}
	ARRAY_SORT(trends.entries, entry_compare);
	add_table(to, &trends, shown);
	add_commits(to, history);
	page_finish(to, script);
}
