#include "common/gate/plan.h"

#include "common/base/text.h"
#include "common/compare/comparison.h"
#include "common/io/lines.h"

struct reading {
	struct tsv_reader *in;
	column_list places; /* of the plan's columns in the input */
	column_list labels;
	struct intern cases, rows; /* the second has all the labels of each */
	struct buf key;
};

static void choose_columns(struct plan *plan, struct reading *reading)
{
	const struct tsv_reader *in = reading->in;
	size_t labels = jobs_require(in);

	if (tsv_find(in, "variant") >= labels)
		die_at_line(in->input, "the jobs need a label variant, which names the sides");
	for (size_t column = 0; column < in->header.width; column++) {
		if (column == labels && tsv_find(in, "iteration") == NOT_FOUND) {
			header_add(&plan->header, VIEW("iteration"));
			ARRAY_PUSH(reading->places, NOT_FOUND);
		}
		header_add(&plan->header, header_name(&in->header, column));
		ARRAY_PUSH(reading->places, column);
	}
	plan->labels = header_find(&plan->header, VIEW("command"));
	plan->variant = header_find(&plan->header, VIEW("variant"));
	plan->iteration = header_find(&plan->header, VIEW("iteration"));
	for (size_t column = 0; column < labels; column++) {
		ARRAY_PUSH(reading->labels, column);
		if (column != plan->iteration)
			ARRAY_PUSH(plan->identity, column);
		if (column != plan->iteration && column != plan->variant)
			ARRAY_PUSH(plan->keys, column);
	}
}

static size_t number_of(struct reading *reading, struct intern *set, const column_list *columns)
{
	reading->key.len = 0;
	key_add(&reading->key, reading->in->cells, columns);
	return intern_add(set, buf_view(&reading->key));
}

static void add_job(struct plan *plan, struct reading *reading)
{
	const struct tsv_reader *in = reading->in;
	struct view *cells = arena_allocate(&plan->arena, (plan->header.width + JOB_COLUMN_COUNT) *
								  sizeof *cells);
	size_t case_number = number_of(reading, &reading->cases, &plan->keys);
	size_t number = number_of(reading, &plan->identities, &plan->identity);
	size_t known = reading->rows.count;

	for (size_t column = 0; column < plan->header.width; column++)
		cells[column] = arena_copy(&plan->arena, tsv_cell(in, reading->places.at[column]));
	if (cells[plan->variant].len == 0)
		die_at_line(in->input, "the job has no variant, so there is nothing to compare");
	if (number_of(reading, &reading->rows, &reading->labels) < known)
		die_at_line(in->input, "an earlier job has the same labels");
	if (case_number == plan->cases.len)
		ARRAY_PUSH(plan->cases, (struct plan_case){ 0 });

	struct plan_case *one = &plan->cases.at[case_number];

	if (number == plan->jobs.len) {
		ARRAY_PUSH(one->sides, number);
		ARRAY_PUSH(plan->jobs, (struct job){ .cells = cells, .case_number = case_number });
	}

	struct job *job = &plan->jobs.at[number];

	ARRAY_PUSH(job->iterations, cells);
	for (size_t column = plan->labels; column < plan->header.width; column++)
		if (!view_equal(cells[column], job->cells[column]))
			one->least_rounds = MAX(one->least_rounds, job->iterations.len);
}

static _Noreturn void refuse_case(const struct plan *plan, size_t number, const char *problem)
{
	struct buf name = { 0 }, variants = { 0 };

	for (size_t i = 0; i < plan->keys.len; i++) {
		struct view cell = plan_job(plan, number, 0)->cells[plan->keys.at[i]];

		if (cell.len > 0)
			buf_printf(&name, " %s", quoted(cell));
	}
	for (size_t side = 0; side < plan->cases.at[number].sides.len; side++)
		buf_add_str(buf_separate(&variants, ", "),
			    quoted(plan_job(plan, number, side)->cells[plan->variant]));
	die("the case%s %s; variant holds %s", buf_str(&name), problem, buf_str(&variants));
}

static void put_base_first(struct plan *plan, size_t number, const char *base)
{
	size_t *jobs = plan->cases.at[number].sides.at, count = plan->cases.at[number].sides.len;
	size_t found = 0;

	for (size_t i = 0; i < count; i++) {
		size_t job = jobs[i];
		struct view variant = plan->jobs.at[job].cells[plan->variant];

		if (base ? view_is(variant, base) : is_usual_base(variant)) {
			memmove(jobs + 1, jobs, i * sizeof *jobs);
			jobs[0] = job;
			found++;
		}
	}
	if (found != 1)
		refuse_case(plan, number,
			    found ? "has two bases (see --base)" : "has no base (see --base)");
	if (count == 1)
		refuse_case(plan, number, "has no candidate");
	for (size_t side = 0; side < count; side++)
		plan->jobs.at[jobs[side]].side = side;
}

struct plan plan_of_jobs(struct tsv_reader *in, const char *base)
{
	struct plan plan = { 0 };
	struct reading reading = { .in = in };

	choose_columns(&plan, &reading);
	while (tsv_next(in))
		add_job(&plan, &reading);
	if (plan.jobs.len == 0)
		die("nothing to compare: %s has no jobs", in->input->name);
	for (size_t number = 0; number < plan.cases.len; number++)
		put_base_first(&plan, number, base);
	tsv_close(in);
	return plan;
}

struct plan plan_of_commands(struct cli_words commands, bool are_names)
{
	struct buf text = { 0 }, name = { 0 };
	struct intern names = { 0 };

	buf_add_str(&text, "variant\tcommand\n");
	for (size_t i = 0; i < commands.len; i++) {
		name.len = 0;
		buf_add_str(&name, are_names && *commands.at[i] ? commands.at[i]
				   : i == 0                     ? "base"
								: "cand");
		while (intern_add(&names, buf_view(&name)) < i)
			buf_printf(&name, are_names ? " #%zu" : "%zu", i + are_names);
		tsv_escape(&text, buf_view(&name));
		buf_add_char(&text, '\t');
		tsv_escape(&text, view_of(commands.at[i]));
		buf_add_char(&text, '\n');
	}
	return plan_of_jobs(tsv_open_input(input_from_memory(buf_view(&text), "commands")),
			    intern_key(&names, 0).at);
}

void plan_set(struct plan *plan, enum job_column setting, const char *value)
{
	struct view name = view_of(job_column_name(setting));
	size_t column = header_find(&plan->header, name);

	if (column == NOT_FOUND)
		column = header_add(&plan->header, name); /* the cells have room for each setting */
	for (size_t number = 0; number < plan->jobs.len; number++)
		for (size_t i = 0; i < plan->jobs.at[number].iterations.len; i++)
			if (plan->jobs.at[number].iterations.at[i][column].len == 0)
				plan->jobs.at[number].iterations.at[i][column] = view_of(value);
}

struct view plan_setting(const struct plan *plan, const struct job *job, enum job_column setting)
{
	return cell_at(job->cells, header_find(&plan->header, view_of(job_column_name(setting))));
}

void plan_shuffle(const struct plan *plan, size_t case_number, column_list *order)
{
	const struct plan_case *chosen = &plan->cases.at[case_number];
	size_t first = order->len;

	for (size_t i = 0; i < chosen->sides.len; i++) {
		size_t other = first + (size_t)random() % (i + 1);

		ARRAY_PUSH(*order, 0);
		order->at[first + i] = order->at[other];
		order->at[other] = chosen->sides.at[i];
	}
}

void plan_write(const struct plan *plan, const size_t *jobs, size_t count, uint64_t round,
		struct output *to)
{
	struct tsv_writer out = tsv_start(to, &plan->header);

	for (size_t i = 0; i < count; i++) {
		const struct job *job = &plan->jobs.at[jobs[i]];
		const struct view *cells = job->iterations.at[(round - 1) % job->iterations.len];

		for (size_t column = 0; column < plan->header.width; column++) {
			if (column == plan->iteration)
				tsv_put_uint(&out, round);
			else if (column == plan->labels && job->command.len > 0)
				tsv_put(&out, buf_view(&job->command));
			else
				tsv_put(&out, cells[column]);
		}
		tsv_end_row(&out);
	}
}
