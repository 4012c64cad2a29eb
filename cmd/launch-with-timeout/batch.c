#include "cmd/launch-with-timeout/batch.h"

#include <inttypes.h>

#include "cmd/launch-with-timeout/options.h"
#include "cmd/launch-with-timeout/progress.h"
#include "common/proc/pool.h"

/* A reply is this, the result row, and what progress has to say of the job. */
struct reply_head {
	enum status status;
	int exit_status;
	bool is_cut;
	size_t row_len;
};

struct post {
	const struct header *header;
	struct view row;
	struct job job;
};

static void read_job(void *context)
{
	struct post *post = context;

	job_read(&post->job, post->header, post->row);
	job_interpret(&post->job);
	if (!post->job.skip && !post->job.settings[JOB_COMMAND])
		die("the command is empty");
}

static void run_read_job(void *run)
{
	run_job(run);
}

static void write_reply(struct buf *reply, const struct header *jobs, const struct run *run,
			const char *trouble)
{
	struct outcome outcome = outcome_of(run, trouble);
	struct reply_head head = { outcome.status, outcome.exit_status, run_is_cut(run) || trouble,
				   0 };
	bool is_news = !options.lone_command || outcome.message.len > 0;

	buf_add(reply, KEY_OF(head));
	outcome_write_row(reply, jobs, run, &outcome);
	head.row_len = reply->len - sizeof head;
	memcpy(reply->at, &head, sizeof head);
	if (is_news && !options.quiet)
		progress_describe(reply, run, &outcome);
	buf_free(&outcome.message);
}

static bool serve(void *context, struct tree *tree, const struct message *job,
		  struct message *reply)
{
	const struct batch *batch = context;
	struct post post = { batch->header, buf_view(&job->bytes), { .number = job->number } };
	struct run run = run_new(&post.job, tree);
	const char *trouble = attempt(read_job, &post);
	struct buf bad_row = { 0 };

	if (trouble) {
		buf_printf(&bad_row, "stdin:%" PRIu64 ": %s", job->line, trouble);
		trouble = buf_str(&bad_row);
	} else if (!post.job.skip) {
		trouble = attempt(run_read_job, &run);
		tree->recorder = 0;
		tree_kill(tree);
	}
	write_reply(&reply->bytes, batch->header, &run, trouble);
	run_free(&run);
	job_free(&post.job);
	buf_free(&bad_row);
	return !options.lone_command;
}

static void feed(void *context, struct pool *pool)
{
	struct batch *batch = context;
	struct header header = result_header(batch->header, batch->labels);

	batch->out = tsv_stdout(&header);
	output_flush(&standard_output);
	if (batch->in) {
		pool_run_during_reads(pool, batch->in->input);
		while (tsv_next(batch->in)) {
			batch->added++;
			pool_add(pool, tsv_line(batch->in), batch->in->input->line);
		}
	} else {
		pool_add(pool, batch->lone_row, ++batch->added);
	}
	batch->is_complete = true;
}

static struct reply_head head_of(const struct message *reply)
{
	struct reply_head head;

	memcpy(&head, reply->bytes.at, sizeof head);
	return head;
}

static void hear(void *context, const struct message *reply)
{
	struct batch *batch = context;
	struct reply_head head = head_of(reply);
	struct view description = view_after(buf_view(&reply->bytes), sizeof head + head.row_len);

	batch->tally->count[head.status]++;
	batch->done++;
	if (description.len > 0)
		progress_print(description, batch->done, batch->added, batch->is_complete);
}

static void deliver(void *context, const struct message *job, const struct message *reply)
{
	struct batch *batch = context;
	struct reply_head head = head_of(reply);

	(void)job;
	tsv_write_line(&batch->out, (struct view){ reply->bytes.at + sizeof head, head.row_len });
	batch->is_cut = head.is_cut;
	batch->exit_status = head.exit_status;
}

static void finish(void *context)
{
	const struct batch *batch = context;

	output_flush(&standard_output);
	if (batch->done > 1 && !options.quiet)
		progress_print_summary(batch->tally, now() - batch->started);
}

void batch_run(struct batch *batch)
{
	batch->started = now();
	pool_run(&(struct pool_plan){
		.size = batch->in ? options.parallel : 1,
		.source = batch->in ? "stdin" : NULL,
		.grace_s = options.kill_after,
		.lends_streams = options.lends_streams,
		.context = batch,
		.feed = feed,
		.serve = serve,
		.hear = hear,
		.deliver = deliver,
		.finish = finish,
	});
}
