#include "common/stream/condition.h"

#include "common/base/text.h"
#include "common/io/pattern.h"

#define OPERATOR_BYTES "=<>~!"

/* Longer spellings come first. */
static const struct {
	const char *spelling;
	enum relation relation;
} operators[] = {
	{ "==", EQUAL },   { "!=", NOT_EQUAL },   { "<=", AT_MOST }, { ">=", AT_LEAST },
	{ "=~", MATCHES }, { "!~", NOT_MATCHES }, { "=", EQUAL },    { "<", LESS },
	{ ">", GREATER },  { "~", MATCHES },
};

static bool is_ordering(enum relation relation)
{
	return relation >= LESS && relation <= AT_LEAST;
}

static bool is_condition(const char *word)
{
	struct view text = view_of(word);

	return strpbrk(word, OPERATOR_BYTES) && !view_starts_with(text, "/") &&
	       !view_starts_with(text, "./") && !view_starts_with(text, "../");
}

static struct condition parse(const char *text)
{
	struct condition condition = { .text = text, .other_column = NOT_FOUND };
	const char *operator_start = text + strcspn(text, OPERATOR_BYTES);
	struct view rest = view_of(operator_start);
	size_t i = 0;

	condition.name = view_trim(view_between(text, operator_start));
	while (i < LENGTH_OF(operators) && !view_take(&rest, operators[i].spelling))
		i++;
	if (i == LENGTH_OF(operators) || condition.name.len == 0 ||
	    view_starts_with(view_of(operator_start), "=>") ||
	    view_starts_with(view_of(operator_start), "=<"))
		cli_usage_error("%s is not a column, one of = != < <= > >= ~ !~, and a value",
				quoted(view_of(text)));
	condition.relation = operators[i].relation;

	/* Blanks go from both sides of the operator, or from neither. */
	condition.value = operator_start[-1] == ' ' ? view_trim(rest) : rest;
	if (condition.relation >= MATCHES)
		condition.pattern = pattern_compile(condition.value, 0);
	else
		condition.is_numeric = parse_number(condition.value, &condition.number);
	return condition;
}

struct conditions conditions_parse(struct cli_words operands)
{
	struct conditions conditions = { allocate(operands.len, sizeof *conditions.at), 0 };

	for (; conditions.len < operands.len && is_condition(operands.at[conditions.len]);
	     conditions.len++)
		conditions.at[conditions.len] = parse(operands.at[conditions.len]);
	return conditions;
}

void conditions_bind(struct conditions conditions, const struct tsv_reader *in)
{
	for (size_t i = 0; i < conditions.len; i++) {
		struct condition *condition = &conditions.at[i];
		char *name = view_dup(condition->name);

		condition->column = tsv_require(in, name);
		free(name);
		if (!is_ordering(condition->relation) || condition->is_numeric)
			continue;
		condition->other_column = header_find(&in->header, condition->value);
		if (condition->other_column == NOT_FOUND)
			die("%s: %s is neither a number nor a column", condition->text,
			    quoted(condition->value));
	}
}

static bool is_equal(const struct condition *condition, struct view cell)
{
	struct number number;

	if (condition->is_numeric && parse_number(cell, &number))
		return number_compare(number, condition->number) == 0;
	return view_equal(cell, condition->value);
}

static bool matches(const struct condition *condition, const struct tsv_reader *in)
{
	int result = pattern_search(condition->pattern, tsv_cell(in, condition->column), 0, 0);

	if (result < PCRE2_ERROR_PARTIAL)
		tsv_die_at(in, condition->column, "%s",
			   pattern_trouble(condition->pattern, result));
	return result >= 0;
}

static bool is_in_order(const struct condition *condition, const struct tsv_reader *in)
{
	struct number left, right = condition->number;
	int order;

	if (!tsv_number(in, condition->column, &left) ||
	    (!condition->is_numeric && !tsv_number(in, condition->other_column, &right)))
		return false;
	order = number_compare(left, right);
	if (order == 0)
		return condition->relation == AT_MOST || condition->relation == AT_LEAST;
	return (order < 0) == (condition->relation == LESS || condition->relation == AT_MOST);
}

bool condition_holds(const struct condition *condition, const struct tsv_reader *in)
{
	if (is_ordering(condition->relation))
		return is_in_order(condition, in);
	if (condition->pattern)
		return matches(condition, in) == (condition->relation == MATCHES);
	return is_equal(condition, tsv_cell(in, condition->column)) ==
	       (condition->relation == EQUAL);
}
