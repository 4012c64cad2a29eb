/* The expressions of tsv-calc(1), as one list of steps that each give a number. */
#pragma once

#include "cmd/tsv-calc/arithmetic.h"
#include "common/pipe/tsv_reader.h"

/* An operation on two earlier steps; failing that, a cell; failing that, a constant. */
struct step {
	const struct operation *operation;
	size_t a, b;
	size_t column;
	struct number constant;
};

/* It starts zeroed but for `in`. */
struct formulas {
	const struct tsv_reader *in;
	struct header names;   /* of the new columns */
	ARRAY(size_t) results; /* the step that gives each */
	ARRAY(struct step) steps;
};

/* Adds NAME=EXPRESSION, which may use the input's columns and earlier names. Dies if it is wrong.
 */
void formulas_add(struct formulas *formulas, struct view text);

/* Sets a value for each step, from the current row. NAN is "not measured". */
void formulas_evaluate(const struct formulas *formulas, const struct tsv_reader *row,
		       struct number *values);
