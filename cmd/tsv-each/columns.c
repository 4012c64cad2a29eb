#include "cmd/tsv-each/columns.h"

#include "common/stream/result.h"

struct columns columns_of_input(const struct header *input)
{
	struct columns columns = { .input = input, .input_status = header_find_status(input) };

	/* NOT_FOUND is above every place, so all the columns of a plain table are labels. */
	for (size_t place = 0; place < input->width; place++) {
		struct column column = { .is_label = place < columns.input_status };

		column.is_traits = !column.is_label && place == schema_find_traits(input);
		ARRAY_PUSH(columns.all, column);
	}
	return columns;
}

size_t columns_place(struct columns *columns, const struct header *output, size_t column)
{
	struct view name = header_name(output, column);
	size_t known = intern_find(&columns->script.names, name);

	if (known != NOT_FOUND)
		return columns->input->width + known;

	size_t status_column = header_find_status(output);
	size_t namesake = intern_find(&columns->input->names, name);
	bool is_plain = status_column == NOT_FOUND;
	struct column added = {
		.from_script = true,
		.is_label = !is_plain && column < status_column,
		.is_plain = is_plain,
		.is_traits = column == schema_find_traits(output),
		.namesake = schema_position(columns->input, namesake) == IN_OUTCOME ? NOT_FOUND
										    : namesake,
	};

	header_add(&columns->script, name);
	ARRAY_PUSH(columns->all, added);
	return columns->all.len - 1;
}

static struct view name_of(const struct columns *columns, size_t place)
{
	if (place < columns->input->width)
		return header_name(columns->input, place);
	return header_name(&columns->script, place - columns->input->width);
}

/* The place of one side's `traits`, or NOT_FOUND. */
static size_t find_traits(const struct columns *columns, bool of_script)
{
	size_t column = intern_find(of_script ? &columns->script.names : &columns->input->names,
				    VIEW(TRAITS_COLUMN));
	size_t place = column + (of_script ? columns->input->width : 0);

	return column != NOT_FOUND && columns->all.at[place].is_traits ? place : NOT_FOUND;
}

static struct view first_traits(const struct columns *columns, bool of_script)
{
	size_t place = find_traits(columns, of_script);

	return place == NOT_FOUND ? VIEW("") : buf_view(&columns->all.at[place].first);
}

static bool is_plain_label(const struct columns *columns, size_t place)
{
	enum role role = schema_role(&columns->script, place - columns->input->width,
				     first_traits(columns, true), columns->all.at[place].seen);

	return role == ROLE_KEY || role == ROLE_RUN || role == ROLE_KEY_OR_RUN ||
	       is_sample_label(name_of(columns, place));
}

static void choose_written(struct columns *columns)
{
	for (size_t place = 0; place < columns->all.len; place++) {
		struct column *column = &columns->all.at[place];

		if (column->from_script) {
			bool is_echo = column->namesake != NOT_FOUND && !column->differs &&
				       columns->all.at[column->namesake].is_label;

			column->is_written = !is_echo || column->is_traits;
			column->is_label |= column->is_plain && is_plain_label(columns, place);
		} else if (column->is_traits) {
			column->is_written = find_traits(columns, true) == NOT_FOUND;
		} else if (schema_position(columns->input, place) != IN_OUTCOME) {
			column->is_input_text =
				schema_role(columns->input, place, first_traits(columns, false),
					    column->seen) == ROLE_TEXT &&
				!column->is_label;
			column->is_written = column->is_needed || !column->is_input_text;
		}
	}
}

/* A name goes first to the outcome and the traits, then to the input's labels, then to the script.
 */
static bool yields_name(const struct columns *columns, const struct column *column,
			struct view name)
{
	if (view_is(name, "status") || view_is(name, "message"))
		return true;
	if (view_is(name, TRAITS_COLUMN) && find_traits(columns, true) != NOT_FOUND)
		return !column->from_script;
	if (column->from_script)
		return column->namesake != NOT_FOUND && columns->all.at[column->namesake].is_label;
	return !column->is_label && intern_find(&columns->script.names, name) != NOT_FOUND;
}

static bool is_taken(const struct columns *columns, const struct header *header, struct view name)
{
	return intern_find(&columns->input->names, name) != NOT_FOUND ||
	       intern_find(&columns->script.names, name) != NOT_FOUND ||
	       intern_find(&header->names, name) != NOT_FOUND;
}

/* A clash is settled by a prefix, since a name's ending is its unit. */
static void add_name(const struct columns *columns, size_t place, struct header *header)
{
	const struct column *column = &columns->all.at[place];
	const char *side = column->from_script ? "script" : "input";
	struct view name = name_of(columns, place);
	struct buf renamed = { 0 };

	if (!yields_name(columns, column, name)) {
		header_add(header, name);
		return;
	}
	buf_printf(&renamed, "%s_%s", side, name.at);
	for (size_t number = 2; is_taken(columns, header, buf_view(&renamed)); number++)
		buf_format(&renamed, "%s%zu_%s", side, number, name.at);
	header_add(header, buf_view(&renamed));
}

static void add_group(struct columns *columns, bool from_script, bool labels, struct header *header)
{
	for (size_t place = 0; place < columns->all.len; place++) {
		const struct column *column = &columns->all.at[place];

		if (column->is_written && column->from_script == from_script &&
		    column->is_label == labels) {
			ARRAY_PUSH(columns->written, place);
			add_name(columns, place, header);
		}
	}
}

void columns_lay_out(struct columns *columns)
{
	enum { INPUT, SCRIPT };
	enum { MEASURES, LABELS };
	struct header *header = &columns->output;

	choose_written(columns);
	add_group(columns, INPUT, LABELS, header);
	add_group(columns, SCRIPT, LABELS, header);
	columns->label_count = columns->written.len;
	header_add_words(header, "status message");
	add_group(columns, SCRIPT, MEASURES, header);
	add_group(columns, INPUT, MEASURES, header);
}

/* A script may tell the role of a label of the input, as gc-summary does for `file`. */
void columns_merge_traits(struct columns *columns)
{
	struct view stated[2];

	for (size_t side = 0; side < 2; side++) {
		size_t place = find_traits(columns, side);

		stated[side] =
			place == NOT_FOUND ? VIEW("") : buf_view(&columns->all.at[place].cell);
	}
	columns->traits.len = 0;
	for (size_t i = 0; stated[0].len + stated[1].len > 0 && i < columns->written.len; i++) {
		const struct column *column = &columns->all.at[columns->written.at[i]];
		struct view name = name_of(columns, columns->written.at[i]);
		struct traits traits = schema_traits(name, stated[column->from_script]);

		if (!column->from_script &&
		    schema_traits_in(columns->input, name, stated[false]).role == ROLE_KEY_OR_RUN)
			traits.role = schema_traits(name, stated[true]).role;
		schema_state_traits(
			&columns->traits,
			header_name(&columns->output, i < columns->label_count ? i : i + 2),
			traits);
	}
}
