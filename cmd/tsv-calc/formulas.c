#include "cmd/tsv-calc/formulas.h"

#include <ctype.h>
#include <math.h>

#include "common/base/text.h"
#include "common/stream/units.h"

enum { DEEPEST = 200 };

struct parser {
	struct formulas *formulas;
	struct view text, rest;
	size_t depth;
};

static _Noreturn void refuse(const struct parser *parser, const char *expected)
{
	die("%s: expected %s %s%s", quoted(parser->text), expected,
	    parser->rest.len > 0 ? "at " : "at the end",
	    parser->rest.len > 0 ? quoted(parser->rest) : "");
}

/* Removes and returns the next character if it is one of `symbols`. */
static struct view take_symbol(struct parser *parser, const char *symbols)
{
	parser->rest = view_trim(parser->rest);

	bool is_next =
		parser->rest.len > 0 && parser->rest.at[0] && strchr(symbols, parser->rest.at[0]);
	struct view symbol = view_first(parser->rest, is_next);

	parser->rest = view_after(parser->rest, is_next);
	return symbol;
}

static bool takes(struct parser *parser, const char *symbol)
{
	return take_symbol(parser, symbol).len > 0;
}

/* A name or a number, with the sign of an exponent. */
static struct view take_word(struct parser *parser, bool is_number)
{
	struct view word = { parser->rest.at, 0 };

	for (; word.len < parser->rest.len; word.len++) {
		unsigned char next = (unsigned char)word.at[word.len];
		bool is_sign = is_number && (next == '-' || next == '+') &&
			       (view_ends_with(word, "e") || view_ends_with(word, "E"));

		if (!isalnum(next) && next != '_' && next != '.' && next < 0x80 && !is_sign)
			break;
	}
	parser->rest = view_after(parser->rest, word.len);
	return word;
}

static size_t add_step(const struct parser *parser, struct step step)
{
	ARRAY_PUSH(parser->formulas->steps, step);
	return parser->formulas->steps.len - 1;
}

static size_t add_constant(const struct parser *parser, struct number value)
{
	return add_step(parser,
			(struct step){ .column = NOT_FOUND, .constant = integer_if_whole(value) });
}

static size_t add_operation(const struct parser *parser, struct view name, size_t a, size_t b)
{
	return add_step(parser, (struct step){ .operation = find_operation(name), .a = a, .b = b });
}

static size_t add_column(const struct parser *parser, struct view name)
{
	const struct formulas *formulas = parser->formulas;
	size_t earlier = header_find(&formulas->names, name);

	if (earlier != NOT_FOUND)
		return formulas->results.at[earlier];
	return add_step(parser,
			(struct step){ .column = tsv_require(formulas->in, view_dup(name)) });
}

static size_t parse_sum(struct parser *parser);

/* After the opening parenthesis. Further arguments fold: max(a, b, c) is max(max(a, b), c). */
static size_t parse_call(struct parser *parser, struct view name)
{
	const struct operation *function = find_operation(name);
	size_t count = 1;

	if (!function)
		die("%s: there is no function %s; see tsv-calc --help", quoted(parser->text),
		    quoted(name));

	size_t result = parse_sum(parser);

	for (; count < function->most && takes(parser, ","); count++)
		result = add_operation(parser, name, result, parse_sum(parser));
	if (count < function->least)
		refuse(parser, "a comma and another argument");
	if (!takes(parser, ")"))
		refuse(parser, "\")\"");
	if (count == 1)
		return add_operation(parser, name, result,
				     add_constant(parser, number_of_integer(0)));
	return result;
}

static size_t parse_operand(struct parser *parser)
{
	struct view word;
	struct number value;

	if (takes(parser, "(")) {
		size_t inner = parse_sum(parser);

		if (!takes(parser, ")"))
			refuse(parser, "\")\"");
		return inner;
	}
	if (takes(parser, "{")) {
		if (!view_split(&parser->rest, '}', &word) || !parser->rest.at)
			refuse(parser, "\"}\"");
		return add_column(parser, word);
	}

	bool is_number = parser->rest.len > 0 &&
			 (isdigit((unsigned char)parser->rest.at[0]) || parser->rest.at[0] == '.');

	word = take_word(parser, is_number);
	if (word.len == 0)
		refuse(parser, "a column or a number");
	if (!is_number)
		return takes(parser, "(") ? parse_call(parser, word) : add_column(parser, word);
	if (!parse_number(word, &value) && !amount_in(UNIT_BYTES, word, &value))
		die("%s: %s is not a number, or a size such as 2MiB", quoted(parser->text),
		    quoted(word));
	return add_constant(parser, value);
}

/* As in mathematics, -2^2 is -4, and 2^3^2 is 2^9. */
static size_t parse_factor(struct parser *parser)
{
	struct view sign = take_symbol(parser, "+-");
	size_t result;

	if (++parser->depth > DEEPEST)
		die("%s: it nests deeper than the limit of %d", quoted(parser->text), DEEPEST);
	if (sign.len > 0) {
		result = add_constant(parser, number_of_integer(0));
		result = add_operation(parser, sign, result, parse_factor(parser));
	} else {
		result = parse_operand(parser);
		if (takes(parser, "^"))
			result = add_operation(parser, VIEW("^"), result, parse_factor(parser));
	}
	parser->depth--;
	return result;
}

static size_t parse_chain(struct parser *parser, const char *symbols,
			  size_t (*parse_link)(struct parser *parser))
{
	size_t result = parse_link(parser);

	for (struct view symbol; (symbol = take_symbol(parser, symbols)).len > 0;)
		result = add_operation(parser, symbol, result, parse_link(parser));
	return result;
}

static size_t parse_product(struct parser *parser)
{
	return parse_chain(parser, "*/%", parse_factor);
}

static size_t parse_sum(struct parser *parser)
{
	return parse_chain(parser, "+-", parse_product);
}

void formulas_add(struct formulas *formulas, struct view text)
{
	struct parser parser = { formulas, text, text, 0 };
	struct view name = { 0 };

	view_split(&parser.rest, '=', &name);
	name = view_trim(name);
	if (name.len == 0)
		die("%s: the new column needs a name before the equals sign", quoted(text));
	if (header_find(&formulas->in->header, name) != NOT_FOUND)
		die("%s: the input already has a column %s", quoted(text), quoted(name));

	size_t result = parse_sum(&parser);

	if (parser.rest.len > 0)
		refuse(&parser, "one of + - * / % ^");
	header_add(&formulas->names, name);
	ARRAY_PUSH(formulas->results, result);
}

void formulas_evaluate(const struct formulas *formulas, const struct tsv_reader *row,
		       struct number *values)
{
	for (size_t i = 0; i < formulas->steps.len; i++) {
		const struct step *step = &formulas->steps.at[i];

		if (step->operation)
			values[i] = operate(step->operation, values[step->a], values[step->b]);
		else if (step->column == NOT_FOUND)
			values[i] = step->constant;
		else if (!tsv_number(row, step->column, &values[i]))
			values[i] = number_of_real(NAN);
	}
}
