#include "common/history/history.h"

#define OWN_COLUMNS                                                                              \
	"status message verdict before after pct last_before first_after note traits confirmed " \
	"past"

enum { LEVEL_DIGITS = 10 };

static struct tsv_writer start_rows(struct output *to, const struct columns *columns)
{
	struct header header = { 0 };

	for (size_t i = 0; i < columns->keys.len; i++)
		comparison_add_key(&header, &columns->header, columns->keys.at[i], OWN_COLUMNS);
	header_add(&header, VIEW("metric"));
	comparison_add_key(&header, &columns->header, columns->by, OWN_COLUMNS);
	header_add_words(&header, OWN_COLUMNS);

	return tsv_start(to, &header);
}

static void put_commit(struct tsv_writer *out, const struct history *history,
		       const struct finding *finding, size_t commit)
{
	tsv_put(out, finding->is_change ? history_commit(history, commit) : VIEW(""));
}

static void put_figure(struct tsv_writer *out, double value)
{
	char text[NUMBER_ROOM];

	tsv_put(out, view_between(text, format_real(text, value, LEVEL_DIGITS)));
}

static void write_row(struct tsv_writer *out, struct tally *tally, const struct history *history,
		      const struct series *series, const struct finding *finding)
{
	static const char *const confirmations[] = {
		[CANNOT_CONFIRM] = "", [NOT_CONFIRMED] = "no", [CONFIRMED] = "yes"
	};
	const struct judgement *judgement = &finding->judgement;
	struct buf message = { 0 }, traits = { 0 };

	buf_add(&message, buf_view(&finding->remarks.summary));
	buf_add_part(&message, "; ", buf_view(&finding->remarks.note));
	metric_state_traits(&traits, &series->metric);

	key_put(out, series->key, history->columns.keys.len);
	tsv_put(out, series->metric.name);
	put_commit(out, history, finding, finding->change.at);
	result_put(out, tally, finding->status, buf_view(&message));
	tsv_put_str(out, verdict_name(judgement->verdict));
	put_figure(out, judgement->base.real);
	put_figure(out, judgement->cand.real);
	put_figure(out, judgement->pct);
	put_commit(out, history, finding, finding->change.last_before);
	put_commit(out, history, finding, finding->change.first_after);
	tsv_put(out, buf_view(&finding->remarks.note));
	tsv_put(out, buf_view(&traits));
	tsv_put_str(out, confirmations[finding->confirmation]);
	tsv_put_str(out, judgement->is_past ? "yes" : "");
	tsv_end_row(out);
	buf_free(&message);
	buf_free(&traits);
}

void history_write(const struct history *history, struct output *to, struct tally *tally)
{
	struct tsv_writer out = start_rows(to, &history->columns);

	tally->comparisons = true;
	FOR_EACH (series, history->series)
		FOR_EACH (finding, series->findings)
			write_row(&out, tally, history, series, finding);
}
