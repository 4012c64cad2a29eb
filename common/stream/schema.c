#include "common/stream/schema.h"

#include "common/stream/migration.h"

static const char *const role_names[] = {
	[ROLE_KEY] = "key",
	[ROLE_RUN] = "run",
	[ROLE_SAMPLE] = "sample",
	[ROLE_IDENTIFIER] = "id",
	[ROLE_TEXT] = "text",
	[ROLE_METRIC] = "metric",
	[ROLE_KEY_OR_RUN] = "key|run",
};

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
	if (parse_real(cell, &number) || (cell.len <= LONGEST_NUMBER && resembles_number(cell))) {
		survey->has_numbers = true;
	} else if (cell.len <= 4 && view_is_one_of(cell, "- ? na n/a #n/a null")) {
		survey->has_placeholders = true;
	} else {
		survey->has_words = true;
		survey->starts_with_word |= !survey->has_numbers;
	}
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

bool is_sample_label(struct view name)
{
	return view_is_one_of(name, "iteration sample script_iteration");
}

/*
 * A stray word leaves a measure a metric, so that it is refused: as text, the column would go
 * unjudged. A key may be a number now and then, and a wrong key cannot hide a change.
 */
static bool holds_text(const struct header *header, size_t column, struct survey seen)
{
	if (!seen.has_numbers)
		return seen.has_words || seen.has_placeholders;
	return schema_position(header, column) == IN_PLAIN_TABLE &&
	       (seen.starts_with_word || (seen.has_words && column == 0 && header->width > 1));
}

enum role schema_role(const struct header *header, size_t column, struct view stated,
		      struct survey seen)
{
	struct view name = header_name(header, column);
	enum position position = schema_position(header, column);
	struct traits declared = schema_traits(name, stated);
	enum role role = schema_traits_in(header, name, stated).role;

	if (position == AMONG_LABELS && role != ROLE_RUN && role != ROLE_KEY_OR_RUN)
		role = declared.role;
	if (role == ROLE_UNDECLARED && is_sample_label(name))
		role = view_is_one_of(name, "iteration") ? ROLE_RUN : ROLE_SAMPLE;
	if (position == AMONG_LABELS)
		return role == ROLE_RUN || role == ROLE_SAMPLE || role == ROLE_KEY_OR_RUN
			       ? role
			       : ROLE_KEY;
	if (position == IN_OUTCOME)
		return ROLE_OUTCOME;
	if (view_is(name, TRAITS_COLUMN))
		return ROLE_TEXT;
	if (declared.role == ROLE_UNDECLARED && declared.unit == UNIT_NONE &&
	    holds_text(header, column, seen))
		return position == IN_PLAIN_TABLE ? ROLE_KEY : ROLE_TEXT;
	return role == ROLE_UNDECLARED ? ROLE_METRIC : role;
}

size_t schema_find_work(const struct header *header, struct view stated)
{
	for (size_t column = 0; column < header->width; column++)
		if (schema_traits_in(header, header_name(header, column), stated).counts_work)
			return column;
	return NOT_FOUND;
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
	if (view_is_one_of(trait, "higher lower")) {
		traits->higher_is_better = view_is_one_of(trait, "higher");
		traits->states_direction = true;
	}
	for (enum unit unit = UNIT_NONE; unit <= UNIT_SAMPLES; unit++)
		if (view_is(trait, unit_name(unit)))
			traits->unit = unit;
	for (enum role role = ROLE_KEY; role < LENGTH_OF(role_names); role++)
		if (view_is(trait, role_names[role]))
			traits->role = role;
	traits->counts_work |= view_is(trait, "work");
}

/* A name may hold commas itself, so the list is not split. */
static bool is_among(struct view name, struct view names)
{
	for (struct view first; names.len >= name.len; view_split(&names, ',', &first)) {
		if (view_equal_nocase(view_first(names, name.len), name) &&
		    (names.len == name.len || names.at[name.len] == ','))
			return true;
		if (names.len == 0)
			break;
	}
	return false;
}

void schema_apply(struct traits *traits, struct view name, struct view stated)
{
	struct view trait;

	FOR_WORDS (names, stated)
		if (view_split_last(&names, '=', &trait) && is_among(name, names))
			apply_trait(traits, trait);
}

struct traits schema_traits(struct view name, struct view stated)
{
	struct traits traits = { .unit = unit_of(name) };

	traits.higher_is_better = traits.unit == UNIT_PER_S;
	schema_apply(&traits, name, stated);
	return traits;
}

struct traits schema_traits_in(const struct header *header, struct view name, struct view stated)
{
	struct traits traits = schema_traits(name, migration_traits(header, name));

	schema_apply(&traits, name, stated);
	return traits;
}

static void state(struct buf *cell, struct view name, const char *trait)
{
	buf_printf(buf_separate(cell, " "), "%.*s=%s", VIEW_ARGS(name), trait);
}

/* Neighbours of one role share a word, as in "pid,tid=id". */
static void state_role(struct buf *cell, struct view name, const char *role)
{
	struct view before = buf_view(cell);
	size_t ending = strlen(role) + 1;

	if (before.len <= ending || !view_ends_with(before, role) ||
	    before.at[before.len - ending] != '=') {
		state(cell, name, role);
		return;
	}
	cell->len -= ending;
	buf_printf(cell, ",%.*s=%s", VIEW_ARGS(name), role);
}

void schema_state_traits(struct buf *cell, struct view name, struct traits traits)
{
	struct traits told = schema_traits(name, VIEW(""));

	if (traits.role != ROLE_UNDECLARED)
		state_role(cell, name, role_names[traits.role]);
	if (traits.unit != told.unit)
		state(cell, name, unit_name(traits.unit));
	if (traits.higher_is_better != told.higher_is_better || traits.states_direction)
		state(cell, name, traits.higher_is_better ? "higher" : "lower");
	if (traits.counts_work)
		state(cell, name, "work");
	if (traits.resolution > 0) {
		state(cell, name, "");
		buf_add_real(cell, traits.resolution, 3);
	}
}

bool may_reach_zero(struct view name)
{
	struct view last = view_last_field(name, '_');

	if (ends_in(name, "count"))
		return true;
	while (take_last_word(&name, "per_op") ||
	       (view_is_one_of(last, "bytes kb mb gb kib mib gib") &&
		view_split_last(&name, '_', &last)))
		last = view_last_field(name, '_');
	return view_is_one_of(last, "alloc allocs allocated allocation allocations");
}
