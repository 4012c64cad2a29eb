#include "common/stream/schema.h"

static bool has_any_of(struct view text, const char *bytes)
{
	for (; *bytes; bytes++)
		if (memchr(text.at, *bytes, text.len))
			return true;
	return false;
}

/* Whether a cell that is no number was meant as one: NaN, or 1,5 or 12% from a spreadsheet. */
static bool resembles_number(struct view cell)
{
	for (size_t i = 0; i < cell.len; i++)
		if (!has_any_of((struct view){ cell.at + i, 1 }, "0123456789+-.,%'\" "))
			return view_is_one_of(cell, "nan -nan inf +inf -inf infinity -infinity");
	return has_any_of(cell, "0123456789") && has_any_of(cell, ",%'\"");
}

void survey_add(struct survey *survey, struct view cell)
{
	enum { LONGEST_NUMBER = 400 };
	double number;

	if (view_trim(cell).len == 0)
		return;
	if (parse_real(cell, &number) || (cell.len <= LONGEST_NUMBER && resembles_number(cell)))
		survey->numbers++;
	else if (cell.len <= 4 && view_is_one_of(cell, "- ? na n/a #n/a null"))
		survey->placeholders++;
	else
		survey->words++;
}

enum position schema_position(const struct header *header, size_t column)
{
	size_t status = header_find_status(header);

	if (status == NOT_FOUND)
		return IN_PLAIN_TABLE;
	if (column < status)
		return AMONG_LABELS;
	return column <= status + 1 ? IN_OUTCOME : AMONG_MEASURES;
}

bool is_run_label(struct view name)
{
	return view_is_one_of(name, "iteration seed file");
}

bool is_sample_label(struct view name)
{
	return is_run_label(name) || view_is_one_of(name, "sample script_iteration");
}

bool is_serial_number(struct view name)
{
	return view_is_one_of(name, "pid tid gc");
}

enum role schema_role(struct view name, enum position position, struct survey seen)
{
	bool has_text = seen.words + seen.placeholders > 0 && !survey_is_numeric(seen);

	if (position == AMONG_LABELS)
		return is_sample_label(name) ? ROLE_SAMPLE : ROLE_KEY;
	if (position == IN_OUTCOME)
		return ROLE_OUTCOME;
	if (view_is(name, TRAITS_COLUMN))
		return ROLE_TEXT;
	if (has_text && unit_of(name) == UNIT_NONE)
		return position == IN_PLAIN_TABLE ? ROLE_KEY : ROLE_TEXT;
	if (is_sample_label(name))
		return ROLE_SAMPLE;
	if (is_serial_number(name) || view_is_one_of(name, "exit_code signal cpu id version"))
		return ROLE_IDENTIFIER;
	if (view_is_one_of(name, "command dir trace_file stdout stderr dump"))
		return ROLE_TEXT;
	return ROLE_METRIC;
}

size_t schema_find_work(const struct header *header)
{
	bool is_gc_summary = header_find(header, VIEW("pause_total_ms")) != NOT_FOUND;

	return is_gc_summary ? header_find(header, VIEW("gc_count")) : NOT_FOUND;
}

size_t schema_find_traits(const struct header *header)
{
	size_t column = intern_find(&header->names, VIEW(TRAITS_COLUMN));

	if (column == NOT_FOUND || schema_position(header, column) == AMONG_LABELS)
		return NOT_FOUND;
	return column;
}

/* If the name is `word`, or ends in it after an underscore, removes that and returns true. */
static bool take_last_word(struct view *name, const char *word)
{
	size_t len = strlen(word);

	if (name->len < len ||
	    !view_equal_nocase(view_after(*name, name->len - len), view_of(word)))
		return false;
	if (name->len > len && name->at[name->len - len - 1] != '_')
		return false;
	name->len -= MIN(name->len, len + 1);
	return true;
}

static bool ends_in(struct view name, const char *word)
{
	return name.len > strlen(word) && take_last_word(&name, word);
}

enum unit unit_of(struct view name)
{
	/* What tsv-stats calls a count of a column's cells. */
	if ((view_starts_with(name, "count_") && !view_is(name, "count_per_s")) ||
	    view_starts_with(name, "distinct_"))
		return UNIT_NONE;
	/* Downwards, as _per_s also ends in _s. */
	for (enum unit unit = UNIT_PER_S; unit > UNIT_NONE; unit--)
		if (ends_in(name, unit_name(unit)))
			return unit;
	return view_is(name, "pct") ? UNIT_PCT : UNIT_NONE;
}

static void apply_trait(struct traits *traits, struct view trait)
{
	double step;

	if (parse_real(trait, &step) && step > 0)
		traits->resolution = step;
	if (view_is_one_of(trait, "higher lower"))
		traits->higher_is_better = view_is_one_of(trait, "higher");
	for (enum unit unit = UNIT_NONE; unit <= UNIT_SAMPLES; unit++)
		if (view_is(trait, unit_name(unit)))
			traits->unit = unit;
}

struct traits schema_traits(struct view name, struct view stated)
{
	struct traits traits = { .unit = unit_of(name) };

	traits.higher_is_better = traits.unit == UNIT_PER_S || view_is_one_of(name, "contexts");
	for (struct view word; (word = view_word(&stated)).len > 0;) {
		struct view trait = view_after(word, name.len);

		if (view_equal_nocase(view_first(word, name.len), name) && view_take(&trait, "="))
			apply_trait(&traits, trait);
	}
	return traits;
}

static void state(struct buf *cell, struct view name, const char *trait)
{
	buf_separate(cell, " ");
	buf_printf(cell, "%.*s=%s", VIEW_ARGS(name), trait);
}

void schema_state_traits(struct buf *cell, struct view name, struct traits traits)
{
	struct traits told = schema_traits(name, VIEW(""));

	if (traits.unit != told.unit)
		state(cell, name, unit_name(traits.unit));
	if (traits.higher_is_better != told.higher_is_better)
		state(cell, name, traits.higher_is_better ? "higher" : "lower");
	if (traits.resolution > 0) {
		state(cell, name, "");
		buf_add_real(cell, traits.resolution, 3);
	}
}

static bool take_any_last_word(struct view *name, const char *const *words)
{
	for (; *words; words++)
		if (take_last_word(name, *words))
			return true;
	return false;
}

bool may_reach_zero(struct view name)
{
	static const char *const units[] = { "bytes", "per_op", "kb",  "mb", "gb",
					     "kib",   "mib",    "gib", NULL };
	static const char *const allocations[] = { "alloc",      "allocs",      "allocated",
						   "allocation", "allocations", NULL };

	if (ends_in(name, "count"))
		return true;
	while (take_any_last_word(&name, units))
		;
	return take_any_last_word(&name, allocations);
}
