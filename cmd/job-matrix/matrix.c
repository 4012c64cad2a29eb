#include "cmd/job-matrix/matrix.h"

#include "common/base/text.h"
#include "common/pipe/tsv_writer.h"

/* One variant of one benchmark under one config, with its settings resolved. */
struct job {
	const struct entry *benchmark, *config, *variant;
	struct view *slots;
	uint64_t iterations;
};

struct matrix {
	const struct suite *suite;
	size_t slot_count;
	struct job job;
	struct buf command;
	struct tsv_writer out;
	uint64_t job_count;
};

static void apply(struct job *job, const struct layer *layer)
{
	for (const struct setting *setting = layer->first; setting; setting = setting->next)
		job->slots[setting->slot] = setting->value;
	if (layer->iterations > 0)
		job->iterations = layer->iterations;
}

/* Turns the job to another variant of the same benchmark and config. */
static void resolve(struct matrix *matrix, size_t variant)
{
	const struct suite *suite = matrix->suite;
	struct job *job = &matrix->job;

	job->variant = &suite->variants.entries.at[variant];
	job->iterations = DEFAULT_ITERATIONS;
	memset(job->slots, 0, matrix->slot_count * sizeof *job->slots);

	const struct axis *refined = job->config->variants;
	const struct entry *refinement = refined ? axis_find(refined, job->variant->name) : NULL;

	apply(job, &suite->top);
	apply(job, &job->benchmark->settings);
	apply(job, &job->config->settings);
	apply(job, &job->variant->settings);
	if (refinement)
		apply(job, &refinement->settings);
	apply(job, &suite->overrides);
	apply(job, &job->benchmark->overrides);
}

static _Noreturn void die_of_size(const struct suite *suite)
{
	die("%s: more than the limit of 10,000,000 jobs", suite->file);
}

static _Noreturn void die_without_command(const struct suite *suite, const struct job *job)
{
	const struct entry *entries[] = { job->benchmark, job->config, job->variant };
	const char *kinds[] = { "benchmark", "config", "variant" };
	struct buf which = { 0 };

	for (size_t i = 0; i < LENGTH_OF(entries); i++)
		if (entries[i]->name.len > 0)
			buf_printf(&which, "%s %s %s", which.len > 0 ? "," : " for", kinds[i],
				   quoted(entries[i]->name));
	die("%s: no command%s", suite->file, buf_str(&which));
}

static void check_case(struct matrix *matrix)
{
	const struct job *job = &matrix->job;

	for (size_t variant = 0; variant < matrix->suite->variants.entries.len; variant++) {
		resolve(matrix, variant);
		/* A runner is a whole command only where there is no benchmark for it to run. */
		if (job->slots[JOB_COMMAND].len == 0 &&
		    (job->slots[SLOT_RUNNER].len == 0 || job->benchmark->name.len > 0))
			die_without_command(matrix->suite, job);
		matrix->job_count += job->iterations;
		if (matrix->job_count > MAX_JOBS)
			die_of_size(matrix->suite);
	}
}

static void write_header(struct matrix *matrix)
{
	const struct suite *suite = matrix->suite;
	struct header header = { 0 };

	header_add_words(&header, "benchmark config variant iteration command");
	for (enum job_column column = JOB_COMMAND + 1; column < JOB_COLUMN_COUNT; column++)
		if (suite->has_column[column])
			header_add(&header, view_of(job_column_name(column)));
	for (size_t i = 0; i < suite->variables.count; i++)
		header_add(&header, view_of(text_printf(JOB_ENV_PREFIX "%s",
							intern_key(&suite->variables, i).at)));
	matrix->out = tsv_stdout(&header);
}

/* The runner goes wherever the command says, or else before it. */
static void join_command(struct buf *to, struct view runner, struct view command)
{
	to->len = 0;
	if (!view_find(command, RUNNER_MARK)) {
		buf_add(to, runner);
		if (command.len > 0)
			buf_separate(to, " ");
	}
	for (const char *mark; (mark = view_find(command, RUNNER_MARK));) {
		if (to->len > INPUT_MAX_LINE)
			die("a command with its runners is longer than the limit of 64 MiB");
		buf_add(to, view_between(command.at, mark));
		buf_add(to, runner);
		command = view_between(mark + strlen(RUNNER_MARK), command.at + command.len);
	}
	buf_add(to, command);
}

static void write_job(struct matrix *matrix, uint64_t iteration)
{
	const struct job *job = &matrix->job;
	struct tsv_writer *out = &matrix->out;

	join_command(&matrix->command, job->slots[SLOT_RUNNER], job->slots[JOB_COMMAND]);
	tsv_put(out, job->benchmark->name);
	tsv_put(out, job->config->name);
	tsv_put(out, job->variant->name);
	tsv_put_uint(out, iteration);
	tsv_put(out, buf_view(&matrix->command));
	for (enum job_column column = JOB_COMMAND + 1; column < JOB_COLUMN_COUNT; column++)
		if (matrix->suite->has_column[column])
			tsv_put(out, job->slots[column]);
	for (size_t slot = FIRST_VARIABLE; slot < matrix->slot_count; slot++)
		tsv_put(out, job->slots[slot]);
	tsv_end_row(out);
}

/* The variants take turns, so that drift in the machine's speed hits them all alike. */
static void write_case(struct matrix *matrix)
{
	size_t waiting = matrix->suite->variants.entries.len;
	size_t *variants = allocate(waiting, sizeof *variants);

	for (size_t i = 0; i < waiting; i++)
		variants[i] = i;
	for (uint64_t iteration = 1; waiting > 0; iteration++) {
		size_t count = waiting;

		waiting = 0;
		for (size_t i = 0; i < count; i++) {
			resolve(matrix, variants[i]);
			write_job(matrix, iteration);
			if (iteration < matrix->job.iterations)
				variants[waiting++] = variants[i];
		}
	}
	free(variants);
}

static void for_each_case(struct matrix *matrix, struct shard shard,
			  void (*visit)(struct matrix *matrix))
{
	const struct suite *suite = matrix->suite;
	struct job *job = &matrix->job;

	for (size_t benchmark = 0; benchmark < suite->benchmarks.entries.len; benchmark++) {
		if (benchmark % shard.count != shard.index - 1)
			continue;
		job->benchmark = &suite->benchmarks.entries.at[benchmark];

		const struct intern *only = &job->benchmark->only_configs;

		for (size_t config = 0; config < suite->configs.entries.len; config++) {
			job->config = &suite->configs.entries.at[config];
			if (only->count == 0 || intern_find(only, job->config->name) != NOT_FOUND)
				visit(matrix);
		}
	}
}

void matrix_write(struct suite *suite, struct shard shard)
{
	struct axis *axes[] = { &suite->benchmarks, &suite->configs, &suite->variants };
	struct matrix matrix = { .suite = suite,
				 .slot_count = FIRST_VARIABLE + suite->variables.count };
	uint64_t combinations = 1;

	for (size_t i = 0; i < LENGTH_OF(axes); i++) {
		if (axes[i]->entries.len == 0)
			axis_add(axes[i], VIEW(""));
		combinations *= axes[i]->entries.len;
		if (combinations > MAX_JOBS)
			die_of_size(suite);
	}
	matrix.job.slots = allocate(matrix.slot_count, sizeof *matrix.job.slots);
	for_each_case(&matrix, (struct shard){ 1, 1 }, check_case);
	write_header(&matrix);
	for_each_case(&matrix, shard, write_case);
}
