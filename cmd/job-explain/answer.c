#include "cmd/job-explain/answer.h"

#include <unistd.h>

#include "cmd/job-explain/source.h"

#define COLUMNS                                                                              \
	"function metric status message verdict n_base n_cand base cand delta pct zero "     \
	"ci_lo_pct ci_hi_pct p margin_pct note traits rank caller whole_pct beneath source " \
	"changed flame_file"

/* The samples that may show each subject. Waits come as events of several kinds, or as samples. */
static const char *const selections[][5][2] = {
	[OF_TIME] = { { "--state", "running" } },
	[OF_ALLOCATIONS] = { { "--event", "Allocation|alloc_space|page-faults" } },
	[OF_WAITS] = { { "--event", "^(LockWait|delay)$" },
		       { "--event", "^BlockingWait$" },
		       { "--event", "^AwaitWait$" },
		       { "--state", "any" } },
};

struct look {
	struct answer answer;
	struct question *question;
};

static void add_choice_of_samples(struct pipeline *pipeline, const struct answer *answer,
				  struct question *question)
{
	ARGUMENTS(pipeline, answer->selection[0], answer->selection[1]);
	if (question->focus.len > 0)
		ARGUMENTS(pipeline, "--focus", buf_str(&question->focus));
}

/* A slowdown may be spread, and a sampler may charge a loop's time to the call that follows it. */
static void note_second_cause(struct answer *answer, const struct tsv_reader *in,
			      const struct comparison_columns *at)
{
	struct judgement figures = comparison_read(in, at).figures;
	struct view function = tsv_cell_named(in, "function");

	if (figures.verdict == VERDICT_REGRESSION && !view_is(function, "[the rest]") &&
	    figures.delta.real >= answer->size / 2)
		buf_printf(&answer->second_cause, "; %.*s grew too, by %.0f%% as much",
			   VIEW_ARGS(function), 100 * figures.delta.real / answer->size);
}

static void compare_profiles(void *context)
{
	struct answer *answer = &((struct look *)context)->answer;
	struct question *question = ((struct look *)context)->question;
	const struct study *study = answer->study;
	struct pipeline pipeline = { 0 };
	char looks[NUMBER_ROOM];
	struct tsv_reader *in;

	*format_uint(looks, question->looks) = '\0';
	STAGE(&pipeline, "stack-diff", "--looks", looks, "--checkout", study->checkouts[BASE],
	      "--checkout", study->checkouts[CAND]);
	add_choice_of_samples(&pipeline, answer, question);
	if (question->totals.len > 0)
		ARGUMENTS(&pipeline, "--totals", buf_str(&question->totals));
	ARGUMENTS(&pipeline, "--", study->runs[BASE], study->runs[CAND]);
	in = table_from(&pipeline, buf_str(&answer->path));
	if (!tsv_next(in))
		die("the profiles hold no samples");

	struct comparison_columns at = comparison_find(&in->header);
	struct comparison row = comparison_read(in, &at);

	answer->is_proven = row.figures.verdict == VERDICT_REGRESSION;
	answer->is_same = row.figures.verdict == VERDICT_SAME;
	answer->size = row.figures.delta.real;
	answer->is_in_ns = row.traits.unit == UNIT_NS;
	if (answer->is_proven && tsv_next(in))
		note_second_cause(answer, in, &at);
	tsv_close(in);
}

static bool is_better(const struct answer *a, const struct answer *b)
{
	if ((a->trouble.len == 0) != (b->trouble.len == 0))
		return a->trouble.len == 0;
	return a->is_proven != b->is_proven ? a->is_proven : a->size >= b->size;
}

void answer_seek(struct answer *answer, struct study *study, struct question *question)
{
	static struct look look;

	answer->study = study;
	answer->is_proven = false;
	answer->size = -INFINITY;
	answer->trouble.len = 0;
	buf_add_str(&answer->trouble,
		    study->trouble.len ? buf_str(&study->trouble) : "--budget ran out");
	for (size_t i = 0; study->rounds > 1 && selections[study->subject][i][0]; i++) {
		struct answer other = look.answer;

		other.path.len = other.trouble.len = other.second_cause.len = 0;
		buf_printf(&other.path, "%s/causes-%zu.tsv", study->folder, i + 1);
		look = (struct look){ { study, selections[study->subject][i], other.path,
					other.trouble, other.second_cause, .size = -INFINITY },
				      question };
		buf_add_str(&look.answer.trouble, attempt(compare_profiles, &look));
		if (is_better(&look.answer, answer)) {
			other = *answer;
			*answer = look.answer;
			look.answer = other;
		}
	}
}

struct tsv_writer answer_start(const struct regressions *regressions)
{
	struct header header = { 0 };

	for (size_t label = 0; label < header_find_status(&regressions->header); label++)
		if (label == regressions->keys)
			header_add(&header, VIEW("explains"));
		else
			comparison_add_key(&header, &regressions->header, label,
					   "explains " COLUMNS);
	header_add_words(&header, COLUMNS);

	struct tsv_writer out = tsv_stdout(&header);

	header_free(&header);
	return out;
}

/* The cells that are not stack-diff's. */
struct own_cells {
	enum status status;
	struct buf message, source;
	enum change change;
	const char *flame_file;
};

/* A function that did not change is often called more, or with more, by one that did. */
static void describe_change_of(struct buf *to, const struct tsv_reader *in,
			       const struct study *study, enum change change)
{
	struct view caller = tsv_cell_named(in, "caller");
	struct buf source = { 0 };

	if (change == CHANGE_UNKNOWN)
		return;
	buf_add_str(to,
		    change == CHANGED ? "; changed on this branch" : "; its source did not change");
	if (change == UNCHANGED &&
	    source_find(&source, study->checkouts, caller, VIEW("")) == CHANGED)
		buf_printf(to, ", but that of its caller %.*s did, at %s", VIEW_ARGS(caller),
			   buf_str(&source));
	else if (change == UNCHANGED && caller.len > 0)
		buf_printf(to, "; called from %.*s", VIEW_ARGS(caller));
	buf_free(&source);
}

static void describe_cause(struct own_cells *own, const struct tsv_reader *in,
			   const struct answer *answer, const struct question *question)
{
	static const char *const subjects[] = { "", " allocated", " waiting" };
	struct comparison_columns at = comparison_find(&in->header);
	struct comparison row = comparison_read(in, &at);
	struct view function = tsv_cell_named(in, "function"),
		    beneath = tsv_cell_named(in, "beneath");
	struct study *study = answer->study;
	struct buf *to = &own->message;
	const char *doubt = view_find(row.note, "not proven"); /* and what would settle it */

	to->len = 0;
	if (view_is(function, "[all]") || view_is(function, "[the rest]") || answer->size <= 0 ||
	    answer->is_same) {
		buf_printf(to, "no function stands out after %zu rounds", study->rounds);
		buf_printf(to, "%s%.*s", row.note.len ? "; " : "", VIEW_ARGS(row.note));
		return;
	}
	buf_printf(to, "%s%.*s%s%s   ", answer->is_proven ? "" : "most likely ",
		   VIEW_ARGS(function), own->source.len ? ", " : "", buf_str(&own->source));
	if (row.traits.unit == UNIT_NONE || row.traits.unit == UNIT_SAMPLES) {
		buf_add_char(to, '+');
		add_readable_cell(to, tsv_cell_named(in, "whole_pct"), UNIT_PCT);
		buf_add_str(to, study->subject == OF_ALLOCATIONS ? " of the memory touched"
								 : " of the whole");
	} else {
		add_readable_change(to, row.figures.delta, row.traits.unit);
		buf_add_str(to, subjects[study->subject]);
	}
	if (question->totals.len > 0)
		buf_add_str(to, " per operation");
	if (beneath.len > 0)
		buf_printf(to, ", mostly in %.*s", VIEW_ARGS(beneath));
	describe_change_of(to, in, study, own->change);
	if (doubt)
		buf_printf(to, "; %.*s",
			   VIEW_ARGS(view_between(doubt, row.note.at + row.note.len)));
}

/* `in` is NULL for the row that says why there is no profile. */
static void write_row(struct tsv_writer *out, struct tally *tally, const struct question *question,
		      const struct tsv_reader *in, struct own_cells *own)
{
	static const char *const changes[] = { "", "no", "yes" };
	struct view names = VIEW(COLUMNS);

	tsv_put_all(out, question->regression->cells,
		    header_find_status(&question->regressions->header));
	for (struct view name; view_split(&names, ' ', &name);) {
		if (view_is(name, "status"))
			result_put(out, tally, own->status, buf_view(&own->message));
		else if (view_is(name, "source"))
			tsv_put(out, buf_view(&own->source));
		else if (view_is(name, "changed"))
			tsv_put_str(out, changes[own->change]);
		else if (view_is(name, "flame_file"))
			tsv_put_str(out, own->flame_file);
		else if (view_is(name, "message"))
			continue;
		else if (in)
			tsv_put(out, tsv_cell(in, header_find(&in->header, name)));
		else if (view_is(name, "verdict"))
			tsv_put_str(out, verdict_name(VERDICT_INCONCLUSIVE));
		else
			tsv_put_str(out, view_is(name, "rank") ? "1" : "");
	}
	tsv_end_row(out);
}

static bool draw(const struct answer *answer, struct question *question, struct view function,
		 const char *path)
{
	struct pipeline pipeline = { .to = path, .is_quiet = true };
	char *name = view_dup(function);
	bool is_drawn;

	STAGE(&pipeline, "flame-emit", "--zoom", name, "--base", answer->study->runs[BASE]);
	add_choice_of_samples(&pipeline, answer, question);
	ARGUMENTS(&pipeline, "--", answer->study->runs[CAND]);
	is_drawn = pipeline_run(&pipeline) == EXIT_FINE;
	if (!is_drawn)
		unlink(path);
	free(name);
	return is_drawn;
}

void answer_write(struct answer *answer, struct question *question, const char *remark,
		  const char *flame_path, struct tsv_writer *out, struct tally *tally)
{
	struct tsv_reader *in = answer->trouble.len ? NULL : tsv_open_path(buf_str(&answer->path));
	struct own_cells own = { .status = STATUS_SKIP };

	if (!in) {
		buf_printf(&own.message, "no cause could be sought: %s%s",
			   buf_str(&answer->trouble), remark);
		write_row(out, tally, question, NULL, &own);
	}
	for (bool is_first = true; in && tsv_next(in); is_first = false) {
		struct view function = tsv_cell_named(in, "function"),
			    hint = tsv_cell_named(in, "source");

		own.message.len = own.source.len = 0;
		own.change = CHANGE_UNKNOWN;
		own.flame_file = NULL;
		own.status = is_first && !answer->is_proven ? STATUS_SKIP
							    : result_status(in, result_require(in));
		buf_add(&own.message, tsv_cell_named(in, "message"));
		if (is_first ||
		    view_is(tsv_cell_named(in, "verdict"), verdict_name(VERDICT_REGRESSION)))
			own.change =
				source_find(&own.source, answer->study->checkouts, function, hint);
		else
			buf_add(&own.source, hint);
		if (is_first) {
			describe_cause(&own, in, answer, question);
			buf_add(&own.message, buf_view(&answer->second_cause));
			buf_add_str(&own.message, remark);
			if (flame_path && draw(answer, question, function, flame_path))
				own.flame_file = flame_path;
		}
		write_row(out, tally, question, in, &own);
	}
	tsv_close(in);
	buf_free(&own.message);
	buf_free(&own.source);
}
