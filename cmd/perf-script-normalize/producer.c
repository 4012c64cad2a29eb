#include "cmd/perf-script-normalize/producer.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/output.h"
#include "common/proc/process.h"

/* perf.data starts with a magic word and the size of its header, which is 16 in pipe mode. */
enum { PIPE_HEADER_SIZE = 16, MAX_MESSAGE = 2000 };

#define PERFCOLLECT_TEXT "perf.data.txt"

/* The magic word is reversed in a file from a big-endian machine. */
static bool is_perf_data(struct view start)
{
	return view_starts_with(start, "PERFILE2") || view_starts_with(start, "2ELIFREP");
}

static bool is_pipe_mode(struct view start)
{
	return view_equal(view_first(start, PIPE_HEADER_SIZE), VIEW("PERFILE2\x10\0\0\0\0\0\0\0"));
}

/* A regular file that is not compressed, or the folder of `perf record --threads`. */
static bool perf_can_open(const char *path)
{
	struct stat status;
	char magic[8];

	if (strcmp(path, "-") == 0 || stat(path, &status) != 0)
		return false;
	if (!S_ISREG(status.st_mode))
		return S_ISDIR(status.st_mode);

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return false;

	bool is_whole = read(fd, magic, sizeof magic) == sizeof magic;

	close(fd);
	return is_whole && is_perf_data((struct view){ magic, sizeof magic });
}

static la_ssize_t read_for_archive(struct archive *zip, void *in, const void **block)
{
	struct view bytes = input_peek(in, 1);

	(void)zip;
	input_skip(in, bytes.len);
	*block = bytes.at;
	return (la_ssize_t)bytes.len;
}

static bool is_perfcollect_text(struct archive_entry *entry)
{
	struct view name = view_of(archive_entry_pathname(entry));

	return view_is(name, PERFCOLLECT_TEXT) || view_ends_with(name, "/" PERFCOLLECT_TEXT);
}

static void unpack_text(struct input *from, int to)
{
	struct archive *zip = archive_read_new();
	struct archive_entry *entry;

	archive_read_support_format_zip_streamable(zip);

	int status = archive_read_open(zip, from, NULL, read_for_archive, NULL);

	while (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
		status = archive_read_next_header(zip, &entry);
		if (status == ARCHIVE_EOF)
			die("%s: the zip file has no " PERFCOLLECT_TEXT
			    ", so it is not perfcollect's",
			    from->name);
		if (status >= ARCHIVE_WARN && is_perfcollect_text(entry)) {
			if (archive_read_data_into_fd(zip, to) == ARCHIVE_OK)
				return;
			break;
		}
	}
	die("%s: cannot unpack the zip file: %s", from->name,
	    archive_error_string(zip) ? archive_error_string(zip) : "it is cut");
}

/*
 * Naming a field that the recording lacks is an error, but a default one is dropped silently.
 * So this adds only fields that every recording has, and gets cpu and time where they exist.
 */
static void start_perf(struct producer *producer, const char *name, const char *path, int data,
		       struct perf_options options)
{
	char *forcing = options.force ? "--force" : NULL;
	char *argv[] = {
		"perf",
		"script",
		"-i",
		(char *)path,
		"-F",
		"+pid,+period,+ip,+sym,+dso",
		options.no_inline ? "--no-inline" : forcing,
		options.no_inline ? forcing : NULL,
		NULL,
	};
	int ends[2];

	process_pipe(ends);
	producer->perf = process_start(
		argv, NULL, (struct process_streams){ data, ends[1], producer->messages });
	if (producer->perf < 0)
		die("%s: reading perf.data needs perf (Debian's linux-perf), which cannot be run: "
		    "%s",
		    name, strerror(errno));
	close(ends[1]);
	producer->text = input_from_fd(ends[0], name);
}

/* perf can read pipe mode as it comes, but has to seek in file mode. */
static void pass_to_perf(struct producer *producer, struct input *in, struct perf_options options)
{
	int data;

	if (is_pipe_mode(in->window)) {
		data = feeder_start(&producer->feeder, in, copy_input);
		start_perf(producer, in->name, "-", data, options);
	} else {
		data = open_temporary();
		copy_input(in, data);
		start_perf(producer, in->name, "/dev/stdin", data, options);
	}
	close(data);
}

struct producer producer_start(const char *path, struct perf_options options)
{
	struct producer producer = { .messages = -1 };

	if (perf_can_open(path)) {
		producer.messages = open_temporary();
		start_perf(&producer, path, path, INHERIT, options);
		return producer;
	}

	struct input *in = input_open(path);
	struct view start = input_peek(in, PIPE_HEADER_SIZE);

	if (!is_perf_data(start) && !view_starts_with(start, "PK\3\4")) {
		producer.text = in;
		return producer;
	}
	producer.messages = open_temporary();
	if (is_perf_data(start))
		pass_to_perf(&producer, in, options);
	else
		producer.text =
			input_from_fd(feeder_start(&producer.feeder, in, unpack_text), in->name);
	input_close(in);
	return producer;
}

/* Adds the start of the messages, on one line. */
static void add_messages(struct buf *report, int messages)
{
	char bytes[MAX_MESSAGE];
	ssize_t len = pread(messages, bytes, sizeof bytes, 0);
	struct view rest = { bytes, (size_t)MAX(len, 0) };
	const char *separator = ": ";

	for (struct view word; (word = view_word(&rest)).len > 0; separator = " ")
		buf_add(buf_separate(report, separator), word);
}

void producer_finish(struct producer *producer, bool partial)
{
	int perf_status = producer->perf ? process_wait(producer->perf) : 0;
	struct buf report = { 0 };

	/* After perf has failed, a live recording could keep the feeder waiting for ever. */
	if (perf_status == 0)
		feeder_finish(&producer->feeder, producer->text->name, partial);
	else if (producer->feeder.pid)
		kill(producer->feeder.pid, SIGKILL);
	if (perf_status != 0) {
		buf_add_str(&report, "perf script ");
		process_describe(&report, perf_status);
	}
	if (producer->messages >= 0) {
		add_messages(&report, producer->messages);
		close(producer->messages);
	}
	/* perf says that pipe-mode data is cut, but exits with 0. */
	bool is_cut = view_find(buf_view(&report), "unexpected end of event stream");

	if ((perf_status != 0 || is_cut) && !partial)
		die("%s: %s", producer->text->name, buf_str(&report));
	if (report.len > 0)
		warning("%s: %s", producer->text->name, buf_str(&report));
}
