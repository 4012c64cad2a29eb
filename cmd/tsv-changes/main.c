/* tsv-changes: find the commits at which stored results moved to a new level. */
#include "common/compare/comparison.h"
#include "common/history/history.h"

#define OWN_COLUMNS "status message verdict before after pct last_before first_after note traits"

enum { LEVEL_DIGITS = 10 };

static struct history_options history_options;
static struct cli_words fail_on;
static struct tally tally = { .comparisons = true };

static const struct cli_option options[] = {
	HISTORY_OPTIONS(history_options),
	FAIL_ON_OPTION(fail_on),
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-changes",
	.summary = "find the commits at which stored results moved to a new level",
	.operands = "--along COLUMN [FILE...]",
	.max_operands = CLI_ANY,
	.example = "tsv-changes --along commit --metrics wall_s history/*.tsv.zst | tsv-table",
	.options = options,
};

struct report {
	struct history history;
	struct series series;
	struct failing failing;
	struct tsv_writer out;
	struct remarks remarks; /* of the next row */
	struct buf traits;
};

static struct tsv_writer start_rows(const struct columns *columns)
{
	struct header header = { 0 };

	for (size_t i = 0; i < columns->keys.len; i++)
		comparison_add_key(&header, &columns->header, columns->keys.at[i], OWN_COLUMNS);
	header_add(&header, VIEW("metric"));
	comparison_add_key(&header, &columns->header, columns->by, OWN_COLUMNS);
	header_add_words(&header, OWN_COLUMNS);

	struct tsv_writer out = tsv_stdout(&header);

	header_free(&header);
	return out;
}

static void add_note(struct report *report, struct view note)
{
	if (note.len > 0)
		buf_separate(&report->remarks.note, "; ");
	buf_add(&report->remarks.note, note);
}

static void put_commit(struct report *report, size_t point)
{
	tsv_put(&report->out, history_commit(&report->history, report->series.commits.at[point]));
}

static void put_figure(struct tsv_writer *out, double value)
{
	char text[NUMBER_ROOM];

	tsv_put(out, view_between(text, format_real(text, value, LEVEL_DIGITS)));
}

/* `change` is NULL for a row about the whole series. */
static void write_row(struct report *report, const struct change *change,
		      const struct judgement *judgement, enum status status)
{
	const struct metric *metric = &report->series.metric;
	struct remarks *remarks = &report->remarks;
	struct tsv_writer *out = &report->out;

	if (remarks->note.len > 0)
		buf_separate(&remarks->summary, "; ");
	buf_add(&remarks->summary, buf_view(&remarks->note));
	schema_state_traits(&report->traits, metric->name,
			    (struct traits){ .unit = metric->unit,
					     .higher_is_better = metric->terms.higher_is_better });

	key_put(out, report->series.key, report->history.columns.keys.len);
	tsv_put(out, metric->name);
	if (change)
		put_commit(report, change->at);
	else
		tsv_put_empty(out, 1);
	result_put(out, &tally, status, buf_view(&remarks->summary));
	tsv_put_str(out, verdict_name(judgement->verdict));
	put_figure(out, judgement->base.real);
	put_figure(out, judgement->cand.real);
	put_figure(out, judgement->pct);
	if (change) {
		put_commit(report, change->last_before);
		put_commit(report, change->first_after);
	} else {
		tsv_put_empty(out, 2);
	}
	tsv_put(out, buf_view(&remarks->note));
	tsv_put(out, buf_view(&report->traits));
	tsv_end_row(out);
	remarks->summary.len = remarks->note.len = report->traits.len = 0;
}

static void write_change(struct report *report, const struct change *change, bool is_last_row)
{
	const struct series *series = &report->series;
	struct judgement judgement = change_judge(series, change);
	bool is_current = change_is_current(&report->history, series, change);
	enum status status = judgement.vanished && is_current ? STATUS_SKIP : STATUS_PASS;

	if (is_current && report->failing.verdict[judgement.verdict])
		status = STATUS_FAIL;
	describe_change(&report->remarks, &judgement, &series->metric);
	if (change->is_drift)
		add_note(report, VIEW("a drift, not a step"));
	if (change->is_undone)
		add_note(report, VIEW("since undone"));
	else if (!is_current && report->failing.verdict[judgement.verdict])
		add_note(report, VIEW("not recent"));
	if (is_last_row)
		add_note(report, buf_view(&series->note));
	write_row(report, change, &judgement, status);
}

static void write_same(struct report *report)
{
	const struct series *series = &report->series;
	const struct course *course = &series->course;
	struct change whole = { .before = course->levels.at[0].value,
				.after = course->levels.at[course->levels.len - 1].value };
	struct judgement judgement = change_judge(series, &whole);

	judgement.verdict = VERDICT_SAME;
	judgement.vanished = false;
	describe_change(&report->remarks, &judgement, &series->metric);
	if (course->blind_pct > 2 * MAX(series->metric.terms.threshold_pct, 1)) {
		buf_add_str(&report->remarks.note, "the noise could hide a step of ");
		add_readable(&report->remarks.note, number_of_real(course->blind_pct), UNIT_PCT);
	}
	add_note(report, buf_view(&series->note));
	write_row(report, NULL, &judgement,
		  report->failing.verdict[VERDICT_SAME] ? STATUS_FAIL : STATUS_PASS);
}

static void write_unchecked(struct report *report)
{
	struct judgement judgement = judgement_without_samples(VERDICT_UNCHECKED);

	add_note(report, buf_view(&report->series.doubt));
	add_note(report, buf_view(&report->series.note));
	write_row(report, NULL, &judgement,
		  report->failing.verdict[VERDICT_UNCHECKED] ? STATUS_FAIL : STATUS_SKIP);
}

static void write_series(struct report *report)
{
	const struct course *course = &report->series.course;
	bool is_doubted = report->series.doubt.len > 0;

	for (size_t i = 0; i < course->changes.len; i++)
		write_change(report, &course->changes.at[i],
			     !is_doubted && i + 1 == course->changes.len);
	if (is_doubted)
		write_unchecked(report);
	else if (course->changes.len == 0 && course->levels.len > 0)
		write_same(report);
}

int main(int argc, char **argv)
{
	struct cli_words files = cli_files(cli_parse(&program, argc, argv), 0);
	struct report report = { .failing = verdicts_that_fail(fail_on) };

	if (!history_options.columns.by)
		cli_usage_error("give --along COLUMN, which names the commit or date of each row");
	report.history = history_read(tsv_open(files), &history_options);
	report.out = start_rows(&report.history.columns);
	while (history_next(&report.history, &report.series))
		write_series(&report);
	return tally_finish(&tally);
}
