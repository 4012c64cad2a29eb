#include "cmd/tsv-each/columns.h"

#include "common/stream/result.h"

struct columns columns_of_input(const struct header *input)
{
	struct columns columns = { .input = input, .input_status = header_find_status(input) };

	/* NOT_FOUND is above every place, so all the columns of a plain table are labels. */
	for (size_t place = 0; place < input->width; place++)
		ARRAY_PUSH(
			columns.all,
			(struct column){ .is_label = place<columns.input_status, .is_traits = place>
							     columns.input_status &&
						     place == schema_find_traits(input) });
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
		.is_label = is_plain ? is_sample_label(name) : column < status_column,
		.is_plain = is_plain,
		.is_traits = column == schema_find_traits(output),
		.namesake =
			is_outcome_column(namesake, columns->input_status) ? NOT_FOUND : namesake,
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

bool columns_is_input_text(const struct columns *columns, size_t place)
{
	const struct column *column = &columns->all.at[place];

	return !column->from_script && !column->is_label && !column->is_traits &&
	       schema_role(name_of(columns, place), AMONG_MEASURES, column->seen) == ROLE_TEXT;
}

/* The place of one side's `traits`, or NOT_FOUND. */
static size_t find_traits(const struct columns *columns, bool of_script)
{
	size_t column = intern_find(of_script ? &columns->script.names : &columns->input->names,
				    VIEW(TRAITS_COLUMN));
	size_t place = column + (of_script ? columns->input->width : 0);

	return column != NOT_FOUND && columns->all.at[place].is_traits ? place : NOT_FOUND;
}

static void choose_written(struct columns *columns)
{
	for (size_t place = 0; place < columns->all.len; place++) {
		struct column *column = &columns->all.at[place];

		if (column->from_script) {
			bool is_echo = column->namesake != NOT_FOUND && !column->differs &&
				       columns->all.at[column->namesake].is_label;

			column->is_written = !is_echo || column->is_traits;
			column->is_label |= column->is_plain &&
					    schema_role(name_of(columns, place), IN_PLAIN_TABLE,
							column->seen) == ROLE_KEY;
		} else if (column->is_traits) {
			column->is_written = find_traits(columns, true) == NOT_FOUND;
		} else if (!is_outcome_column(place, columns->input_status)) {
			column->is_written =
				column->is_needed || !columns_is_input_text(columns, place);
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
	for (size_t number = 2; is_taken(columns, header, buf_view(&renamed)); number++) {
		renamed.len = 0;
		buf_printf(&renamed, "%s%zu_%s", side, number, name.at);
	}
	header_add(header, buf_view(&renamed));
	buf_free(&renamed);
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

void columns_merge_traits(struct columns *columns)
{
	const size_t sides[] = { find_traits(columns, false), find_traits(columns, true) };

	columns->traits.len = 0;
	for (size_t i = columns->label_count; i < columns->written.len; i++) {
		size_t place = columns->written.at[i];
		size_t stated = sides[columns->all.at[place].from_script];

		if (stated != NOT_FOUND)
			schema_state_traits(&columns->traits, header_name(&columns->output, i + 2),
					    schema_traits(name_of(columns, place),
							  buf_view(&columns->all.at[stated].cell)));
	}
}

void columns_free(struct columns *columns)
{
	for (size_t place = 0; place < columns->all.len; place++)
		buf_free(&columns->all.at[place].cell);
	free(columns->all.at);
	free(columns->written.at);
	header_free(&columns->script);
	header_free(&columns->output);
	buf_free(&columns->traits);
}
