/* job-randomize: replace the @{...} placeholders of jobs with seeded random picks. */
#include <unistd.h>

#include "cmd/job-randomize/template.h"
#include "common/io/lines.h"
#include "common/stream/jobs.h"
#include "common/stream/result.h"

#define NO_SEED UINT64_MAX

static uint64_t seed = NO_SEED;
static uint64_t repeat = 1;

static const struct cli_option options[] = {
	{ "seed", 0, "N", "make the picks of seed N (default: a new seed)",
	  CLI_COUNT(&seed, 0, NO_SEED - 1) },
	{ "repeat", 0, "N", "write the jobs N times over, with N seeds in a row (default 1)",
	  CLI_COUNT(&repeat, 1, 1000000) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "job-randomize",
	.summary = "fill placeholders in jobs with seeded random picks",
	.operands = "[FILE...]",
	.details = "In command and env.NAME: @{a|b} is a or b, @{|no} is nothing or no, and\n"
		   "@{1..8} is a whole number from 1 to 8. They nest. @@{ is a literal @{.",
	.example = "job-matrix stress.yaml | job-randomize --repeat 20 | launch-with-timeout 1h",
	.options = options,
};

struct randomizer {
	struct tsv_writer out;
	size_t label_count;
	size_t variant_column;
	struct buf text;
};

static uint64_t new_seed(void)
{
	uint32_t random;

	if (getentropy(&random, sizeof random) < 0)
		die_errno("cannot draw a seed");
	return random % 1000000000; /* short enough to type */
}

static struct randomizer start_output(const struct tsv_reader *in)
{
	struct randomizer randomizer = { .label_count = jobs_require(in),
					 .variant_column = tsv_find(in, "variant") };
	struct header header = { 0 };

	if (tsv_find(in, "seed") != NOT_FOUND)
		die_at_line(in->input, "these jobs have a seed already; to replay one, give its "
				       "seed to --seed and the jobs as they were before");
	for (size_t column = 0; column < in->header.width; column++) {
		if (column == randomizer.label_count)
			header_add(&header, VIEW("seed"));
		header_add(&header, header_name(&in->header, column));
	}
	randomizer.out = tsv_stdout(&header);
	return randomizer;
}

/* The picks follow from the seed and the labels alone, so a job needs no other to be replayed. */
static void write_job(struct randomizer *randomizer, const struct tsv_reader *in, uint64_t job_seed)
{
	uint64_t case_seed = job_seed;
	size_t column = 0;

	for (; column < randomizer->label_count; column++) {
		if (column != randomizer->variant_column)
			case_seed = derive_seed(case_seed, tsv_cell(in, column));
		tsv_put_raw(&randomizer->out, in->raw[column], 1);
	}
	tsv_put_uint(&randomizer->out, job_seed);
	for (; column < in->header.width; column++) {
		struct view name = header_name(&in->header, column);

		if (column != randomizer->label_count && job_env_name(name).len == 0) {
			tsv_put_raw(&randomizer->out, in->raw[column], 1);
			continue;
		}
		randomizer->text.len = 0;

		const char *problem = template_expand(&randomizer->text, tsv_cell(in, column),
						      derive_seed(case_seed, name));

		if (problem)
			tsv_die_at(in, column, "%s", problem);
		tsv_put(&randomizer->out, buf_view(&randomizer->text));
	}
	tsv_end_row(&randomizer->out);
}

/* Whole rounds, not copies of each job in a row, so that the variants still take turns. */
static void write_round(struct randomizer *randomizer, struct view jobs, uint64_t round_seed)
{
	struct input *input = input_from_memory(jobs, "repeated jobs");
	struct tsv_reader *in = tsv_open_input(input);

	while (tsv_next(in))
		write_job(randomizer, in, round_seed);
	tsv_close(in);
	input_close(input);
}

int main(int argc, char **argv)
{
	struct tsv_reader *in = tsv_open(cli_files(cli_parse(&program, argc, argv), 0));
	struct randomizer randomizer = start_output(in);
	struct buf jobs = { 0 };

	if (seed == NO_SEED)
		seed = new_seed();
	for (size_t column = 0; column < in->header.width; column++) {
		tsv_escape(&jobs, header_name(&in->header, column));
		buf_add_char(&jobs, column + 1 < in->header.width ? '\t' : '\n');
	}
	while (tsv_next(in)) {
		write_job(&randomizer, in, seed);
		if (repeat > 1) {
			buf_add(&jobs, tsv_line(in));
			buf_add_char(&jobs, '\n');
		}
	}
	tsv_close(in);
	for (uint64_t round = 1; round < repeat; round++)
		write_round(&randomizer, buf_view(&jobs), seed + round);
	return cli_finish(EXIT_FINE);
}
