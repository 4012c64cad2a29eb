/* perf-script-normalize: turn perf's output, whatever its fields, into sample rows. */
#include "cmd/perf-script-normalize/debug_info.h"
#include "cmd/perf-script-normalize/producer.h"
#include "common/io/cli.h"
#include "common/pipe/tsv_writer.h"
#include "common/profile/perf_text.h"

#define COLUMNS "time_s pid tid cpu comm event period stack modules detail"

static struct script_options script;
static bool force, debug_info;

static const struct cli_option options[] = {
	{ "addresses", 0, NULL, "name [unknown] frames by their address",
	  CLI_FLAG(&script.style.addresses) },
	{ "source-lines", 0, NULL, "add :FILE:LINE to frames, where the text has them",
	  CLI_FLAG(&script.style.source_lines) },
	{ "debug-info", 0, NULL, "find perf.data's inlined frames and sources with addr2line",
	  CLI_FLAG(&debug_info) },
	{ "lone-pid", 0, NULL, "take a single id as the pid, not the tid",
	  CLI_FLAG(&script.lone_id_is_pid) },
	{ "partial", 0, NULL, "only warn of damage and of unknown lines",
	  CLI_FLAG(&script.partial) },
	{ "force", 0, NULL, "let perf read another user's perf.data", CLI_FLAG(&force) },
	{ 0 },
};

static const struct cli_program program = {
	.name = "perf-script-normalize",
	.summary = "turn perf script text, perf.data or a perfcollect zip into samples",
	.operands = "[FILE]",
	.example = "perf-script-normalize perf.data | stack-fold | flame-emit > flame.svg",
	.options = options,
};

static void *start_rows(void *model, struct output *output)
{
	struct tsv_writer *out = duplicate(model, sizeof *out);

	out->output = output;
	return out;
}

static void add_row(void *out, const struct perf_sample *sample)
{
	struct perf_frames frames = perf_sample_frames(sample);
	struct view sources = { 0 };

	if (debug_info)
		frames = debug_info_expand(frames, &sources);
	tsv_put_all(out, sample->cells, PERF_CELLS);
	tsv_put(out, frames.stack);
	tsv_put(out, frames.modules);
	tsv_put(out, frames.detail);
	if (debug_info)
		tsv_put(out, sources);
	tsv_end_row(out);
}

int main(int argc, char **argv)
{
	const char *path = cli_files(cli_parse(&program, argc, argv), 0).at[0];
	struct producer producer = producer_start(path, (struct perf_options){ force, debug_info });

	if (debug_info && !producer.perf)
		die("%s: --debug-info is for perf.data, and this is text", producer.text->name);
	script.style.after_address = debug_info;
	debug_info_start(path);

	struct tsv_writer out = tsv_stdout_words(debug_info ? COLUMNS " sources" : COLUMNS);
	uint64_t samples =
		read_perf_text(producer.text, &script,
			       (struct sample_sink){ &out, start_rows, add_row, .stop = free });

	producer_finish(&producer, script.partial);
	/* A perf that failed earlier in the pipeline leaves no other sign. */
	if (samples == 0)
		die("%s: no samples", producer.text->name);
	return cli_finish(EXIT_FINE);
}
