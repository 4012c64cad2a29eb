#include "cmd/job-gate/answer.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/proc/process.h"

/* Columns are places in the answer's header, or NOT_FOUND. */
struct answer {
	struct results *results;
	struct batch batch;
	struct input *input;
	struct tsv_reader *in;
	column_list identity, labels, metrics;
	column_list marks; /* all that can tell one job's rows apart */
	size_t status, iteration, traits;
	struct intern asked, seen; /* the jobs, and the marks of the rows */
	struct buf *causes;        /* for each job asked, the message of its first bad row */
	bool all_passed;
	struct buf scratch;
};

static void find_columns(struct answer *answer)
{
	struct results *results = answer->results;
	const struct plan *plan = results->plan;
	const struct header *header = &answer->in->header;

	answer->status = result_require(answer->in);
	answer->iteration = tsv_require(answer->in, "iteration");
	answer->traits = schema_find_traits(header);
	for (size_t i = 0; i < plan->identity.len; i++)
		ARRAY_PUSH(answer->identity,
			   header_find(header, header_name(&plan->header, plan->identity.at[i])));
	for (size_t column = 0; column < header->width; column++) {
		struct view name = header_name(header, column);
		enum role role = schema_role(header, column, VIEW(""), (struct survey){ 0 });
		bool is_label = column < answer->status;

		if (role != ROLE_OUTCOME && role != ROLE_TEXT && role != ROLE_METRIC)
			ARRAY_PUSH(answer->marks, column);
		if (is_label && role == ROLE_KEY &&
		    header_find(&plan->header, name) >= plan->labels &&
		    header_find(&results->labels, name) == NOT_FOUND)
			header_add(&results->labels, name);
	}
	for (size_t i = 0; i < results->labels.width; i++)
		ARRAY_PUSH(answer->labels, header_find(header, header_name(&results->labels, i)));
	for (size_t i = 0; i < results->paired.metrics.len; i++)
		ARRAY_PUSH(answer->metrics,
			   header_find(header, results->paired.metrics.at[i].name));
}

/* Adds an `error` row of our own, so that the samples tell of it too. */
static void add_fault(struct answer *answer, const struct job *job, struct benchmark *benchmark,
		      struct view why)
{
	struct results *results = answer->results;
	const struct plan *plan = results->plan;
	char digits[NUMBER_ROOM];
	struct view round = view_between(digits, format_uint(digits, answer->batch.round));

	for (size_t i = 0; i < plan->labels; i++)
		samples_put(&results->samples, header_name(&plan->header, i), true,
			    i == plan->iteration ? round : job->cells[i]);
	for (size_t i = 0; i < benchmark->label_count; i++)
		samples_put(&results->samples, header_name(&results->labels, i), true,
			    benchmark->labels[i]);
	samples_put(&results->samples, VIEW("status"), false, view_of(status_name(STATUS_ERROR)));
	samples_put(&results->samples, VIEW("message"), false, why);
	samples_end_row(&results->samples);
	sample_add_row(&benchmark->sides[job->side].sample, STATUS_ERROR, why, VIEW(""));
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

static void keep_row(struct answer *answer)
{
	const struct tsv_reader *in = answer->in;

	for (size_t i = 0; i < in->header.width; i++)
		samples_put(&answer->results->samples, header_name(&in->header, i),
			    i < answer->status, in->cells[i]);
	samples_end_row(&answer->results->samples);
}

/* Takes the values of a row that passed, and leaves in `scratch` what is wrong with it. */
static void take_values(struct answer *answer, struct side *side)
{
	const struct tsv_reader *in = answer->in;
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
	for (size_t i = 0; i < answer->metrics.len && problem->len == 0; i++) {
		struct view cell = tsv_cell(in, answer->metrics.at[i]);
		struct number value;

		if (parse_number(cell, &value) && fabs(value.real) <= LARGEST_SAMPLE)
			numbers_add(&side->sample.values[i], value);
		else if (view_trim(cell).len > 0)
			buf_printf(problem, "%s: %s is not a usable number",
				   answer->results->paired.metrics.at[i].name.at, quoted(cell));
	}

	size_t work = schema_find_work(&in->header, tsv_cell(in, answer->traits));

	side->sample.idle |= view_is(tsv_cell(in, work), "0");
	if (side->sample.traits.len == 0)
		buf_add(&side->sample.traits, tsv_cell(in, answer->traits));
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

	side->is_owed |= answer->batch.round == 1;
	answer->all_passed &= status == STATUS_PASS;
	text->len = 0;
	if (status == STATUS_PASS)
		take_values(answer, side);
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
	find_columns(answer);
	while (tsv_next(answer->in))
		take_row(answer);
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
		if (side->is_owed && (trouble.len > 0 || side->sample.rows == 0))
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
	if (problem) {
		buf_separate(&trouble, ": ");
		buf_add_str(&trouble, problem);
	}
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
	samples_flush(&results->samples);

	tsv_close(answer.in);
	input_close(input);
	free(answer.identity.at);
	free(answer.labels.at);
	free(answer.metrics.at);
	free(answer.marks.at);
	free(answer.causes);
	intern_free(&answer.asked);
	intern_free(&answer.seen);
	buf_free(&answer.scratch);
	buf_free(&trouble);
}
