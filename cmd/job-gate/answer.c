#include "cmd/job-gate/answer.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>

#include "cmd/job-gate/metrics.h"
#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/proc/process.h"

/* Columns are places in the answer's header, or NOT_FOUND. */
struct answer {
	struct results *results;
	struct batch batch;
	struct input *input;
	struct tsv_reader *in;
	column_list identity, labels;
	column_list marks; /* all that can tell one job's rows apart */
	size_t status, iteration, traits;
	struct work_columns shows;
	struct intern asked, seen; /* the jobs, and the marks of the rows */
	struct buf *causes;        /* for each job asked, the message of its first bad row */
	bool all_passed;
	struct buf scratch;
	char output[48]; /* in place of one that was discarded */
};

/* By the traits of the current row, which is the first. */
static void find_columns(struct answer *answer)
{
	struct results *results = answer->results;
	const struct plan *plan = results->plan;
	const struct header *header = &answer->in->header;

	answer->shows = work_find(header);
	answer->traits = schema_find_traits(header);
	for (size_t i = 0; i < plan->identity.len; i++)
		ARRAY_PUSH(answer->identity,
			   header_find(header, header_name(&plan->header, plan->identity.at[i])));
	for (size_t column = 0; column < header->width; column++) {
		struct view name = header_name(header, column);
		enum role role = schema_role(header, column, tsv_cell(answer->in, answer->traits),
					     (struct survey){ 0 });
		bool is_label = column < answer->status;

		if ((role != ROLE_OUTCOME && role != ROLE_TEXT && role != ROLE_METRIC) ||
		    view_is(name, "gc"))
			ARRAY_PUSH(answer->marks, column);
		if (is_label && role == ROLE_KEY &&
		    header_find(&plan->header, name) >= plan->labels &&
		    header_find(&results->labels, name) == NOT_FOUND)
			header_add(&results->labels, name);
	}
	for (size_t i = 0; i < results->labels.width; i++)
		ARRAY_PUSH(answer->labels, header_find(header, header_name(&results->labels, i)));
}

/* So that tsv-diff tells the cases apart as we do, whatever SCRIPT takes these labels for. */
static void end_kept_row(struct results *results, struct view traits)
{
	const struct plan *plan = results->plan;
	struct buf cell = { 0 };

	buf_add(&cell, traits);
	for (size_t i = 0; i < plan->keys.len; i++) {
		struct view name = header_name(&plan->header, plan->keys.at[i]);

		if (view_is_one_of(name, "file seed sample"))
			schema_state_traits(&cell, name, (struct traits){ .role = ROLE_KEY });
	}
	if (cell.len > 0)
		row_table_put(&results->samples, VIEW(TRAITS_COLUMN), false, buf_view(&cell));
	row_table_end_row(&results->samples);
	buf_free(&cell);
}

/* Adds a bad row of our own, so that the samples tell of it too. */
static void add_fault(struct answer *answer, const struct job *job, struct benchmark *benchmark,
		      struct view why)
{
	struct results *results = answer->results;
	const struct plan *plan = results->plan;
	char digits[NUMBER_ROOM];
	struct view round = view_between(digits, format_uint(digits, answer->batch.round));
	enum status status = answer->input ? STATUS_ERROR : STATUS_TIMEOUT;

	for (size_t i = 0; i < plan->labels; i++)
		row_table_put(&results->samples, header_name(&plan->header, i), true,
			      i == plan->iteration ? round : job->cells[i]);
	for (size_t i = 0; i < benchmark->label_count; i++)
		row_table_put(&results->samples, header_name(&results->labels, i), true,
			      benchmark->labels[i]);
	row_table_put(&results->samples, VIEW("status"), false, view_of(status_name(status)));
	row_table_put(&results->samples, VIEW("message"), false, why);
	end_kept_row(results, VIEW(""));
	results->cases[job->case_number].bad_rows++;
	sample_add_row(&benchmark->sides[job->side].sample, status, why, VIEW(""));
}

/* Dies if the current row is for no job of the batch, as SCRIPT then cannot be trusted. */
static size_t job_of_row(struct answer *answer)
{
	const struct plan *plan = answer->results->plan;
	const struct tsv_reader *in = answer->in;
	struct buf *text = &answer->scratch;
	uint64_t round;

	text->len = 0;
	key_add(text, in->cells, &answer->identity);

	size_t job = intern_find(&plan->identities, buf_view(text));

	if (job != NOT_FOUND && tsv_uint(in, answer->iteration, &round) &&
	    round == answer->batch.round && intern_find(&answer->asked, KEY_OF(job)) != NOT_FOUND)
		return job;
	text->len = 0;
	for (size_t i = 0; i < answer->status; i++)
		if (in->cells[i].len > 0)
			buf_printf(text, " %s=%s", header_name(&in->header, i).at,
				   quoted(in->cells[i]));
	if (in->cells[answer->status + 1].len > 0)
		buf_printf(text, " (%s)", quoted(in->cells[answer->status + 1]));
	die_at_line(in->input, "an extra row, whose labels are no job's:%s", buf_str(text));
}

static struct benchmark *benchmark_of_row(struct answer *answer, const struct job *job)
{
	struct view *labels = allocate(answer->labels.len, sizeof *labels);

	for (size_t i = 0; i < answer->labels.len; i++)
		labels[i] = tsv_cell(answer->in, answer->labels.at[i]);

	struct benchmark *benchmark = results_benchmark(answer->results, job->case_number, labels);

	free(labels);
	return benchmark;
}

/* Without --samples, only the names of its columns are needed. */
static void keep_row(struct answer *answer)
{
	const struct tsv_reader *in = answer->in;
	struct results *results = answer->results;

	for (size_t i = 0; i < in->header.width; i++)
		row_table_put(&results->samples, header_name(&in->header, i), i < answer->status,
			      results->samples_file ? in->cells[i] : VIEW(""));
	if (results->samples_file)
		end_kept_row(results, tsv_cell(in, answer->traits));
}

/* Takes the values of a row that passed, and leaves in `scratch` what is wrong with it. */
static void take_values(struct answer *answer, const struct benchmark *benchmark, struct side *side)
{
	const struct tsv_reader *in = answer->in;
	const struct paired_case *paired = paired_of(answer->results, benchmark, 1);
	struct buf *problem = &answer->scratch;
	size_t known = answer->seen.count;

	problem->len = 0;
	key_add(problem, in->cells, &answer->marks);

	bool is_repeated = intern_add(&answer->seen, buf_view(problem)) < known;

	problem->len = 0;
	if (is_repeated)
		buf_add_str(problem, "SCRIPT repeated its row; if a job has several, tell them "
				     "apart with a label such as sample");
	else if (!side->is_owed)
		buf_add_str(problem, "SCRIPT wrote an extra row, which the first round lacks");
	if (!benchmark->is_left_out)
		metrics_add(answer->results, benchmark, in);
	for (size_t i = 0; i < paired->metrics.len && problem->len == 0; i++) {
		const char *name = paired->metrics.at[i].metric.name.at;
		struct view cell = tsv_cell(in, tsv_find(in, name));
		struct number value;

		if (parse_number(cell, &value) && fabs(value.real) <= LARGEST_SAMPLE)
			numbers_add(sample_values(&side->sample, i), value);
		else if (view_trim(cell).len > 0)
			buf_printf(problem, "%s: %s is not a usable number", name, quoted(cell));
	}

	size_t work = schema_find_work(&in->header, tsv_cell(in, answer->traits));

	side->sample.idle |= view_is(tsv_cell(in, work), "0");
	side->sample.work = work_of_row(&answer->shows, in->cells);
	if (side->sample.traits.len == 0)
		buf_add(&side->sample.traits, tsv_cell(in, answer->traits));
}

static double real_of(const struct tsv_reader *in, const char *name)
{
	double value;

	return parse_real(tsv_cell(in, tsv_find(in, name)), &value) ? value : NAN;
}

/* Notes what bears on how the case is run, and mends the cells that this spoils. */
static void note_row(struct answer *answer, const struct benchmark *benchmark, struct side *side,
		     enum status status)
{
	const struct tsv_reader *in = answer->in;
	struct case_results *one = &answer->results->cases[benchmark->case_number];
	size_t output = answer->shows.output;

	side->timing = (struct timing){ real_of(in, "wall_s"), real_of(in, "cpu_s"),
					real_of(in, "thread_s"), real_of(in, "queue_s"),
					answer->results->samples.rows.len };
	one->bad_rows += status_is_bad(status);
	one->crashes +=
		status_is_bad(status) && (benchmark->has_labels || real_of(in, "exit_code") != 0);
	one->has_figures |= tsv_cell(in, tsv_find(in, MAIN_METRICS_COLUMN)).len > 0;
	one->is_wordy |= answer->batch.round == 1 && tsv_cell(in, output).len > EXCERPT_SIZE;
	for (size_t i = answer->status; answer->batch.has_our_folder && i < in->header.width; i++)
		if (view_is_one_of(header_name(&in->header, i), "dir trace_file"))
			in->cells[i] = VIEW("");
	if (!answer->batch.discards_output) {
		side->first_work = work_of_row(&answer->shows, in->cells);
	} else if (side->first_work > WORK_SHOWN && output != NOT_FOUND) {
		snprintf(answer->output, sizeof answer->output,
			 "[discarded; its digest was %" PRIu32 "]", side->first_work);
		in->cells[output] = view_of(answer->output);
	}
}

static void take_row(struct answer *answer)
{
	const struct tsv_reader *in = answer->in;
	enum status status = result_require_status(in, answer->status);
	size_t number = job_of_row(answer);
	const struct job *job = &answer->results->plan->jobs.at[number];
	struct benchmark *benchmark = benchmark_of_row(answer, job);
	struct side *side = &benchmark->sides[job->side];
	struct buf *cause = &answer->causes[intern_find(&answer->asked, KEY_OF(number))];
	struct buf *text = &answer->scratch;

	/* A filter may let through more than was asked for. */
	if (answer->batch.is_filtered && !status_is_bad(status) && benchmark->has_labels &&
	    (benchmark->is_resting || !side->is_owed)) {
		benchmark->is_left_out |= paired_of(answer->results, benchmark, 1)->seen == 0;
		return;
	}
	note_row(answer, benchmark, side, status);
	side->is_owed |= answer->batch.round == 1;
	answer->all_passed &= status == STATUS_PASS;
	text->len = 0;
	if (status == STATUS_PASS)
		take_values(answer, benchmark, side);
	if (status == STATUS_PASS && text->len > 0) {
		add_fault(answer, job, benchmark, buf_view(text));
		return;
	}

	struct view errors = describe_outcome(text, &in->header, in->cells, status);

	sample_add_row(&side->sample, status, buf_view(text), errors);
	if (status_is_bad(status) && cause->len == 0)
		buf_add(cause, buf_view(text));
	if (!answer->batch.is_warmup || status != STATUS_PASS)
		keep_row(answer);
}

static void read_rows(void *context)
{
	struct answer *answer = context;

	answer->in = tsv_open_input(answer->input);
	answer->status = result_require(answer->in);
	answer->iteration = tsv_require(answer->in, "iteration");
	while (tsv_next(answer->in)) {
		if (answer->identity.len == 0)
			find_columns(answer);
		take_row(answer);
	}
}

/* Gives a job a fault for each row that it lacks, or for all if there is `trouble`. */
static void check_job(struct answer *answer, const struct job *job, struct view cause,
		      struct view trouble)
{
	const struct case_results *one = &answer->results->cases[job->case_number];
	struct view why = trouble.len > 0 ? trouble : cause;
	bool is_known = false;

	if (why.len == 0)
		why = VIEW("its row is missing from SCRIPT's answer");
	for (size_t i = 0; i < one->benchmarks.len; i++) {
		const struct side *side = &one->benchmarks.at[i]->sides[job->side];

		is_known |= side->is_owed;
		if (side->is_owed && (trouble.len > 0 || side->sample.rows == 0) &&
		    !one->benchmarks.at[i]->is_resting)
			add_fault(answer, job, one->benchmarks.at[i], why);
	}
	if (!is_known)
		add_fault(answer, job, results_benchmark(answer->results, job->case_number, NULL),
			  why);
}

/* As for any program that makes result rows, status 1 is fine if they explain it. */
static struct buf describe_trouble(const struct answer *answer, const char *problem, int status)
{
	bool is_explained =
		WIFEXITED(status) && WEXITSTATUS(status) == EXIT_BAD_RESULT && !answer->all_passed;
	struct buf trouble = { 0 };

	if (status != 0 && !is_explained) {
		buf_add_str(&trouble, "SCRIPT ");
		process_describe(&trouble, status);
	}
	if (problem)
		buf_add_str(buf_separate(&trouble, ": "), problem);
	return trouble;
}

void answer_take(struct results *results, struct batch batch, struct input *input, int wait_status)
{
	const struct plan *plan = results->plan;
	struct answer answer = {
		.results = results,
		.batch = batch,
		.input = input,
		.causes = allocate(batch.count, sizeof *answer.causes),
		.all_passed = true,
	};

	for (size_t i = 0; i < batch.count; i++)
		intern_add(&answer.asked, KEY_OF(batch.jobs[i]));

	const char *problem = attempt(read_rows, &answer);
	struct buf trouble = describe_trouble(&answer, problem, wait_status);

	for (size_t i = 0; i < batch.count; i++) {
		check_job(&answer, &plan->jobs.at[batch.jobs[i]], buf_view(&answer.causes[i]),
			  buf_view(&trouble));
		buf_free(&answer.causes[i]);
	}

	tsv_close(answer.in);
	input_close(input);
	free(answer.identity.at);
	free(answer.labels.at);
	free(answer.marks.at);
	free(answer.causes);
	intern_free(&answer.asked);
	intern_free(&answer.seen);
	buf_free(&answer.scratch);
	buf_free(&trouble);
}

void answer_hang(struct results *results, struct batch batch, double seconds, double usual)
{
	struct answer answer = { .results = results, .batch = batch };
	char *why = text_printf("it had not ended after %.1f s, when --budget had run out; no run "
				"before took over %.2f s",
				seconds, usual);

	for (size_t i = 0; i < batch.count; i++)
		check_job(&answer, &results->plan->jobs.at[batch.jobs[i]], VIEW(""), view_of(why));
	free(why);
}
