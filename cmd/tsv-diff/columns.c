#include "cmd/tsv-diff/columns.h"

#include "common/base/text.h"
#include "common/io/pattern.h"
#include "common/stream/units.h"

enum cell_kind { CELL_EMPTY, CELL_NUMBER, CELL_PLACEHOLDER, CELL_WORD, CELL_KINDS };

/* Whether a cell that is no number was meant as one: NaN, or 1,5 or 12% from a spreadsheet. */
static bool resembles_number(const char *text)
{
	bool figures_only = text[strspn(text, "0123456789+-.,%'\" ")] == '\0';

	return (figures_only && strpbrk(text, "0123456789") && strpbrk(text, ",%'\"")) ||
	       view_is_one_of(view_of(text), "nan -nan inf +inf -inf infinity -infinity");
}

/* The cell must be terminated, as a preview's are. */
static enum cell_kind kind_of(struct view cell)
{
	struct number number;

	if (view_trim(cell).len == 0)
		return CELL_EMPTY;
	if (parse_number(cell, &number) || resembles_number(cell.at))
		return CELL_NUMBER;
	if (view_is_one_of(cell, "- ? na n/a #n/a null"))
		return CELL_PLACEHOLDER;
	return CELL_WORD;
}

/*
 * Whether a column holds text. It does not if any feed has as many numbers in it as words: its
 * words are then faults, and to take it for a key would hide them.
 */
static bool holds_text(struct view name, const struct feed *feeds, size_t count)
{
	bool any_text = false;

	if (unit_of(name) != UNIT_NONE)
		return false;
	for (const struct feed *feed = feeds; feed < feeds + count; feed++) {
		size_t column = header_find(&feed->in->header, name);
		size_t seen[CELL_KINDS] = { 0 };

		for (size_t i = 0; i < feed->preview.len; i++)
			if (feed->preview.at[i].status == STATUS_PASS)
				seen[kind_of(feed_cell(&feed->preview.at[i], column))]++;
		if (seen[CELL_NUMBER] > 0 && seen[CELL_NUMBER] >= seen[CELL_WORD])
			return false;
		any_text |= seen[CELL_WORD] + seen[CELL_PLACEHOLDER] > 0;
	}
	return any_text;
}

static bool is_listed(const column_list *list, size_t column)
{
	for (size_t i = 0; i < list->len; i++)
		if (list->at[i] == column)
			return true;
	return false;
}

static size_t require(const struct columns *columns, const char *name, const struct feed *feeds,
		      size_t count)
{
	size_t column = NOT_FOUND;

	for (size_t i = 0; i < count; i++) {
		struct view spelt =
			header_name(&feeds[i].in->header, tsv_require(feeds[i].in, name));

		column = header_find(&columns->header, spelt);
	}
	return column;
}

static void take_named_columns(struct columns *columns, const struct column_options *options,
			       const struct feed *feeds, size_t count)
{
	columns->by = options->by ? require(columns, options->by, feeds, count) : NOT_FOUND;
	for (size_t i = 0; i < options->keys.len; i++) {
		size_t column = require(columns, options->keys.at[i], feeds, count);

		if (column != columns->by && !is_listed(&columns->keys, column))
			ARRAY_PUSH(columns->keys, column);
	}
}

static void take_numeric(struct columns *columns, size_t column, struct pattern *wanted)
{
	struct view name = header_name(&columns->header, column);
	bool measures = !is_identifier(name) && !is_job_text(name);

	if (measures)
		ARRAY_PUSH(columns->numeric, column);
	if (wanted ? pattern_matches(wanted, name) : measures)
		ARRAY_PUSH(columns->metrics, column);
}

static void take_runs(struct columns *columns)
{
	const struct header *header = &columns->header;
	size_t sample = header_find(header, VIEW("sample"));

	if (sample == NOT_FOUND || header_find(header, VIEW("iteration")) == NOT_FOUND)
		return;
	for (size_t column = 0; column < header->width; column++)
		if (column != sample && is_sample_label(header_name(header, column)))
			ARRAY_PUSH(columns->runs, column);
}

struct columns columns_choose(const struct column_options *options, const struct feed *feeds,
			      size_t count)
{
	struct columns columns = { 0 };
	bool has_status = false;

	/* Result rows go first, or another table's measures would land among their labels. */
	for (size_t i = 0; i < count; i++)
		if (feeds[i].has_labels)
			header_merge(&columns.header, &feeds[i].in->header);
	for (size_t i = 0; i < count; i++) {
		header_merge(&columns.header, &feeds[i].in->header);
		has_status |= feeds[i].status_column != NOT_FOUND;
	}
	take_named_columns(&columns, options, feeds, count);
	take_runs(&columns);

	size_t status = header_find_status(&columns.header);
	bool are_results = status != NOT_FOUND;
	bool keys_named = options->keys.len > 0;

	columns.keys_inferred = !are_results && !keys_named;
	for (size_t column = 0; column < columns.header.width; column++) {
		struct view name = header_name(&columns.header, column);

		if (column == columns.by || is_listed(&columns.keys, column))
			continue;
		if (has_status && view_is_one_of(name, "status message"))
			continue;
		if (are_results && column < status) {
			if (!keys_named && !is_sample_label(name))
				ARRAY_PUSH(columns.keys, column);
		} else if (holds_text(name, feeds, count)) {
			if (columns.keys_inferred)
				ARRAY_PUSH(columns.keys, column);
		} else if (!is_sample_label(name)) {
			take_numeric(&columns, column, options->metric);
		}
	}
	return columns;
}
