#include "cmd/job-explain/study.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/git/git.h"
#include "common/io/folder.h"
#include "common/stream/jobs.h"
#include "common/stream/result.h"

#define SAMPLES_ENDING ".samples.tsv"

static const char *const side_names[SIDES] = { "base", "cand" };

static char *checkout_of(const struct plan *plan, const struct job *job)
{
	size_t column = header_find(&plan->header, view_of(job_column_name(JOB_CWD)));
	const char *cwd =
		column != NOT_FOUND && job->cells[column].len ? job->cells[column].at : ".";
	struct git git = { .folder = cwd };
	char *root = GIT_TRY(&git, "rev-parse", "--show-toplevel") ? view_dup(buf_view(&git.out))
								   : realpath(cwd, NULL);

	return root ? root : view_dup(view_of(cwd));
}

void study_start(struct study *study)
{
	remove_all(study->folder);
	for (enum side side = BASE; side < SIDES; side++) {
		study->runs[side] = text_printf("%s/%s", study->folder, side_names[side]);
		study->checkouts[side] = checkout_of(study->plan, study->jobs[side]);
		study->least_cpu_s[side] = study->least_idle_s[side] = INFINITY;
		make_folders(study->runs[side]);
	}
}

struct tsv_reader *table_from(struct pipeline *pipeline, const char *path)
{
	struct tsv_reader *in;
	int status;

	pipeline->to = path;
	pipeline->is_quiet = true;
	status = pipeline_run(pipeline);
	in = tsv_open_path(path);
	while (status == EXIT_TROUBLE && tsv_next(in))
		continue; /* up to the failure line */
	if (status == EXIT_TROUBLE)
		die("%s was not written to its end", path);
	return in;
}

/* One side's turn. The text is in static memory, as a failure leaves by a jump. */
struct turn {
	struct study *study;
	enum side side;
	double deadline;
	bool is_choosing, sides_disagree; /* about the profiler */
	struct buf trace, limit, job_path, row_path, folder, profile, samples;
};

static const char *set_text(struct buf *text, const char *start, const char *end)
{
	buf_format(text, "%s%s", start, end);
	return buf_str(text);
}

/* Without labels, a trace of its own, or a timeout that was meant for a run at full speed. */
static void write_job(const struct turn *turn, const char *path)
{
	const struct plan *plan = turn->study->plan;
	struct output *file = output_create(path);
	struct tsv_writer out = tsv_start(file, &plan->header);

	for (size_t column = 0; column < plan->header.width; column++) {
		enum job_column setting = job_column_find(header_name(&plan->header, column));

		if (column < plan->labels || setting == JOB_TRACE || setting == JOB_TIMEOUT)
			tsv_put_empty(&out, 1);
		else
			tsv_put(&out, turn->study->jobs[turn->side]->cells[column]);
	}
	tsv_end_row(&out);
	output_close(file);
}

static struct tsv_reader *launch(struct turn *turn)
{
	static const char *const subjects[] = { "", ",allocations", ",waits" };
	struct study *study = turn->study;
	struct pipeline pipeline = { .from = set_text(&turn->job_path, study->folder, "/job.tsv") };

	write_job(turn, pipeline.from);
	set_text(&turn->trace, turn->is_choosing ? "auto" : buf_str(&study->profiler),
		 subjects[study->subject]);
	buf_printf(&turn->trace, ",%uhz", study->hertz);
	turn->limit.len = 0;
	buf_add_real(&turn->limit, MAX(turn->deadline - now(), 0.001), 6);
	STAGE(&pipeline, "launch-with-timeout", "--quiet", "--dump-timeout", "0", "--trace",
	      buf_str(&turn->trace), "--dir", study->runs[turn->side], buf_str(&turn->limit));
	return table_from(&pipeline, set_text(&turn->row_path, study->folder, "/row.tsv"));
}

/*
 * Under `auto` the launcher's message starts "profiled by NAME". If the sides disagree, dwarf gives
 * way: it is also what a process gets that the launcher, on a busy machine, never saw.
 */
static void note_profiler(struct turn *turn, struct view message)
{
	struct buf *known = &turn->study->profiler;
	struct view name;

	if (!turn->is_choosing || !view_take(&message, "profiled by "))
		return;
	name = view_first(message, strcspn(message.at, " ;"));
	turn->sides_disagree = known->len > 0 && !view_equal(name, buf_view(known));
	if (known->len == 0 || view_is(buf_view(known), "dwarf"))
		buf_set(known, name);
}

static void take_row(struct turn *turn, struct tsv_reader *row)
{
	struct study *study = turn->study;
	enum status status = tsv_next(row) ? result_status(row, result_require(row)) : STATUS_ERROR;
	double cpu_s = tsv_real_named(row, "user_s") + tsv_real_named(row, "sys_s");
	double idle_s = tsv_real_named(row, "wall_s") - cpu_s;
	struct buf *message = &turn->profile;

	message->len = 0;
	buf_add(message, tsv_cell(row, tsv_require(row, "message")));
	buf_add(&turn->folder, tsv_cell(row, tsv_require(row, "dir")));
	tsv_close(row);
	if (status == STATUS_TIMEOUT)
		die("the time ran out during a run");
	if (status == STATUS_ERROR)
		die("%s", buf_str(message));
	if (status != STATUS_PASS)
		die("under the profiler, %s did not pass: %s", side_names[turn->side],
		    buf_str(message));
	note_profiler(turn, view_of(buf_str(message)));
	study->least_cpu_s[turn->side] = MIN(study->least_cpu_s[turn->side], cpu_s);
	study->least_idle_s[turn->side] = MIN(study->least_idle_s[turn->side], idle_s);
}

static int is_profile(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && !view_ends_with(view_of(entry->d_name), ".log");
}

/* Once, and not at each look: unwinding is slow. What perf recorded is too large to keep. */
static void convert_profiles(struct turn *turn)
{
	static struct dirent **entries;
	int count = scandir(buf_str(&turn->folder), &entries, is_profile, alphasort);

	buf_add_char(&turn->folder, '/');
	for (int i = 0; i < count; i++) {
		const char *path =
			set_text(&turn->profile, buf_str(&turn->folder), entries[i]->d_name);
		struct pipeline pipeline = { 0 };

		STAGE(&pipeline, "profile-to-tsv", "--", path);
		tsv_close(table_from(&pipeline, set_text(&turn->samples, path, SAMPLES_ENDING)));
		if (view_ends_with(view_of(path), "perf.data"))
			unlink(path);
	}
	while (count > 0)
		free(entries[--count]);
	free(entries);
}

static void take_turn(void *context)
{
	struct turn *turn = context;

	turn->folder.len = 0;
	take_row(turn, launch(turn));
	convert_profiles(turn);
	unlink(buf_str(&turn->job_path));
	unlink(buf_str(&turn->row_path));
}

/* The logs of a run that went wrong stay, but not among the profiles. */
static void set_aside(struct turn *turn)
{
	rename(buf_str(&turn->folder), set_text(&turn->profile, turn->study->folder, "/failed"));
}

void study_add_round(struct study *study, double deadline)
{
	static struct turn turn;
	double started = now();

	turn.study = study;
	turn.deadline = deadline;
	turn.is_choosing = study->profiler.len == 0;
	turn.sides_disagree = false;
	for (size_t i = 0; i < SIDES && study->trouble.len == 0; i++) {
		turn.side = (enum side)((i + study->rounds) % SIDES);
		buf_add_str(&study->trouble, attempt(take_turn, &turn));
		if (study->trouble.len > 0 && turn.folder.len > 0)
			set_aside(&turn);
	}
	for (enum side side = BASE; side < SIDES && turn.sides_disagree; side++)
		remove_all(study->runs[side]);
	study->rounds += study->trouble.len == 0 && !turn.sides_disagree;
	study->spent_s += now() - started;
}

bool study_shows_waiting(const struct study *study, double rise_s)
{
	return study->least_cpu_s[CAND] - study->least_cpu_s[BASE] < rise_s / 2 &&
	       study->least_idle_s[CAND] - study->least_idle_s[BASE] > rise_s / 3;
}
