#include "cmd/stack-fold/report.h"

#include "common/pipe/tsv_writer.h"
#include "common/stream/schema.h"

#define NO_STACK "[no stack]"

enum { PCT_DECIMALS = 3, MAX_INDENT = 100 };

struct row {
	struct number self, total;
	struct view owner, name;
	size_t last_stack; /* the latest in `total`, from 1, so that recursion counts once */
	size_t first, end; /* a node's stacks */
	size_t depth;      /* of a node */
};

typedef ARRAY(struct row) row_list;

struct table {
	struct tsv_writer out;
	struct buf traits; /* empty if the weights have no unit, and then there is no such column */
	double whole;
};

static int compare_names(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = view_compare(a->owner, b->owner);

	return order ? order : view_compare(a->name, b->name);
}

static int compare_totals(const void *left, const void *right)
{
	int order = number_compare(((const struct row *)right)->total,
				   ((const struct row *)left)->total);

	return order ? order : compare_names(left, right);
}

static int compare_selves(const void *left, const void *right)
{
	int order =
		number_compare(((const struct row *)right)->self, ((const struct row *)left)->self);

	return order ? order : compare_totals(left, right);
}

static int compare_totals_upwards(const void *left, const void *right)
{
	return -compare_totals(left, right);
}

static struct row empty_row(struct view owner, struct view name)
{
	return (struct row){ number_of_integer(0), number_of_integer(0), owner, .name = name };
}

/* `weights` names those of the `columns` that have the profile's unit. */
static struct table start_table(const struct profile *profile, const char *columns,
				struct view weights)
{
	struct table table = { .whole = profile_total(profile, 0) };

	FOR_WORDS (word, weights)
		schema_state_traits(&table.traits, word,
				    (struct traits){ .unit = profile_unit(profile) });
	table.out = tsv_stdout_words(
		text_printf("%s %s", columns, table.traits.len > 0 ? TRAITS_COLUMN : ""));
	return table;
}

static void end_row(struct table *table)
{
	if (table->traits.len > 0)
		tsv_put(&table->out, buf_view(&table->traits));
	tsv_end_row(&table->out);
}

/* Makes the stacks start at the tree's roots: an owner, or the outermost frame in focus. */
static void root_stacks(struct profile *profile, const struct question *question)
{
	uint32_t none = profile_add_name(profile, VIEW(NO_STACK));
	__typeof__(profile->calls) calls = { 0 };

	FOR_EACH (stack, profile->stacks) {
		const uint32_t *old = stack_calls(profile, stack);
		size_t start = 0, first = calls.len;

		while (question->focus && start < stack->depth && !question->focus[old[start]])
			start++;
		if (!question->focus || start < stack->depth) {
			if (profile_name(profile, stack->owner).len > 0)
				ARRAY_PUSH(calls, stack->owner);
			if (stack->depth == 0 && calls.len == first)
				ARRAY_PUSH(calls, none);
			for (size_t i = start; i < stack->depth;
			     i += question->upwards ? SIZE_MAX : 1)
				ARRAY_PUSH(calls, old[i]);
		}
		stack->first = first;
		stack->depth = (uint32_t)(calls.len - first);
	}
	free(profile->calls.at);
	profile->calls = calls;
}

/* The byte of a frame's name at that place, where all but a stack's last frame end in ';'. */
static int byte_at(struct view name, size_t place, bool is_last)
{
	if (place < name.len)
		return (unsigned char)name.at[place];
	return is_last ? -1 : ';';
}

/* In the byte order of their text, which is much longer than their calls. */
static int compare_spellings(const void *left, const void *right, void *profile)
{
	const struct stack *a = left, *b = right;
	const uint32_t *calls_a = stack_calls(profile, a), *calls_b = stack_calls(profile, b);
	size_t i = 0;

	while (i + 1 < MIN(a->depth, b->depth) && calls_a[i] == calls_b[i])
		i++;

	struct view name_a = profile_name(profile, calls_a[i]),
		    name_b = profile_name(profile, calls_b[i]);
	size_t len = MIN(name_a.len, name_b.len);
	int order = memcmp(name_a.at, name_b.at, len);

	return order ? order
		     : byte_at(name_a, len, i + 1 == a->depth) -
			       byte_at(name_b, len, i + 1 == b->depth);
}

static int compare_weights(const void *left, const void *right, void *profile)
{
	int order = number_compare(((const struct stack *)right)->weight,
				   ((const struct stack *)left)->weight);

	return order ? order : compare_spellings(left, right, profile);
}

static void spell_stack(struct buf *text, const struct profile *profile, const struct stack *stack)
{
	for (size_t i = 0; i < stack->depth; i++) {
		buf_add(text, profile_name(profile, stack_calls(profile, stack)[i]));
		buf_add_char(text, ';');
	}
	text->len--;
}

/* The format has no escapes, so a line end in a name becomes a blank. */
static void write_folded_line(const struct profile *profile, const struct stack *stack)
{
	struct buf *line = &standard_output.buf;
	size_t start = line->len;

	spell_stack(line, profile, stack);
	buf_replace(line, start, '\n', ' ');
	buf_add_char(line, ' ');
	buf_written(line, format_number(buf_room(line, NUMBER_ROOM), stack->weight));
	buf_add_char(line, '\n');
	output_commit(&standard_output);
}

void write_stacks(struct profile *profile, bool folded)
{
	struct table table = { 0 };
	struct buf text = { 0 };

	root_stacks(profile, &(struct question){ 0 });
	if (profile->stacks.len > 0)
		qsort_r(profile->stacks.at, profile->stacks.len, sizeof *profile->stacks.at,
			folded ? compare_spellings : compare_weights, profile);
	if (!folded)
		table = start_table(profile, "stack weight", VIEW("weight"));
	for (size_t i = 0; i < profile->stacks.len; i++) {
		if (folded) {
			write_folded_line(profile, &profile->stacks.at[i]);
			continue;
		}
		text.len = 0;
		spell_stack(&text, profile, &profile->stacks.at[i]);
		tsv_put(&table.out, buf_view(&text));
		tsv_put_number(&table.out, profile->stacks.at[i].weight);
		end_row(&table);
	}
}

static struct table start_parts(const struct profile *profile, const struct question *question,
				enum owner per, const char *more)
{
	static const char *const owners[] = { "", "comm", "process", "thread" };
	static const char *const parts[] = { "function", "module", "detail" };
	char *names = text_printf("%s %s self total self_pct total_pct %s", owners[per],
				  parts[question->by], more);

	return start_table(profile, names, VIEW("self total"));
}

static void put_weights(struct table *table, const struct row *row)
{
	tsv_put_number(&table->out, row->self);
	tsv_put_number(&table->out, row->total);
	tsv_put_fixed(&table->out, 100 * row->self.real / table->whole, PCT_DECIMALS);
	tsv_put_fixed(&table->out, 100 * row->total.real / table->whole, PCT_DECIMALS);
}

typedef MAP(struct row) part_map;

static void credit(part_map *parts, const struct profile *profile, size_t place, uint32_t name,
		   bool is_self)
{
	const struct stack *stack = &profile->stacks.at[place];
	uint32_t key[] = { stack->owner, name };
	struct row *row = MAP_ADD(
		*parts, KEY_OF(key),
		empty_row(profile_name(profile, stack->owner), profile_name(profile, name)));

	if (row->last_stack != place + 1)
		row->total = number_add(row->total, stack->weight);
	if (is_self)
		row->self = number_add(row->self, stack->weight);
	row->last_stack = place + 1;
}

static part_map sum_parts(struct profile *profile, const struct question *question)
{
	const char *nothing = question->by == BY_DETAIL ? "[no detail]" : NO_STACK;
	uint32_t none = profile_add_name(profile, view_of(question->focus ? "[root]" : nothing));
	const bool *focus = question->focus;
	part_map parts = { 0 };

	for (size_t place = 0; place < profile->stacks.len; place++) {
		const uint32_t *calls = stack_calls(profile, &profile->stacks.at[place]);
		size_t depth = profile->stacks.at[place].depth;

		if (depth == 0 && !focus)
			credit(&parts, profile, place, none, true);
		for (size_t i = 0; i < depth; i++) {
			if (!focus || (!question->upwards && i > 0 && focus[calls[i - 1]]))
				credit(&parts, profile, place, calls[i], i + 1 == depth);
			else if (question->upwards && focus[calls[i]])
				credit(&parts, profile, place, i > 0 ? calls[i - 1] : none,
				       i + 1 == depth);
		}
	}
	return parts;
}

void write_parts(struct profile *profile, const struct question *question)
{
	struct table table = start_parts(profile, question, question->per, "");
	part_map parts = sum_parts(profile, question);

	ARRAY_SORT(parts, question->focus ? compare_totals : compare_selves);
	FOR_EACH (row, parts) {

		if (question->per != PER_NONE)
			tsv_put(&table.out, row->owner);
		tsv_put(&table.out, row->name);
		put_weights(&table, row);
		end_row(&table);
	}
}

/* Adds a node's callees, so that the heaviest is last. */
static void push_callees(row_list *waiting, const struct profile *profile, struct row parent)
{
	size_t from = waiting->len;
	size_t last_name = NOT_FOUND;

	for (size_t place = parent.first; place < parent.end; place++) {
		const struct stack *stack = &profile->stacks.at[place];

		if (stack->depth == parent.depth)
			continue;

		uint32_t name = stack_calls(profile, stack)[parent.depth];

		if (name != last_name) {
			ARRAY_PUSH(*waiting, empty_row(VIEW(""), profile_name(profile, name)));
			waiting->at[waiting->len - 1].first = place;
		}

		struct row *node = &waiting->at[waiting->len - 1];

		node->depth = parent.depth + 1;
		node->end = place + 1;
		node->total = number_add(node->total, stack->weight);
		if (stack->depth == node->depth)
			node->self = number_add(node->self, stack->weight);
		last_name = name;
	}
	if (waiting->len > from)
		qsort(waiting->at + from, waiting->len - from, sizeof *waiting->at,
		      compare_totals_upwards);
}

void write_tree(struct profile *profile, const struct question *question)
{
	struct table table = start_parts(profile, question, PER_NONE, "depth");
	row_list waiting = { 0 };
	struct buf label = { 0 };

	root_stacks(profile, question);
	profile_sort(profile);
	push_callees(&waiting, profile, (struct row){ .end = profile->stacks.len });
	while (waiting.len > 0) {
		struct row node = waiting.at[--waiting.len];

		buf_format(&label, "%*s", 2 * (int)MIN(node.depth - 1, MAX_INDENT), "");
		buf_add(&label, node.name);
		tsv_put(&table.out, buf_view(&label));
		put_weights(&table, &node);
		tsv_put_uint(&table.out, node.depth - 1);
		end_row(&table);
		push_callees(&waiting, profile, node);
	}
}
