#include "cmd/stack-fold/profile.h"

#include "common/io/lines.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct profile profile_start(const struct tsv_reader *in, const struct fold_options *options)
{
	struct profile profile = { .options = *options };
	bool by_detail = options->by == BY_DETAIL;

	if (in->header.width == 1 && tsv_find(in, "stack") == NOT_FOUND && !by_detail)
		die_at_line(in->input, "no column \"stack\"; perf's text goes through "
				       "perf-script-normalize first");
	profile.column.stack = by_detail ? NOT_FOUND : tsv_require(in, "stack");
	profile.column.detail = by_detail ? tsv_require(in, "detail") : NOT_FOUND;
	profile.column.modules = by_detail ? NOT_FOUND : tsv_find(in, "modules");
	if (options->by == BY_MODULE)
		tsv_require(in, "modules");
	/* Tidying needs the comm only to know Java. */
	profile.column.comm =
		options->per != PER_NONE || options->style.tidy ? tsv_find(in, "comm") : NOT_FOUND;
	profile.column.pid = options->per >= PER_PROCESS ? tsv_require(in, "pid") : NOT_FOUND;
	profile.column.tid = options->per == PER_THREAD ? tsv_require(in, "tid") : NOT_FOUND;
	profile.column.period = options->count_samples ? NOT_FOUND : tsv_find(in, "period");
	/* Rows that are already folded can be folded again, such as by function. */
	if (!options->count_samples && profile.column.period == NOT_FOUND)
		profile.column.period = tsv_find(in, "weight");
	return profile;
}

static void add_id(struct buf *key, const char *separator, struct view id)
{
	buf_separate(key, separator);
	buf_add(key, id.len > 0 ? id : VIEW("?"));
}

static void add_owner(struct buf *key, const struct profile *profile, const struct tsv_reader *in)
{
	enum owner per = profile->options.per;

	if (per >= PER_COMM)
		buf_add(key, tsv_cell(in, profile->column.comm));
	if (per >= PER_PROCESS)
		add_id(key, "-", tsv_cell(in, profile->column.pid));
	if (per == PER_THREAD)
		add_id(key, "/", tsv_cell(in, profile->column.tid));
	for (size_t i = 0; i < key->len; i++) {
		if (key->at[i] == ';')
			key->at[i] = ':';
		else if (key->at[i] == ' ' && profile->options.style.tidy)
			key->at[i] = '_';
	}
	buf_add_char(key, ';');
}

static void add_frames(struct buf *key, const struct profile *profile, const struct tsv_reader *in)
{
	struct view symbols = tsv_cell(in, profile->column.stack);
	struct view modules = tsv_cell(in, profile->column.modules);
	struct name_style style = profile->options.style;
	bool has_modules = modules.len > 0;
	size_t start = key->len;

	if (symbols.len == 0)
		return;
	style.is_java = view_starts_with(tsv_cell(in, profile->column.comm), "java");
	for (struct view symbol; view_split(&symbols, ';', &symbol);) {
		struct view module = VIEW("");

		if (has_modules && !view_split(&modules, ';', &module))
			tsv_die_at(in, profile->column.modules,
				   "fewer entries than stack has frames");
		if (profile->options.by == BY_MODULE) {
			buf_add(key, module.len > 0 ? module : VIEW("[unknown]"));
			buf_add_char(key, ';');
		} else {
			add_frame_name(key, symbol, module, &style);
		}
	}
	if (has_modules && modules.at)
		tsv_die_at(in, profile->column.modules, "more entries than stack has frames");
	if (key->len > start)
		key->len--;
}

static size_t add_key(struct profile *profile, const struct tsv_reader *in)
{
	struct buf *key = &profile->scratch;

	key->len = 0;
	add_owner(key, profile, in);
	if (profile->options.by == BY_DETAIL)
		buf_add(key, tsv_cell(in, profile->column.detail));
	else
		add_frames(key, profile, in);

	size_t number = intern_add(&profile->keys, buf_view(key));

	if (number == profile->weights.len)
		ARRAY_PUSH(profile->weights, 0);
	return number;
}

/* At 128 bits, two different samples are less likely to match than the hardware is to err. */
static XXH128_hash_t digest_of_sample(struct profile *profile, const struct tsv_reader *in)
{
	const size_t columns[] = {
		profile->column.comm,  profile->column.pid,     profile->column.tid,
		profile->column.stack, profile->column.modules, profile->column.detail,
	};
	struct buf *cells = &profile->scratch;

	cells->len = 0;
	for (size_t i = 0; i < LENGTH_OF(columns); i++) {
		if (columns[i] != NOT_FOUND)
			buf_add(cells, in->raw[columns[i]]);
		buf_add_char(cells, '\t');
	}
	return XXH3_128bits(cells->at, cells->len);
}

void profile_add(struct profile *profile, const struct tsv_reader *in)
{
	XXH128_hash_t digest = digest_of_sample(profile, in);
	size_t number = intern_add(&profile->digests, KEY_OF(digest));
	uint64_t weight;

	if (number == profile->key_of_digest.len)
		ARRAY_PUSH(profile->key_of_digest, add_key(profile, in));
	if (!tsv_uint(in, profile->column.period, &weight))
		weight = 1;
	profile->weights.at[profile->key_of_digest.at[number]] += weight;
}

void profile_clear(struct profile *profile)
{
	intern_free(&profile->keys);
	intern_free(&profile->digests);
	free(profile->weights.at);
	free(profile->key_of_digest.at);
	buf_free(&profile->scratch);
	*profile = (struct profile){ .options = profile->options, .column = profile->column };
}
