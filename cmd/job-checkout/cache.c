#include "cmd/job-checkout/cache.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "common/base/clock.h"
#include "common/base/intern.h"
#include "common/base/number.h"
#include "common/base/text.h"
#include "common/io/folder.h"

enum { NAME_LENGTH = 16, MOST_CHECKOUTS = 100, DEFAULT_MIB = 8192 };

/* Variables that tell of a terminal, a login or a run of CI, and so cannot change a build. */
#define PASSING_VARIABLES                                                                         \
	"_= PWD= OLDPWD= SHLVL= LINES= COLUMNS= NO_COLOR= DISPLAY= WINDOWID= MAKEFLAGS= "         \
	"MAKELEVEL= "                                                                             \
	"MFLAGS= TERM TMUX SSH_ DBUS_ XDG_SESSION_ INVOCATION_ID= JOURNAL_STREAM= SYSTEMD_ GIT_ " \
	"GITHUB_ ACTIONS_ RUNNER_ CI_ GITLAB_ PARALLEL_ PERFPIPE_"

struct entry {
	char *path;
	uint64_t size;
	double used;
};

static struct intern ours;

static const char *cache(void)
{
	static const char *folder;

	if (!folder)
		folder = cache_folder("checkouts");
	return folder;
}

static bool is_passing(struct view variable)
{
	FOR_WORDS (start, VIEW(PASSING_VARIABLES))
		if (view_equal(view_first(variable, start.len), start))
			return true;
	return false;
}

/* The time of a folder of programs changes when one of them is upgraded. */
static uint64_t hash_of_programs(struct view paths, char separator, mode_t kind)
{
	uint64_t hash = 0;
	struct stat file;

	for (struct view word; view_split(&paths, separator, &word);) {
		char *path = view_dup(word);

		if (path[0] == '/' && stat(path, &file) == 0 && (file.st_mode & S_IFMT) == kind &&
		    (file.st_mode & S_IXUSR))
			hash = XXH3_64bits_withSeed(&file.st_mtim, sizeof file.st_mtim, hash);
	}
	return hash;
}

/* A side that was built with other flags or tools than the other would not be its like. */
char *cache_entry(struct view description)
{
	uint64_t hash = hash_of_programs(view_of(getenv("PATH")), ':', S_IFDIR) +
			hash_of_programs(description, ' ', S_IFREG);

	for (char **variable = environ; *variable; variable++)
		if (!is_passing(view_of(*variable)))
			hash += XXH3_64bits(*variable, strlen(*variable));
	hash = XXH3_64bits_withSeed(description.at, description.len, hash);
	return text_printf("%s/%0*" PRIx64, cache(), NAME_LENGTH, hash);
}

size_t cache_tree_length(struct view path)
{
	struct view rest = path;

	if (!view_take(&rest, cache()) ||
	    !view_starts_with(view_after(rest, 1 + NAME_LENGTH), "/tree"))
		return 0;
	return strlen(cache()) + 1 + NAME_LENGTH + strlen("/tree");
}

static void write_number(const char *entry, const char *name, uint64_t number)
{
	file_write(text_printf("%s/%s", entry, name), view_of(text_printf("%" PRIu64, number)));
}

static bool read_number(const char *entry, const char *name, uint64_t *number)
{
	return parse_uint(view_of(file_read(text_printf("%s/%s", entry, name))), number);
}

int cache_lock(const char *entry)
{
	int whole = lock_folder(cache(), true); /* or it could be removed in between */

	make_folders(entry);

	int lock = lock_folder(entry, false);

	close(whole);
	intern_add(&ours, view_of(entry));
	if (lock >= 0)
		write_number(entry, "user", (uint64_t)getpgrp());
	return lock;
}

bool cache_is_built(const char *entry)
{
	uint64_t size;

	return read_number(entry, "built", &size);
}

void cache_set_built(const char *entry)
{
	write_number(entry, "built", size_on_disk(entry));
}

/* Its jobs run after job-checkout has ended, so a checkout is in use while that pipeline lives. */
static bool is_in_use(const char *entry)
{
	uint64_t group;

	return intern_find(&ours, view_of(entry)) != NOT_FOUND ||
	       (read_number(entry, "user", &group) && group > 1 && (pid_t)group != getpgrp() &&
		(kill(-(pid_t)group, 0) == 0 || errno == EPERM));
}

static struct entry entry_of(const char *name)
{
	struct entry entry = { .path = text_printf("%s/%s", cache(), name) };
	struct stat file;

	if (stat(text_printf("%s/user", entry.path), &file) == 0)
		entry.used = timespec_seconds(file.st_mtim);
	if (!read_number(entry.path, "built", &entry.size))
		entry.size = size_on_disk(entry.path);
	return entry;
}

static int newest_first(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return ORDER(b->used, a->used);
}

static void remove_entry(const char *entry)
{
	char *built = text_printf("%s/built", entry);
	int lock = lock_folder(entry, false);

	if (lock >= 0 && !is_in_use(entry)) {
		remove_all(built);
		remove_all(entry);
	}
	close(lock);
}

void cache_trim(void)
{
	const char *bound = getenv("PERFPIPE_CACHE_MIB");
	uint64_t mib = DEFAULT_MIB, size = 0;
	ARRAY(struct entry) entries = { 0 };
	int lock = lock_folder(cache(), true);
	DIR *folder = fdopendir(lock);

	if (bound && !parse_uint(view_of(bound), &mib))
		die("PERFPIPE_CACHE_MIB: %s is not a whole number", quoted(view_of(bound)));
	if (!folder)
		die_errno("%s", cache());
	for (struct dirent *file; (file = readdir(folder));)
		if (strlen(file->d_name) == NAME_LENGTH)
			ARRAY_PUSH(entries, entry_of(file->d_name));
	ARRAY_SORT(entries, newest_first);
	for (size_t i = 0; i < entries.len; i++) {
		size += entries.at[i].size;
		if (i >= MOST_CHECKOUTS || size >> 20 >= mib)
			remove_entry(entries.at[i].path);
	}
	closedir(folder);
}
