#include "cmd/job-checkout/build.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "cmd/job-checkout/cache.h"
#include "cmd/job-checkout/paths.h"
#include "cmd/job-checkout/tree.h"
#include "common/base/text.h"
#include "common/io/folder.h"
#include "common/io/output.h"
#include "common/proc/stop.h"

enum { SHOWN_BYTES = 2000 };

static char *log_of(const struct checkout *checkout)
{
	return text_printf("%s/build.log", checkout->entry);
}

/* The build holds the lock too, so that a later run waits for what is left of one that was killed.
 */
static void start_script(struct checkout *checkout, const char *script, const char *cwd,
			 const char *log)
{
	int here = open(".", O_PATH | O_CLOEXEC), nothing = open_nothing();
	int fd = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	if (fd < 0)
		die_errno("%s", log);
	if (chdir(cwd) != 0)
		die_errno("cannot build in %s", cwd);
	fcntl(checkout->lock, F_SETFD, 0);
	child_start_script(&checkout->build, script, (struct process_streams){ nothing, fd, fd });
	fcntl(checkout->lock, F_SETFD, FD_CLOEXEC);
	if (fchdir(here) != 0)
		die_errno("cannot return to the current folder");
	close(here);
	close(nothing);
	close(fd);
}

static void start(struct checkout *checkout, const struct repository *repository,
		  const struct build_options *options)
{
	char *cwd =
		text_printf("%s/%s", checkout->folder, checkout->commit ? repository->prefix : "");
	char *log = log_of(checkout);
	struct buf script = { 0 };

	if (checkout->commit) {
		remove_all(checkout->folder);
		tree_check_out(repository, checkout->commit, checkout->tree, checkout->folder);
		make_folders(cwd);
		add_turned_script(&script, repository, view_of(checkout->script), checkout->folder);
	} else {
		buf_add_str(&script, checkout->script);
	}
	if (script.len > 0 && !options->is_quiet)
		warning("building %s; log: %s", checkout->title, log);
	start_script(checkout, script.len > 0 ? buf_str(&script) : ":", cwd, log);
	checkout->deadline = options->timeout > 0 ? now() + options->timeout : INFINITY;
}

/* From the start of a line. */
static void show_end_of(const char *log)
{
	int fd = open(log, O_RDONLY | O_CLOEXEC);
	off_t from = lseek(fd, 0, SEEK_END) - SHOWN_BYTES;
	char bytes[SHOWN_BYTES];
	ssize_t len = pread(fd, bytes, sizeof bytes, MAX(from, 0));
	struct view end = { bytes, (size_t)MAX(len, 0) }, cut;
	struct buf text = { 0 };

	if (from > 0)
		view_split(&end, '\n', &cut);
	text_add_printable(&text, view_trim(end));
	if (text.len > 0)
		buf_add_char(&text, '\n');
	write_all(STDERR_FILENO, buf_view(&text));
	close(fd);
}

static void finish(struct checkout *checkout, const struct build_options *options)
{
	enum ending ending = child_await(&checkout->build, checkout->deadline);
	int status = child_finish(&checkout->build, stop_signal());
	char *log = log_of(checkout);
	struct buf how = { 0 };

	stop_die_if_signalled();
	if (ending == TIMED_OUT)
		buf_printf(&how, "was stopped after %g s (see --build-timeout)", options->timeout);
	else if (status != 0)
		process_describe(&how, status);
	if (how.len > 0)
		checkout->failure = text_printf("%s does not build: the script %s; its log is %s",
						checkout->title, buf_str(&how), log);
	else if (checkout->commit)
		cache_set_built(checkout->entry);
	if (checkout->failure && !options->skips_unbuilt) {
		show_end_of(log);
		die("%s", checkout->failure);
	}
	close(checkout->lock);
}

void build_all(struct checkout *checkouts, size_t count, const struct repository *repository,
	       const struct build_options *options)
{
	size_t *running = allocate(count, sizeof *running), started = 0, finished = 0;

	for (size_t i = 0; i < count; i++) {
		struct checkout *checkout = &checkouts[i];

		while (started - finished >= options->parallel)
			finish(&checkouts[running[finished++]], options);
		checkout->lock = cache_lock(checkout->entry);
		if (checkout->lock < 0) {
			while (finished <
			       started) /* the other run may be waiting for one of them */
				finish(&checkouts[running[finished++]], options);
			if (!options->is_quiet)
				warning("waiting for another run, which is building %s",
					checkout->title);
			while ((checkout->lock = cache_lock(checkout->entry)) < 0) {
				poll_until(NULL, 0, now() + 0.1);
				stop_die_if_signalled();
			}
		}
		if (cache_is_built(checkout->entry)) {
			close(checkout->lock);
			continue;
		}
		cache_trim();
		start(checkout, repository, options);
		running[started++] = i;
	}
	while (finished < started)
		finish(&checkouts[running[finished++]], options);
	if (started > 0)
		cache_trim();
}
