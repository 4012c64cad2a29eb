/* tsv-each: run a shell script for each row or file, and join its outputs as result rows. */
#include "cmd/tsv-each/environment.h"
#include "cmd/tsv-each/join.h"
#include "cmd/tsv-each/run.h"
#include "common/proc/pool.h"
#include "common/proc/stop.h"

enum { MAX_PARALLEL = 128 };

static uint64_t parallel = 1;
static bool run_all, streams;
static struct tally tally;

static const struct cli_option options[] = {
	{ "parallel", 'j', "N", "run N scripts at a time; rows stay in input order (default 1)",
	  CLI_COUNT(&parallel, 1, MAX_PARALLEL) },
	{ "all", 0, NULL, "also run the rows that did not pass; they keep their status",
	  CLI_FLAG(&run_all) },
	{ "stream", 0, NULL, "write rows as they come; the first run fixes the columns",
	  CLI_FLAG(&streams) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-each",
	.summary = "run a script for each row or file, and join its outputs",
	.operands = "SCRIPT [FILE...]",
	.min_operands = 1,
	.details =
		"SCRIPT is run by sh -c and writes TSV. Lower-case columns that it mentions are\n"
		"environment variables. Given FILEs, it runs once for each, with $file set.",
	.example = "tsv-each 'nettrace-to-tsv \"$file\" | gc-filter | gc-summary' *.nettrace",
	.options = options,
};

/* The files as a table of one column, `file`. */
static struct view list_files(struct buf *table, struct cli_words operands)
{
	buf_add_str(table, "file\n");
	for (size_t i = 1; i < operands.len; i++) {
		tsv_escape(table, view_of(operands.at[i]));
		buf_add_char(table, '\n');
	}
	return buf_view(table);
}

/* A job is a row's status, in one byte, and then the row. A reply is its trouble or its output. */
struct each {
	const char *script;
	struct tsv_reader *in;
	variable_map environment;
	struct join *join;
	bool has_rows;
	struct view *row; /* of the job in hand */
	struct buf text;
};

static void feed(void *context, struct pool *pool)
{
	struct each *each = context;
	size_t status_column = result_find_status(each->in);
	struct buf job = { 0 };

	pool_run_during_reads(pool, each->in->input);
	for (; tsv_next(each->in); job.len = 0) {
		buf_add_char(&job, (char)result_status(each->in, status_column));
		buf_add(&job, tsv_line(each->in));
		pool_add(pool, buf_view(&job), each->in->input->line);
	}
}

/* Fills in `row`, and returns its status. */
static enum status unpack(struct each *each, const struct message *job)
{
	struct view rest = view_after(buf_view(&job->bytes), 1), cell;

	each->text.len = 0;
	buf_room(&each->text, rest.len); /* so that the cells do not move */
	for (struct view *to = each->row; view_split(&rest, '\t', &cell); to++) {
		size_t start = each->text.len;

		tsv_unescape(&each->text, cell);
		*to = view_after(buf_view(&each->text), start);
	}
	return (enum status)job->bytes.at[0];
}

static bool is_to_run(enum status status)
{
	return status == STATUS_PASS || run_all;
}

static bool serve(void *context, struct tree *tree, const struct message *job,
		  struct message *reply)
{
	struct each *each = context;

	if (is_to_run(unpack(each, job)) &&
	    environment_set_row(&each->environment, each->row, &reply->bytes))
		reply->file = run_script(tree, each->script, &reply->bytes);
	return true;
}

static void deliver(void *context, const struct message *job, const struct message *reply)
{
	struct each *each = context;
	struct item item = { each->row, unpack(each, job), buf_view(&reply->bytes), reply->file };

	if (is_to_run(item.status) && item.trouble.len == 0 && item.output == CLOSED)
		return; /* it was stopped */
	join_add(each->join, &item);
	each->has_rows = true;
}

static void finish(void *context)
{
	struct each *each = context;

	if (each->has_rows || !stop_signal())
		join_write(each->join);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct buf files = { 0 };
	struct input *source = operands.len > 1
				       ? input_from_memory(list_files(&files, operands), "FILE")
				       : input_open("-");
	struct each each = { .script = operands.at[0], .in = tsv_open_input(source) };

	each.environment = environment_for(each.script, &each.in->header);
	each.join = join_start(&each.in->header, &tally, streams);
	each.row = allocate(each.in->header.width, sizeof *each.row);
	pool_run(&(struct pool_plan){
		.size = parallel,
		.source = source->name,
		.grace_s = GRACE_S,
		.shares_terminal = true,
		.context = &each,
		.feed = feed,
		.serve = serve,
		.deliver = deliver,
		.finish = finish,
	});
	return tally_finish(&tally);
}
