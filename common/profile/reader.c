#include "common/profile/reader.h"

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/profile/builder.h"
#include "common/profile/files.h"
#include "common/profile/import.h"
#include "common/stream/result.h"

/* Far above any real weight, and low enough that sums stay finite. */
static const double max_weight = 1e30;

struct columns {
	size_t field[FIELDS], weight, count, event, state, detail, comm, traits, status;
	bool has_periods;
};

static struct number parse_weight(const struct input *in, const char *column, struct view text)
{
	struct number weight;

	if (!parse_number(text, &weight) || weight.real < 0 || weight.real > max_weight)
		die_at_line(in, "%s: %s is not a number from 0 to 1e30", column, quoted(text));
	return weight;
}

static void read_folded(struct builder *builder, struct input *in)
{
	size_t lines = 0;
	bool two_weights = true;
	struct view line, text;

	while (read_line(in, &line)) {
		struct view fields[FIELDS] = { [FIELD_STACK] = line },
			    *stack = &fields[FIELD_STACK];

		if (memchr(line.at, '\r', line.len))
			die_at_line(in, "lines end in a lone CR; convert them with tr '\\r' '\\n'");
		if (is_folded_comment(line))
			continue;
		if (!take_folded_weight(stack, &text))
			die_at_line(in, "%s is neither folded text (\"main;work 12\") nor %s",
				    quoted(line), "the tab-separated rows of stack-fold");
		if (builder->options->by != BY_FUNCTION || builder->options->per > PER_COMM)
			die_at_line(in, "folded text has no modules, details or ids");

		struct number weight = parse_weight(in, "weight", text);

		if (builder_weighs(builder, &weight, UNIT_NONE))
			builder_add(builder, builder_find(builder, fields), weight);
		lines++;
		two_weights = two_weights && take_folded_weight(stack, &text) && stack->len > 0;
	}
	if (lines == 0)
		die("%s: no stacks, and no header", in->name);
	if (lines > 1 && two_weights)
		warning("%s: every line ends in two numbers, and the first is read as part of a "
			"name; to compare two profiles, use --base or stack-diff",
			in->name);
}

static struct columns find_columns(const struct tsv_reader *in,
				   const struct profile_options *options)
{
	static const char *const names[] = { "pid",     "tid",    "comm",   "stack",
					     "modules", "detail", "sources" };
	struct columns at = {
		.weight = tsv_find(in, "period"),
		.event = tsv_find(in, "event"),
		.state = tsv_find(in, "state"),
		.detail = tsv_find(in, "detail"),
		.comm = tsv_find(in, "comm"),
		.traits = schema_find_traits(&in->header),
		.status = result_find_status(in),
	};

	for (size_t i = 0; i < FIELDS; i++) {
		bool is_optional = i == FIELD_COMM || i == FIELD_SOURCES ||
				   (i == FIELD_MODULES && options->by != BY_MODULE);

		at.field[i] = NOT_FOUND;
		if (is_field_needed(options, i))
			at.field[i] = (is_optional ? tsv_find : tsv_require)(in, names[i]);
	}
	at.has_periods = at.weight != NOT_FOUND;
	if (!at.has_periods) {
		bool is_required = options->keep_folded_names && at.event == NOT_FOUND;

		at.weight = (is_required ? tsv_require : tsv_find)(in, "weight");
	}
	at.count = options->count_samples && at.has_periods ? tsv_find(in, "count") : NOT_FOUND;
	if (options->count_samples)
		at.weight = NOT_FOUND;
	return at;
}

static void add_row(struct builder *builder, const struct tsv_reader *in, const struct columns *at)
{
	struct view column = at->has_periods ? VIEW("period") : VIEW("weight");
	struct view text = tsv_cell(in, at->weight), stated = tsv_cell(in, at->traits);
	struct number weight = number_of_integer(1);
	enum unit unit = UNIT_NONE;
	struct view fields[FIELDS];

	if (text.len > 0 || (!at->has_periods && at->weight != NOT_FOUND)) {
		weight = parse_weight(in->input, column.at, text);
		if (stated.len > 0)
			unit = schema_traits(column, stated).unit;
		else if (at->has_periods)
			unit = event_filter_unit(&builder->events);
	}
	if (at->count != NOT_FOUND) {
		text = tsv_cell(in, at->count);
		if (text.len == 0)
			die_at_line(in->input, NO_COUNTS);
		weight = parse_weight(in->input, "count", text);
		unit = UNIT_SAMPLES;
	}
	for (size_t i = 0; i < FIELDS; i++)
		fields[i] = tsv_cell(in, at->field[i]);
	if (builder_weighs(builder, &weight, unit))
		builder_add(builder, builder_find(builder, fields), weight);
}

static void read_rows(struct builder *builder, struct input *input)
{
	struct tsv_reader *in = tsv_open_input(input);
	struct columns at = find_columns(in, builder->options);

	if (at.event != NOT_FOUND)
		builder->style = builder->options->style;
	while (tsv_next(in)) {
		struct view state = tsv_cell(in, at.state);
		bool is_waiting = state.len > 0 ? view_is(state, "waiting")
						: seems_waiting(tsv_cell(in, at.comm),
								tsv_cell(in, at.detail));

		if (result_is_sample(in, at.status) &&
		    builder_wants(builder, tsv_cell(in, at.event), is_waiting))
			add_row(builder, in, &at);
	}
	tsv_close(in);
}

void add_any_format(struct builder *builder, struct input *in)
{
	builder->in = in;
	builder->style = builder->options->style;
	if (is_importable(in)) {
		add_imported(builder, in);
		return;
	}

	enum text_format format = text_format_of(in);

	if (format != PERF_TEXT && builder->options->keep_folded_names)
		builder->style = (struct name_style){ .comparable = builder->style.comparable };
	if (format == PERF_TEXT)
		add_perf_text(builder, in);
	else if (format == ROWS)
		read_rows(builder, in);
	else
		read_folded(builder, in);
}

void profile_read(struct profile *profile, struct cli_words paths,
		  const struct profile_options *options)
{
	struct builder builder = builder_start(profile, options);

	for (size_t i = 0; i < paths.len; i++) {
		struct conversion conversion;
		struct input *in = open_profile(&conversion, paths.at[i], options->keep_origins);

		add_any_format(&builder, in);
		conversion_finish(&conversion, in->name);
		input_close(in);
	}
	builder.events.source =
		paths.len == 1 && strcmp(paths.at[0], "-") != 0 ? paths.at[0] : NULL;
	builder_finish(&builder);
}
