#include "cmd/perf-script-normalize/debug_info.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/intern.h"
#include "common/base/number.h"
#include "common/io/lines.h"
#include "common/proc/process.h"
#include "common/profile/names.h"

enum { NAMES, MODULES, SOURCES, LISTS };

enum { MOST_HELPERS = 64 };

/* An addr2line that answers for one module. It ends with us. */
struct helper {
	struct input *answers; /* NULL if there is none */
	int socket;
	ARRAY(Elf64_Phdr) segments;
};

static struct intern frames;
static MAP(struct helper) helpers;    /* by module */
static ARRAY(struct view) expansions; /* LISTS for each frame, each ending in ';' */
static struct arena arena;
static struct stat recorded; /* zeroed if that is not known */

void debug_info_start(const char *recording)
{
	if (strcmp(recording, "-") != 0 && stat(recording, &recorded) == 0 &&
	    !S_ISREG(recorded.st_mode))
		recorded = (struct stat){ 0 };
}

static bool has_changed(const char *path)
{
	struct stat now;

	if (recorded.st_mtime == 0 || stat(path, &now) != 0)
		return false;
	return now.st_mtime != recorded.st_mtime ? now.st_mtime > recorded.st_mtime
						 : now.st_mtim.tv_nsec > recorded.st_mtim.tv_nsec;
}

static void read_segments(struct helper *helper, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Elf64_Ehdr file;
	Elf64_Phdr segment;
	bool is_elf = read(fd, &file, sizeof file) == sizeof file &&
		      memcmp(file.e_ident, ELFMAG, SELFMAG) == 0 &&
		      file.e_ident[EI_CLASS] == ELFCLASS64;

	for (size_t i = 0; is_elf && i < file.e_phnum; i++)
		if (pread(fd, &segment, sizeof segment,
			  (off_t)(file.e_phoff + i * sizeof segment)) == sizeof segment &&
		    segment.p_type == PT_LOAD)
			ARRAY_PUSH(helper->segments, segment);
	close(fd);
}

/* The system's libraries are slow to look into, and not what the user can change. */
static struct helper start_helper(const char *path)
{
	static size_t count;
	struct helper helper = { 0 };
	int ends[2], nothing;

	if (*path == '/' && !view_starts_with(view_of(path), "/usr/lib") &&
	    !view_starts_with(view_of(path), "/lib") && count < MOST_HELPERS)
		read_segments(&helper, path);
	if (helper.segments.len == 0)
		return helper;
	if (has_changed(path)) {
		warning("%s has changed since the recording, so its inlined frames and lines are "
			"missing",
			path);
		return helper;
	}
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		die_errno("cannot make a socket");
	nothing = open_nothing();
	if (process_start((char *[]){ "addr2line", "-afiC", "-e", (char *)path, NULL }, NULL,
			  (struct process_streams){ ends[1], ends[1], nothing }) < 0 &&
	    count == 0)
		warning("addr2line cannot be run, so inlined frames are missing; install binutils");
	close(ends[1]);
	close(nothing);
	count++;
	helper.socket = ends[0];
	helper.answers = input_from_fd(ends[0], "addr2line");
	return helper;
}

/* A function and its FILE:LINE. The first is the innermost. */
typedef ARRAY(struct frame_cells) levels;

static struct view source_in(struct view line)
{
	const char *remark = view_find(line, " (discriminator");

	if (remark)
		line = view_between(line.at, remark);
	if (view_starts_with(line, "??") || view_starts_with(line, ":") || view_find(line, ";"))
		return VIEW("");
	line.len -= view_ends_with(line, ":?") || view_ends_with(line, ":0") ? 2 : 0;
	return arena_copy(&arena, line);
}

/*
 * GNU's addr2line names a function of Go rightly only the second time. The address 0 marks the end
 * of the answer, and its own answer is passed over with the next.
 */
static void ask(struct helper *helper, uint64_t address, levels *found)
{
	char *question = text_printf("%" PRIx64 "\n%" PRIx64 "\n0\n", address, address);
	bool is_sent = send(helper->socket, question, strlen(question), MSG_NOSIGNAL) > 0;
	size_t headings = 0;
	struct view line;

	free(question);
	while (is_sent && headings < 3 && read_line(helper->answers, &line)) {
		if (view_starts_with(line, "0x")) {
			headings++;
		} else if (headings == 2) {
			struct frame_cells level = { .name = arena_copy(&arena, line) };

			if (read_line(helper->answers, &line))
				level.source = source_in(line);
			ARRAY_PUSH(*found, level);
		}
	}
}

/* perf gives an offset in the file, and for a caller that of the instruction after the call. */
static void expand(struct view name, struct view module, bool is_caller)
{
	static struct buf lists[LISTS];
	struct helper *helper = MAP_ADD(helpers, module, start_helper(view_dup(module)));
	struct view address;
	levels found = { 0 };
	uint64_t offset = 0;

	view_split(&name, ' ', &address);
	parse_hex(address, &offset);
	offset -= is_caller;
	for (size_t i = 0; i < helper->segments.len && found.len == 0; i++) {
		const Elf64_Phdr *segment = &helper->segments.at[i];

		if (offset - segment->p_offset < segment->p_filesz)
			ask(helper, offset - segment->p_offset + segment->p_vaddr, &found);
	}
	if (found.len == 0)
		ARRAY_PUSH(found, (struct frame_cells){ 0 });
	found.at[found.len - 1].name = name;
	for (size_t list = 0; list < LISTS; list++) {
		lists[list].len = 0;
		for (size_t i = found.len; i-- > 0;) {
			struct view cells[LISTS] = { found.at[i].name, module, found.at[i].source };

			(list == NAMES ? buf_add_frame : buf_add)(&lists[list], cells[list]);
			buf_add_char(&lists[list], ';');
		}
		ARRAY_PUSH(expansions, arena_copy(&arena, buf_view(&lists[list])));
	}
	free(found.at);
}

struct perf_frames debug_info_expand(struct perf_frames given, struct view *sources)
{
	static struct buf lists[LISTS], key;
	struct view names = given.stack, name, module;

	for (size_t list = 0; list < LISTS; list++)
		lists[list].len = 0;
	while (given.stack.len > 0 && view_split(&names, ';', &name)) {
		if (!view_split(&given.modules, ';', &module))
			module = VIEW("");
		buf_format(&key, "%d;%.*s;%.*s", names.len > 0, VIEW_ARGS(name), VIEW_ARGS(module));

		size_t number = intern_add(&frames, buf_view(&key));

		if (number * LISTS == expansions.len)
			expand(name, module, names.len > 0);
		for (size_t list = 0; list < LISTS; list++)
			buf_add(&lists[list], expansions.at[number * LISTS + list]);
	}
	for (size_t list = 0; list < LISTS; list++)
		lists[list].len -= lists[list].len > 0;
	*sources = buf_view(&lists[SOURCES]);
	return (struct perf_frames){ buf_view(&lists[NAMES]), buf_view(&lists[MODULES]),
				     .detail = given.detail };
}
