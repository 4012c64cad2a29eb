#include "cmd/stack-fold/profile.h"

#include "common/io/lines.h"

static void list_key_columns(struct profile *profile)
{
	const size_t columns[MAX_KEY_COLUMNS] = {
		profile->column.pid,   profile->column.tid,     profile->column.comm,
		profile->column.stack, profile->column.modules, profile->column.detail,
	};

	for (size_t i = 0; i < MAX_KEY_COLUMNS; i++)
		if (columns[i] != NOT_FOUND)
			profile->column.of_key[profile->column.key_count++] = columns[i];
}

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
	list_key_columns(&profile);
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

void profile_add(struct profile *profile, const struct tsv_reader *in)
{
	digest sample = digest_of(in->raw, profile->column.of_key, profile->column.key_count);
	size_t *key = digests_find(&profile->digests, sample);
	uint64_t weight;

	if (*key == NOT_FOUND)
		*key = add_key(profile, in);
	if (!tsv_uint(in, profile->column.period, &weight))
		weight = 1;
	profile->weights.at[*key] += weight;
}

void profile_clear(struct profile *profile)
{
	intern_free(&profile->keys);
	digests_free(&profile->digests);
	free(profile->weights.at);
	buf_free(&profile->scratch);
	*profile = (struct profile){ .options = profile->options, .column = profile->column };
}
