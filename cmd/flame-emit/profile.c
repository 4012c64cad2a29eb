#include "cmd/flame-emit/profile.h"

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/stream/result.h"

enum { BYTES_PER_NAME = 48, FIRST_LINE_BYTES = 64 << 10 };

/* Far above any real weight, and low enough that sums stay finite. */
static const double max_weight = 1e30;

static size_t bytes_held(const struct profile *profile)
{
	return profile->name_bytes + profile->names.count * BYTES_PER_NAME +
	       profile->calls.len * sizeof(uint32_t) + profile->stacks.len * sizeof(struct stack);
}

static void add_call(struct profile *profile, struct view name)
{
	size_t known = profile->names.count;
	size_t number = intern_add(&profile->names, name);

	if (number == known)
		profile->name_bytes += name.len;
	ARRAY_PUSH(profile->calls, (uint32_t)number);
}

static void add_stack(struct profile *profile, const struct input *in, enum side side,
		      struct view names, struct view weight)
{
	struct stack stack = { .first = (uint32_t)profile->calls.len, .side = (uint16_t)side };
	struct view name;

	if (!parse_real(weight, &stack.weight) || stack.weight < 0 || stack.weight > max_weight)
		die_at_line(in, "weight: %s is not a number from 0 to 1e30", quoted(weight));
	if (stack.weight == 0)
		return;
	names = view_trim(names);
	while (names.len > 0 && stack.depth <= MAX_DEPTH && view_split(&names, ';', &name)) {
		add_call(profile, name);
		stack.depth++;
	}
	ARRAY_PUSH(profile->stacks, stack);
	profile->total[side] += stack.weight;
	if (bytes_held(profile) > MAX_PROFILE_BYTES)
		die_at_line(in, "the stacks need more than 1 GiB of memory");
}

/* Removes the last word of a line, and returns whether it is a number. */
static bool take_weight(struct view *line, struct view *weight)
{
	struct view text = view_trim(*line);
	size_t start = text.len;
	double value;

	while (start > 0 && text.at[start - 1] != ' ' && text.at[start - 1] != '\t')
		start--;
	*weight = view_after(text, start);
	*line = view_trim(view_first(text, start));
	return parse_real(*weight, &value);
}

static void read_folded(struct profile *profile, struct input *in, enum side side)
{
	size_t lines = 0;
	bool two_weights = true;
	struct view line, weight;

	while (read_line(in, &line)) {
		struct view names = line;

		if (view_trim(line).len == 0)
			continue;
		if (memchr(line.at, '\r', line.len))
			die_at_line(in, "lines end in a lone CR; convert them with tr '\\r' '\\n'");
		if (!take_weight(&names, &weight))
			die_at_line(in, "%s is neither folded text (\"main;work 12\") nor %s",
				    quoted(line), "the tab-separated rows of stack-fold");
		add_stack(profile, in, side, names, weight);
		lines++;
		two_weights = two_weights && take_weight(&names, &weight) && names.len > 0;
	}
	if (lines > 1 && two_weights)
		warning("%s: every line ends in two numbers, and the first is read as part of a "
			"name; to compare two profiles, use --base",
			in->name);
}

static void read_rows(struct profile *profile, struct input *input, enum side side)
{
	struct tsv_reader *in = tsv_open_input(input);
	size_t status = result_find_status(in);
	size_t names = tsv_require(in, "stack");

	if (tsv_find(in, "weight") == NOT_FOUND && tsv_find(in, "period") != NOT_FOUND)
		die_at_line(input, "these are samples; pass them through stack-fold first");

	size_t weight = tsv_require(in, "weight");

	while (tsv_next(in))
		if (result_is_sample(in, status))
			add_stack(profile, input, side, tsv_cell(in, names), tsv_cell(in, weight));
	tsv_close(in);
}

/* A header has a tab, and does not end in a number as a folded line does. */
static bool starts_with_header(struct input *in)
{
	struct view line, weight;

	start_text(in);

	struct view text = view_trim(input_peek(in, FIRST_LINE_BYTES));

	if (!view_split(&text, '\n', &line))
		return false;
	return view_find(line, "\t") && !take_weight(&line, &weight);
}

void profile_read(struct profile *profile, struct input *in, enum side side)
{
	size_t before = profile->stacks.len;

	if (starts_with_header(in))
		read_rows(profile, in, side);
	else
		read_folded(profile, in, side);
	if (profile->stacks.len == before)
		die("%s: no stacks to draw", in->name);
}

static int compare_stacks(const void *left, const void *right, void *context)
{
	const struct profile *profile = context;
	const struct stack *a = left, *b = right;

	for (size_t i = 0; i < a->depth && i < b->depth; i++) {
		uint32_t name_a = profile->calls.at[a->first + i];
		uint32_t name_b = profile->calls.at[b->first + i];

		if (name_a != name_b)
			return view_compare(intern_key(&profile->names, name_a),
					    intern_key(&profile->names, name_b));
	}
	return a->depth - b->depth;
}

void profile_sort(struct profile *profile)
{
	qsort_r(profile->stacks.at, profile->stacks.len, sizeof(struct stack), compare_stacks,
		profile);
}

void profile_free(struct profile *profile)
{
	intern_free(&profile->names);
	free(profile->calls.at);
	free(profile->stacks.at);
}
