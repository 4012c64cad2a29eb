#include "common/gate/plan.h"

#include "common/base/text.h"
#include "common/compare/comparison.h"
#include "common/io/lines.h"
#include "common/stream/jobs.h"

struct reading {
	struct tsv_reader *in;
	column_list places;            /* of the plan's columns in the input */
	column_list repeats;           /* the labels that tell a case's samples apart */
	struct intern cases, patterns; /* the second has each case with its first such labels */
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
		if (column != plan->iteration)
			ARRAY_PUSH(plan->identity, column);
		if (is_sample_label(header_name(&plan->header, column)))
			ARRAY_PUSH(reading->repeats, column);
		else if (column != plan->variant)
			ARRAY_PUSH(plan->keys, column);
	}
}

/* The current row's case, or NOT_FOUND if the row is of a later iteration than the case's first. */
static size_t group_of_row(struct plan *plan, struct reading *reading)
{
	struct buf *key = &reading->key;

	key->len = 0;
	key_add(key, reading->in->cells, &plan->keys);

	size_t group = intern_add(&reading->cases, buf_view(key));

	key->len = 0;
	buf_add(key, KEY_OF(group));
	key_add(key, reading->in->cells, &reading->repeats);
	if (group < plan->groups.len)
		return intern_find(&reading->patterns, buf_view(key));
	ARRAY_PUSH(plan->groups, (struct group){ 0 });
	return intern_add(&reading->patterns, buf_view(key));
}

static void add_job(struct plan *plan, struct reading *reading, size_t group)
{
	const struct tsv_reader *in = reading->in;
	struct view *cells = arena_allocate(&plan->arena, plan->header.width * sizeof *cells);
	struct job job = { cells, group, plan->groups.at[group].jobs.len };

	for (size_t column = 0; column < plan->header.width; column++)
		cells[column] = arena_copy(&plan->arena, tsv_cell(in, reading->places.at[column]));
	if (cells[plan->variant].len == 0)
		die_at_line(in->input, "the job has no variant, so there is nothing to compare");
	reading->key.len = 0;
	key_add(&reading->key, cells, &plan->identity);
	if (intern_add(&plan->identities, buf_view(&reading->key)) < plan->jobs.len)
		die_at_line(in->input, "an earlier job has the same labels");
	ARRAY_PUSH(plan->groups.at[group].jobs, plan->jobs.len);
	ARRAY_PUSH(plan->jobs, job);
}

static _Noreturn void refuse_group(const struct plan *plan, const struct group *group,
				   const char *problem)
{
	struct buf name = { 0 }, variants = { 0 };

	for (size_t i = 0; i < plan->keys.len; i++) {
		struct view cell = plan->jobs.at[group->jobs.at[0]].cells[plan->keys.at[i]];

		if (cell.len > 0)
			buf_printf(&name, " %s", quoted(cell));
	}
	for (size_t i = 0; i < group->jobs.len; i++) {
		buf_separate(&variants, ", ");
		buf_add_str(&variants,
			    quoted(plan->jobs.at[group->jobs.at[i]].cells[plan->variant]));
	}
	die("the case%s %s; variant holds %s", buf_str(&name), problem, buf_str(&variants));
}

static void put_base_first(struct plan *plan, struct group *group, const char *base)
{
	size_t *jobs = group->jobs.at;
	size_t found = 0;

	for (size_t i = 0; i < group->jobs.len; i++) {
		size_t job = jobs[i];
		struct view variant = plan->jobs.at[job].cells[plan->variant];

		if (base ? view_is(variant, base) : is_usual_base(variant)) {
			memmove(jobs + 1, jobs, i * sizeof *jobs);
			jobs[0] = job;
			found++;
		}
	}
	if (found != 1)
		refuse_group(plan, group,
			     found ? "has two bases (see --base)" : "has no base (see --base)");
	if (group->jobs.len == 1)
		refuse_group(plan, group, "has no candidate");
	for (size_t i = 0; i < group->jobs.len; i++)
		plan->jobs.at[jobs[i]].place = i;
}

struct plan plan_of_jobs(struct tsv_reader *in, const char *base)
{
	struct plan plan = { 0 };
	struct reading reading = { .in = in };

	choose_columns(&plan, &reading);
	while (tsv_next(in)) {
		size_t group = group_of_row(&plan, &reading);

		if (group != NOT_FOUND)
			add_job(&plan, &reading, group);
	}
	if (plan.jobs.len == 0)
		die("nothing to compare: %s has no jobs", in->input->name);
	for (size_t i = 0; i < plan.groups.len; i++)
		put_base_first(&plan, &plan.groups.at[i], base);
	tsv_close(in);
	return plan;
}

struct plan plan_of_commands(struct cli_words commands)
{
	struct buf text = { 0 };

	buf_add_str(&text, "variant\tcommand");
	for (size_t i = 0; i < commands.len; i++) {
		buf_add_str(&text, i == 0 ? "\nbase" : "\ncand");
		if (i > 1)
			buf_add_uint(&text, i);
		buf_add_char(&text, '\t');
		tsv_escape(&text, view_of(commands.at[i]));
	}
	buf_add_char(&text, '\n');
	return plan_of_jobs(tsv_open_input(input_from_memory(buf_view(&text), "commands")), NULL);
}

static void write_job(const struct plan *plan, const struct job *job, uint64_t round,
		      struct tsv_writer *out)
{
	for (size_t column = 0; column < plan->header.width; column++) {
		if (column == plan->iteration)
			tsv_put_uint(out, round);
		else
			tsv_put(out, job->cells[column]);
	}
	tsv_end_row(out);
}

void plan_write(const struct plan *plan, const size_t *groups, size_t count, uint64_t round,
		struct output *to)
{
	struct tsv_writer out = tsv_start(to, &plan->header);
	size_t *order = allocate(plan->jobs.len, sizeof *order);

	for (size_t g = 0; g < count; g++) {
		const struct group *group = &plan->groups.at[groups[g]];

		for (size_t i = 0; i < group->jobs.len; i++) {
			size_t other = (size_t)random() % (i + 1);

			order[i] = order[other];
			order[other] = group->jobs.at[i];
		}
		for (size_t i = 0; i < group->jobs.len; i++)
			write_job(plan, &plan->jobs.at[order[i]], round, &out);
	}
	free(order);
}
