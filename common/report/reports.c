#include "common/report/reports.h"

#include "common/io/output.h"
#include "common/proc/pipeline.h"

/* `file` is NULL for standard output. */
static struct pipeline emitter(const struct reports *reports, const char *name, const char *file)
{
	struct pipeline pipeline = { .to = file ? text_printf("%s/%s", reports->folder, file)
						: NULL };

	STAGE(&pipeline, name, reports->rows, file || reports->no_fail ? "--no-fail" : NULL);
	if (strcmp(name, "junit-emit") != 0) {
		pipeline_option(&pipeline, "--title", file ? reports->title : NULL);
		pipeline_option(&pipeline, "--causes", reports->causes);
		pipeline_option(&pipeline, "--commits", reports->commits);
	}
	return pipeline;
}

static int write_files(const struct reports *reports, bool is_quiet)
{
	static const char *const files[][2] = { { "html-emit", "report.html" },
						{ "markdown-emit", "comment.md" },
						{ "junit-emit", "junit.xml" } };
	int worst = EXIT_FINE;

	for (size_t i = reports->has_page; i < LENGTH_OF(files); i++) {
		struct pipeline pipeline = emitter(reports, files[i][0], files[i][1]);

		pipeline.is_quiet = is_quiet;

		int status = pipeline_run(&pipeline);

		worst = MAX(worst, status);
	}
	return worst;
}

int reports_write(const struct reports *reports)
{
	int of_files = write_files(reports, false);
	struct pipeline summary = emitter(reports, "summary-emit", NULL);
	int status = pipeline_run(&summary);
	struct view folder = view_of(reports->folder), within = folder;
	const char *here = getenv("PWD");

	if (here && view_take(&within, here) && view_take(&within, "/"))
		folder = within;
	if (!is_dry_run && of_files == EXIT_FINE)
		buf_printf(&standard_output.buf, "report: %.*s/report.html\n", VIEW_ARGS(folder));
	return reports->has_trouble ? EXIT_TROUBLE : MAX(status, of_files);
}

void reports_give_up(const struct reports *reports, const char *output)
{
	write_files(&(struct reports){ .folder = reports->folder,
				       .title = reports->title,
				       .rows = output },
		    true);
	die("nothing was judged");
}
