#include "cmd/tsv-diff/variants.h"

#include "common/base/text.h"

enum { VARIANTS_SHOWN = 10 };

static _Noreturn void refuse_variants(const struct table *table, const char *problem)
{
	struct view by = header_name(&table->columns->header, table->columns->by);
	struct buf values = { 0 };

	for (size_t i = 0; i < MIN(table->variants.count, VARIANTS_SHOWN); i++) {
		buf_separate(&values, ", ");
		buf_add_str(&values, quoted(intern_key(&table->variants, i)));
	}
	if (table->variants.count > VARIANTS_SHOWN)
		buf_add_str(&values, "...");

	/* Rows that failed before they had a variant are the likely cause. */
	for (const struct row *row = table->rows.at; row < table->rows.at + table->rows.len;
	     row++) {
		if (status_is_bad(row->status)) {
			buf_printf(&values, "; a row has status %s: %s", status_name(row->status),
				   intern_key(&table->messages, row->message).at);
			break;
		}
	}
	die("%s; %.*s holds %s", problem, VIEW_ARGS(by), buf_str(&values));
}

static size_t find_usual_base(const struct table *table)
{
	size_t base = NOT_FOUND;

	for (size_t i = 0; i < table->variants.count; i++) {
		if (!view_is_one_of(intern_key(&table->variants, i), "base baseline"))
			continue;
		if (base != NOT_FOUND)
			refuse_variants(table,
					"two values could be the base, so name it with --base");
		base = i;
	}
	if (base == NOT_FOUND)
		refuse_variants(table,
				"no value is base or baseline, so name the base with --base");
	return base;
}

size_t find_base(const struct table *table, const char *wanted)
{
	size_t base =
		wanted ? intern_find(&table->variants, view_of(wanted)) : find_usual_base(table);

	if (base == NOT_FOUND) {
		struct buf problem = { 0 };

		buf_printf(&problem, "--base: no row is of %s", quoted(view_of(wanted)));
		refuse_variants(table, buf_str(&problem));
	}
	if (table->variants.count == 1)
		refuse_variants(table, "nothing to compare: there is no candidate");
	return base;
}
