#include "cmd/html-emit/trends.h"

#include "cmd/html-emit/listing.h"
#include "cmd/html-emit/page.h"
#include "common/report/markup.h"

static const char script[] = {
#include "cmd/html-emit/trends.js.inc"
};

enum { VALUE_DIGITS = 6 };

/* What there is to say of a series, from the worst news to none. */
enum news { NEWS_WORSE, NEWS_SUSPECT, NEWS_UNCHECKED, NEWS_BETTER, NEWS_OLD, NEWS_NONE };

/* A row's verdict is the word for one. */
static const struct section sections[MAX_SECTIONS] = {
	[NEWS_WORSE] = { .one = "regression", .many = "regressions", .tone = TONE_BAD },
	[NEWS_SUSPECT] = { .one = "suspect", .many = "suspect", .tone = TONE_UNSURE },
	[NEWS_UNCHECKED] = { .one = "unchecked", .many = "unchecked", .tone = TONE_UNSURE },
	[NEWS_BETTER] = { .one = "improvement", .many = "improvements", .tone = TONE_GOOD },
	[NEWS_OLD] = { .one = "past change", .many = "past changes", .tone = TONE_PLAIN },
	[NEWS_NONE] = { .one = "unchanged", .many = "unchanged", .tone = TONE_PLAIN },
};

struct trends {
	const struct history *history;
	struct series series;
	struct buf markup;           /* of all rows, in the order of the input */
	ARRAY(size_t) starts;        /* of each row in it, and of what would follow the last */
	ARRAY(struct entry) entries; /* whose sections are news */
};

static enum news news_of_verdict(enum verdict verdict)
{
	if (verdict == VERDICT_REGRESSION)
		return NEWS_WORSE;
	return verdict == VERDICT_IMPROVEMENT ? NEWS_BETTER : NEWS_SUSPECT;
}

/* Sorts the series by its worst change, whose percentage it returns. */
static double judge_series(const struct trends *trends, struct entry *entry)
{
	const struct series *series = &trends->series;
	double pct = NAN;

	entry->section = series->doubt.len > 0 ? NEWS_UNCHECKED : NEWS_NONE;
	for (size_t i = 0; i < series->course.changes.len; i++) {
		const struct change *change = &series->course.changes.at[i];
		struct judgement judgement = change_judge(series, change);
		bool is_current = change_is_current(trends->history, series, change);
		size_t news = is_current ? news_of_verdict(judgement.verdict) : NEWS_OLD;
		/* A rise from zero has no percentage, and beats any other. Old news goes by date.
		 */
		double size = isnan(judgement.pct) ? INFINITY : fabs(judgement.pct);

		if (news == NEWS_OLD)
			size = (double)series->commits.at[change->at];
		if (news < entry->section || (news == entry->section && size > entry->size)) {
			entry->section = news;
			entry->size = size;
			pct = judgement.pct;
		}
	}
	entry->tone = sections[entry->section].tone;
	return pct;
}

static void add_name(struct trends *trends)
{
	struct view key = trends->series.key;

	buf_add_str(&trends->markup, "<td class=\"name\">");
	for (size_t left = trends->history->columns.keys.len; left > 0; left--)
		page_add_text(&trends->markup, "span", key_take(&key, left == 1));
	page_add_text(&trends->markup, "small", trends->series.metric.name);
	buf_add_str(&trends->markup, "</td>");
}

static void add_commit(struct trends *trends, const char *before, size_t point)
{
	buf_add_str(&trends->markup, before);
	markup_add_excerpt(&trends->markup,
			   history_commit(trends->history, trends->series.commits.at[point]),
			   MAX_NAME_BYTES);
}

/* trends.js marks the change in the chart, with its class and its bold text. */
static void add_change(struct trends *trends, const struct change *change)
{
	const struct series *series = &trends->series;
	struct judgement judgement = change_judge(series, change);
	struct buf *to = &trends->markup;

	buf_printf(to, "<span class=\"%s\" data-commit=\"%zu\"><b>",
		   tone_class(sections[news_of_verdict(judgement.verdict)].tone),
		   series->commits.at[change->at]);
	add_readable_change(to, number_of_real(judgement.pct), UNIT_PCT);
	buf_add_str(to, isnan(judgement.pct) ? "from 0</b>" : "</b>");
	if (change->is_drift)
		add_commit(trends, " in a drift from ", change->last_before);
	add_commit(trends, change->is_drift ? " to " : " at ", change->at);
	buf_add_str(to, ": ");
	add_readable(to, judgement.base, series->metric.unit);
	buf_add_str(to, " → ");
	add_readable(to, judgement.cand, series->metric.unit);
	if (!change->is_drift &&
	    series->commits.at[change->first_after] - series->commits.at[change->last_before] > 1) {
		add_commit(trends, ", somewhere after ", change->last_before);
		add_commit(trends, " and up to ", change->first_after);
	}
	buf_add_str(to, change->is_undone ? ", since undone</span> " : "</span> ");
}

static void add_value(struct buf *to, double value)
{
	buf_add_char(to, ',');
	buf_add_real(to, value, VALUE_DIGITS);
}

/* The type Course in trends.js. */
static void add_course(struct buf *to, const struct series *series)
{
	const size_t *commits = series->commits.at;

	buf_add_str(to, "[[");
	for (size_t i = 0; i < series->points.len; i++) {
		const struct point *point = &series->points.at[i];

		buf_add_str(to, i > 0 ? ",[" : "[");
		buf_add_uint(to, commits[i]);
		add_value(to, point->median);
		for (size_t j = 0; j < point->count && point->count > 1; j++)
			add_value(to, point->samples[j]);
		buf_add_char(to, ']');
	}
	buf_add_str(to, "],[");
	for (size_t i = 0; i < series->course.levels.len; i++) {
		const struct level *level = &series->course.levels.at[i];

		buf_printf(to, "%s[%zu,%zu", i > 0 ? "," : "", commits[level->start],
			   commits[level->end - 1]);
		add_value(to, level->value);
		buf_add_char(to, ']');
	}
	buf_add_str(to, "],[");
	for (size_t i = 0; i < series->failures.len; i++)
		buf_printf(to, "%s%zu", i > 0 ? "," : "", series->failures.at[i]);
	buf_add_str(to, "]]");
}

static void add_row(struct trends *trends)
{
	const struct series *series = &trends->series;
	struct entry entry = { .row = trends->entries.len };
	double pct = judge_series(trends, &entry);
	struct buf *to = &trends->markup;

	buf_printf(to, "<tr class=\"%s\">", tone_class(entry.tone));
	add_name(trends);
	listing_start_number(to, "change", pct);
	add_readable_change(to, number_of_real(pct), UNIT_PCT);
	buf_printf(
		to,
		"</td><td class=\"outcome\" data-value=\"%zu\"><span class=\"pill\">%s</span></td>"
		"<td class=\"remark\">",
		entry.section, sections[entry.section].one);
	for (size_t i = series->course.changes.len; i > 0; i--)
		add_change(trends, &series->course.changes.at[i - 1]);
	page_add_text(to, "span", buf_view(&series->doubt));
	page_add_text(to, "span", buf_view(&series->note));
	buf_add_str(to, "</td>");
	if (series->points.len > 0) {
		buf_printf(to,
			   "<td class=\"trend\"><figure tabindex=\"0\" aria-label=\"Trend\" "
			   "data-unit=\"%s\" data-course=\"",
			   unit_name(series->metric.unit));
		add_course(to, series);
		buf_add_str(to, "\"></figure></td>");
	}
	buf_add_str(to, "</tr>\n");
	ARRAY_PUSH(trends->starts, to->len);
	ARRAY_PUSH(trends->entries, entry);
}

static void add_verdict(struct buf *to, const struct trends *trends, struct tally *tally)
{
	struct report summary = { .kind = REPORT_COMPARISON, .sections = sections, .tally = tally };

	tally->comparisons = true;
	for (size_t i = 0; i < trends->entries.len; i++) {
		size_t news = trends->entries.at[i].section;

		summary.count[news]++;
		tally->count[news == NEWS_WORSE ? STATUS_FAIL : STATUS_PASS]++;
	}
	page_add_verdict(to, &summary);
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
	buf_printf(to,
		   "<script id=\"history\" "
		   "type=\"application/json\">{\"firstRecent\":%zu,\"commits\":[",
		   history->first_recent);
	for (size_t commit = 0; commit < history->commit_count; commit++) {
		buf_add_str(to, commit > 0 ? "," : "");
		markup_add_json_text(to, history_commit(history, commit), MAX_NAME_BYTES);
	}
	buf_add_str(to, "]}</script>\n");
}

void trends_add(struct buf *to, const struct history *history, size_t shown, struct tally *tally)
{
	struct trends trends = { .history = history };

	ARRAY_PUSH(trends.starts, 0);
	while (history_next(history, &trends.series))
		add_row(&trends);
	if (trends.entries.len > 0)
		qsort(trends.entries.at, trends.entries.len, sizeof(struct entry), entry_compare);
	add_verdict(to, &trends, tally);
	add_table(to, &trends, shown);
	add_commits(to, history);
	page_finish(to, script);
	series_free(&trends.series);
}
