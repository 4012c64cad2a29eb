/* job-figures: turn the launcher's rows into the figures that each job produced. */
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/job-figures/go_names.h"
#include "cmd/job-figures/sources.h"
#include "common/gate/row_table.h"
#include "common/proc/child.h"
#include "common/stream/jobs.h"
#include "common/stream/result.h"

#define HARNESS_METRICS "time_ns allocated_bytes requests_per_s latency_mean_ns"
#define GC_METRICS "wall_s gc_count pause_total_ms allocated_bytes heap_peak_bytes"
#define READ_HARNESS "bench-to-tsv --if-any "

enum { LARGEST_OUTPUT = 64 << 20, SCRIPT_LIMIT_S = 600 };

static struct tally tally;

static const struct cli_option options[] = {
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "job-figures",
	.summary = "turn finished jobs into the figures that they produced",
	.operands = "[FILE...]",
	.example = "job-matrix suite.yaml | launch-with-timeout --dir out 10m | job-figures",
	.options = options,
};

static struct row_table table;

/* One way to get a run's figures. */
struct method {
	const char *script;
	const char *main_metrics; /* with blanks between; if it has none of them, all are */
	bool is_optional;         /* a nameless `skip` row says that there are no figures */
	const char *refusal;      /* why any that it finds cannot be used; or NULL */
};

static void end_row(enum status status)
{
	tally.count[status]++;
	row_table_end_row(&table);
}

static void add_bad_row(const struct run *run, enum status status, const char *why)
{
	row_table_put_all(&table, run->header, run->cells);
	row_table_put(&table, VIEW("status"), false, view_of(status_name(status)));
	row_table_put(&table, VIEW("message"), false, view_of(why));
	end_row(status);
}

/* tsv-each gives the script the row's cells, and joins what it writes to them. NULL if it hangs. */
static struct input *run_script(const struct run *run, struct method method)
{
	struct output row = { .fd = open_temporary(), .name = "a job's row" };
	struct tsv_writer out = tsv_start(&row, run->header);
	struct process_streams streams = { row.fd, open_temporary(),
					   method.is_optional ? open_temporary() : INHERIT };
	struct child child;

	tsv_put_all(&out, run->cells, run->header->width);
	tsv_end_row(&out);
	output_flush(&row);
	rewound(row.fd);
	if (!child_start(&child,
			 (char *[]){ "tsv-each", "--no-fail", "--", (char *)method.script, NULL },
			 NULL, streams))
		die_errno("cannot run tsv-each");

	bool has_ended = child_await(&child, now() + SCRIPT_LIMIT_S) == ENDED_BY_ITSELF;

	child_finish(&child, SIGTERM);
	buf_free(&row.buf);
	close(row.fd);
	if (streams.err != INHERIT)
		close(streams.err); /* it says only that nothing ran, or what the rows say */
	if (has_ended)
		return input_from_fd(rewound(streams.out), "a job's figures");
	close(streams.out);
	return NULL;
}

/* Where a script's column has the name of the launcher's, that is called input_NAME. */
static bool is_figure(const struct run *run, const struct tsv_reader *in, size_t column)
{
	struct view name = header_name(&in->header, column);
	char *displaced = text_printf("input_%s", name.at);
	bool is_displacing = tsv_find(in, displaced) != NOT_FOUND;
	struct view traits = tsv_cell(in, schema_find_traits(&in->header));
	struct survey seen = { 0 };

	free(displaced);
	view_take(&name, "input_");
	survey_add(&seen, in->cells[column]);
	return seen.has_numbers && schema_role(&in->header, column, traits, seen) == ROLE_METRIC &&
	       (is_displacing || header_find(run->header, name) == NOT_FOUND);
}

static void put_main_metrics(const struct run *run, const struct tsv_reader *in, const char *words)
{
	struct buf all = { 0 }, chosen = { 0 };

	FOR_WORDS (name, view_of(words))
		if (tsv_cell(in, header_find(&in->header, name)).len > 0)
			buf_add_part(&chosen, ",", name);
	for (size_t column = 0; chosen.len == 0 && column < in->header.width; column++)
		if (is_figure(run, in, column))
			buf_add_part(&all, ",", header_name(&in->header, column));
	row_table_put(&table, VIEW(MAIN_METRICS_COLUMN), false,
		      buf_view(chosen.len > 0 ? &chosen : &all));
	buf_free(&all);
	buf_free(&chosen);
}

/* A GC summary is no sign that the job did its work, so what shows that is kept. */
static void put_evidence(const struct run *run)
{
	static const char *const names[] = { "command", "stdout", "expect" };

	for (size_t i = 0; i < LENGTH_OF(names); i++)
		row_table_put(&table, view_of(names[i]), false, run_cell(run, names[i]));
}

/* False if it finds none. */
static bool add_figures(const struct run *run, struct method method)
{
	struct input *input = run_script(run, method);

	if (!input) {
		add_bad_row(run, STATUS_TIMEOUT, "its figures were not ready after 10 minutes");
		return true;
	}

	struct view whole = input_peek(input, SIZE_MAX);
	struct tsv_reader *in = tsv_open_input(input);
	size_t status = result_require(in);
	size_t name = MIN(tsv_find(in, "script_name"),
			  header_find(run->header, VIEW("name")) == NOT_FOUND ? tsv_find(in, "name")
									      : NOT_FOUND);
	const char *cores = method.is_optional ? go_cores_ending(whole, name) : "";
	bool has_any = false;

	while (tsv_next(in) && !(has_any && method.refusal)) {
		enum status outcome = result_require_status(in, status);

		if (method.is_optional && outcome == STATUS_SKIP && tsv_cell(in, name).len == 0)
			continue;
		has_any = true;
		if (method.refusal) {
			add_bad_row(run, STATUS_ERROR, method.refusal);
			continue;
		}
		if (*cores)
			view_take_end(&in->cells[name], cores);
		row_table_put_all(&table, &in->header, in->cells);
		if (outcome == STATUS_PASS)
			put_main_metrics(run, in, method.main_metrics);
		if (strcmp(method.main_metrics, GC_METRICS) == 0)
			put_evidence(run);
		end_row(outcome);
	}
	tsv_close(in);
	input_close(input);
	return has_any;
}

static bool read_file(const struct run *run, const char *path, const char *refusal)
{
	struct buf script = { 0 };
	struct stat file;

	if (stat(path, &file) == 0 && (file.st_size == 0 || file.st_size > LARGEST_OUTPUT))
		return false;
	buf_add_str(&script, READ_HARNESS "-- ");
	shell_quote(&script, view_of(path));

	bool has_any = add_figures(
		run, (struct method){ buf_str(&script), HARNESS_METRICS, true, refusal });

	buf_free(&script);
	return has_any;
}

/* `stream` is stdout or stderr. */
static bool read_output(const struct run *run, const char *stream)
{
	struct view dir = run_cell(run, "dir"), excerpt = run_cell(run, stream);
	char *text = dir.len > 0 ? text_printf("%.*s/%s.log", VIEW_ARGS(dir), stream)
				 : text_printf("printf %%s \"$%s\" | " READ_HARNESS, stream);
	struct method method = { text, HARNESS_METRICS, true, NULL };
	bool has_any = false;

	if (excerpt.len > EXCERPT_SIZE)
		method.refusal = "its row holds only a part of its results; launch it with --dir";
	if (excerpt.len > 0 && !memchr(excerpt.at, '\0', excerpt.len))
		has_any = dir.len > 0 ? read_file(run, text, NULL) : add_figures(run, method);
	free(text);
	return has_any;
}

static bool read_files(const struct run *run, const struct written_files *all, bool are_shared)
{
	for (size_t i = 0; i < run->files.len; i++) {
		const char *path = intern_key(&all->paths, run->files.at[i]).at;
		char *refusal = text_printf(
			"another job may have written its results, %s; give each a file of its own",
			path);
		bool has_any = (all->writers.at[run->files.at[i]] > 1) == are_shared &&
			       read_file(run, path, are_shared ? refusal : NULL);

		free(refusal);
		if (has_any)
			return true;
	}
	return false;
}

/* The script runs in the job's folder, so the paths that it is given must hold there too. */
static void read_by_script(struct run *run, struct view figures)
{
	char *script = text_printf("cd -- \"${cwd:-.}\"\n%.*s", VIEW_ARGS(figures));

	for (size_t column = header_find_status(run->header); column < run->header->width;
	     column++) {
		char *path = view_is_one_of(header_name(run->header, column), "dir trace_file")
				     ? realpath(run->cells[column].at, NULL)
				     : NULL;

		if (path)
			run->cells[column] = arena_copy(&table.arena, view_of(path));
		free(path);
	}
	add_figures(run, (struct method){ script, .main_metrics = "" });
	free(script);
}

/* False if the job's own row is all that there is to say. */
static bool read_figures(struct run *run, const struct written_files *all)
{
	struct view figures = run_cell(run, job_column_name(JOB_FIGURES));
	const char *traces = run_traces(run);

	if (figures.len > 0) {
		read_by_script(run, figures);
	} else if (read_files(run, all, false) || read_output(run, "stdout") ||
		   read_output(run, "stderr") || read_files(run, all, true)) {
		return true;
	} else if (run_asks_for_benchmarks(run) &&
		   run_cell(run, "stdout").len + run_cell(run, "stderr").len > 0) {
		add_bad_row(run, STATUS_FAIL, "it ran no benchmark");
	} else if (traces) {
		char *script = text_printf("gc-filter %s | gc-summary --all", traces);

		add_figures(run, (struct method){ script, .main_metrics = GC_METRICS });
		free(script);
	} else {
		return false;
	}
	return true;
}

int main(int argc, char **argv)
{
	struct tsv_reader *in = tsv_open(cli_files(cli_parse(&program, argc, argv), 0));
	size_t status = result_require(in), width = in->header.width;
	struct written_files files = { 0 };
	ARRAY(struct run) runs = { 0 };

	table = row_table_start(&in->header, status);
	put_siblings_on_path();
	while (tsv_next(in)) { /* all of it first, as jobs are being timed until it ends */
		result_require_status(in, status);
		ARRAY_PUSH(runs, (struct run){ &in->header,
					       .cells = tsv_keep_cells(in, width, &table.arena) });
	}
	for (size_t i = 0; i < runs.len; i++)
		run_find_files(&runs.at[i], &files);
	for (size_t i = 0; i < runs.len; i++) {
		enum status outcome = STATUS_ERROR;

		status_parse(runs.at[i].cells[status], &outcome);
		if (outcome != STATUS_PASS || !read_figures(&runs.at[i], &files)) {
			row_table_put_all(&table, &in->header, runs.at[i].cells);
			end_row(outcome);
		}
	}
	row_table_write(&table, &standard_output);
	return tally_finish(&tally);
}
