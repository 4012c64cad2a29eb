/* profile-to-tsv: turn the files of other profilers into sample rows. */
#include <sys/stat.h>

#include "common/io/cli.h"
#include "common/io/lines.h"
#include "common/pipe/tsv_writer.h"
#include "common/proc/pipeline.h"
#include "common/profile/files.h"
#include "common/profile/import.h"
#include "common/stream/schema.h"

static const struct cli_program program = {
	.name = "profile-to-tsv",
	.summary = "turn pprof, JFR, V8, speedscope and callgrind profiles into samples",
	.operands = "[FILE]",
	.example = "profile-to-tsv cpu.pprof | stack-fold --by function | tsv-top self",
	.options = (const struct cli_option[]){ { 0 } },
};

enum { NAMES, MODULES, SOURCES, LISTS };

struct rows {
	struct tsv_writer out;
	struct buf lists[LISTS], traits;
};

static void list_frames(struct buf lists[LISTS], const struct import *import)
{
	size_t depth = import->stack.len;

	for (size_t list = 0; list < LISTS; list++)
		lists[list].len = 0;
	for (size_t i = 0; i < depth; i++) {
		struct frame_cells frame = import_frame_cells(import, import->stack.at[i]);
		struct view cells[LISTS] = { frame.name, frame.module, frame.source };

		for (size_t list = 0; list < LISTS; list++) {
			buf_add(&lists[list], cells[list]);
			buf_add_char(&lists[list], ';');
		}
	}
	/* No ';' follows the last, and a list of nothing but those is left out. */
	for (size_t list = 0; list < LISTS; list++)
		lists[list].len = lists[list].len == depth ? 0 : lists[list].len - 1;
}

static void write_sample(const struct import *import, const struct imported_sample *sample)
{
	struct rows *rows = import->context;
	struct tsv_writer *out = &rows->out;

	list_frames(rows->lists, import);
	rows->traits.len = 0;
	schema_state_traits(&rows->traits, VIEW("period"), (struct traits){ .unit = sample->unit });
	tsv_put(out, sample->time_s);
	tsv_put(out, sample->pid);
	tsv_put(out, sample->tid);
	tsv_put_empty(out, 1);
	tsv_put(out, sample->comm);
	tsv_put(out, sample->event);
	tsv_put_number(out, sample->period);
	tsv_put(out, buf_view(&rows->lists[NAMES]));
	tsv_put(out, buf_view(&rows->lists[MODULES]));
	tsv_put(out, sample->detail);
	tsv_put_str(out, sample->is_waiting ? "waiting" : "running");
	tsv_put(out, buf_view(&rows->traits));
	tsv_put(out, buf_view(&rows->lists[SOURCES]));
	sample->count > 0 ? tsv_put_uint(out, sample->count) : tsv_put_empty(out, 1);
	tsv_end_row(out);
}

/* The rows of a sibling that reads .NET traces or perf.data. */
static void pass_rows_on(struct input *in)
{
	for (struct view line; read_line(in, &line); output_commit(&standard_output)) {
		buf_add(&standard_output.buf, line);
		buf_add_char(&standard_output.buf, '\n');
	}
}

static void write_samples(struct input *in)
{
	struct rows rows = { .out = tsv_stdout_words("time_s pid tid cpu comm event period stack "
						     "modules detail state traits sources count") };

	import_read(&(struct import){ in, write_sample, .context = &rows });
	for (size_t list = 0; list < LISTS; list++)
		buf_free(&rows.lists[list]);
}

/* A pipe cannot be looked into and then left to another program. */
static bool is_perf_file(const char *path)
{
	struct stat status;
	struct input *in;
	bool is_perf;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return false;
	in = input_open(path);
	is_perf = view_starts_with(input_peek(in, strlen("PERFILE2")), "PERFILE2");
	input_close(in);
	return is_perf;
}

int main(int argc, char **argv)
{
	const char *path = cli_files(cli_parse(&program, argc, argv), 0).at[0];
	struct pipeline pipeline = { 0 };
	struct conversion conversion;

	if (is_perf_file(path)) {
		STAGE(&pipeline, "perf-script-normalize", "--debug-info", "--", path);
		return cli_finish(pipeline_run(&pipeline));
	}

	struct input *in = open_profile(&conversion, path, false);

	if (conversion.reader)
		pass_rows_on(in);
	else
		write_samples(in);
	conversion_finish(&conversion, in->name);
	input_close(in);
	return cli_finish(EXIT_FINE);
}
