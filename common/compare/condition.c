#include "common/compare/condition.h"

#include "common/base/text.h"
#include "common/compare/comparison.h"
#include "common/io/lines.h"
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
	struct condition condition = { .text = text,
				       .other_column = NOT_FOUND,
				       .traits = NOT_FOUND };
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

/* Whether the value goes on as another condition would: `a && n=1`, `a and n>1`, `a,n=1`. */
static bool holds_second_condition(struct view value, const struct header *header)
{
	size_t end = 0, start;

	if (view_find(value, "&&") || view_find(value, " || "))
		return true;
	while (end < value.len && !strchr(OPERATOR_BYTES, value.at[end]))
		end++;

	struct view before = view_trim(view_first(value, end));

	for (start = before.len; start > 0 && !strchr(" ,;&|", before.at[start - 1]);)
		start--;
	return end < value.len && start > 0 &&
	       header_find(header, view_after(before, start)) != NOT_FOUND;
}

static bool is_in_quotes(struct view value)
{
	return value.len > 1 && (value.at[0] == '"' || value.at[0] == '\'') &&
	       value.at[value.len - 1] == value.at[0];
}

/* A cell could hold any of these values, so they are taken as they stand, but not in silence. */
static const char *find_doubt(const struct condition *condition, const struct tsv_reader *in)
{
	struct view value = condition->value;

	if (is_in_quotes(value))
		return "the quotes are taken as part of the value";
	if (condition->pattern)
		return view_find(value, " && ") ? "give each condition as an operand of its own"
						: NULL;
	if (value.len > 0 && (value.at[0] == '=' || value.at[0] == '~'))
		return "the operator is one of = != < <= > >= ~ !~, and the rest is taken as the "
		       "value";
	if (holds_second_condition(value, &in->header))
		return "all after the first operator is one value; give each condition as an "
		       "operand";
	return NULL;
}

/* A mistyped word would select no failure, and so look like success. */
static void check_outcome(const struct condition *condition, const struct tsv_reader *in)
{
	struct view value = condition->value;
	enum status status;
	enum verdict verdict;

	if (condition->column == header_find_status(&in->header) &&
	    !(status_parse(value, &status) && view_is(value, status_name(status))))
		die("%s: a status is pass, skip, fail, timeout or error", condition->text);
	if (is_comparison(&in->header) && condition->column == tsv_find(in, "verdict") &&
	    value.len > 0 &&
	    !(verdict_parse(value, &verdict) && view_is(value, verdict_name(verdict))))
		die("%s: a verdict is one of: " VERDICT_WORDS, condition->text);
}

static struct number amount_for(const struct condition *condition, const struct tsv_reader *in,
				struct view stated)
{
	enum unit unit = schema_traits(header_name(&in->header, condition->column), stated).unit;
	struct number number;

	if (!amount_in(unit, condition->value, &number))
		die_at_line(in->input, "%s: the unit of %s does not fit the column's, which is %s",
			    condition->text, quoted(condition->value),
			    unit == UNIT_NONE ? "none" : unit_name(unit));
	return number;
}

/* Beside a column without a unit, `=5s` is text, as the name of a case may be. */
static void bind_amount(struct condition *condition, const struct tsv_reader *in)
{
	struct view name = header_name(&in->header, condition->column);

	if (condition->pattern || !is_amount(condition->value) ||
	    (!is_ordering(condition->relation) && unit_of(name) == UNIT_NONE))
		return;
	condition->is_numeric = true;
	condition->traits =
		unit_of(name) == UNIT_NONE ? schema_find_traits(&in->header) : NOT_FOUND;
	if (condition->traits == NOT_FOUND)
		condition->number = amount_for(condition, in, VIEW(""));
}

void conditions_bind(struct conditions conditions, const struct tsv_reader *in)
{
	FOR_EACH (condition, conditions) {
		condition->column = tsv_require(in, view_dup(condition->name));
		if (is_ordering(condition->relation) && !condition->is_numeric)
			condition->other_column = header_find(&in->header, condition->value);
		if (condition->other_column == NOT_FOUND)
			bind_amount(condition, in);
		if (!is_ordering(condition->relation)) {
			if (!condition->pattern)
				check_outcome(condition, in);
			condition->doubt = find_doubt(condition, in);
			if (condition->doubt)
				warning("%s: %s", condition->text, condition->doubt);
		} else if (!condition->is_numeric && condition->other_column == NOT_FOUND) {
			die("%s: %s is neither a number nor a column", condition->text,
			    quoted(condition->value));
		}
	}
}

struct conditions conditions_copy(struct conditions conditions)
{
	struct conditions copy = { allocate(conditions.len, sizeof *copy.at), conditions.len };

	for (size_t i = 0; i < copy.len; i++) {
		copy.at[i] = conditions.at[i];
		if (copy.at[i].pattern)
			copy.at[i].pattern = pattern_compile(copy.at[i].value, 0);
	}
	return copy;
}

void conditions_free(struct conditions conditions)
{
	for (size_t i = 0; i < conditions.len; i++)
		pattern_free(conditions.at[i].pattern);
	free(conditions.at);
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
	if (condition->traits != NOT_FOUND)
		right = amount_for(condition, in, tsv_cell(in, condition->traits));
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
