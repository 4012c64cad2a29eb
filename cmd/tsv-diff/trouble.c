#include "cmd/tsv-diff/trouble.h"

#include "common/base/text.h"
#include "common/compare/comparison.h"

enum { VARIANTS_SHOWN = 10 };

/* Adds the worst row of all, if any did not pass, since it would otherwise be lost. */
static _Noreturn void die_with_worst_row(const struct sample_table *table, struct buf *message)
{
	const struct row *worst = table->rows.at;

	for (size_t i = 1; i < table->rows.len; i++)
		if (table->rows.at[i].status > worst->status)
			worst = &table->rows.at[i];
	if (worst->status != STATUS_PASS)
		buf_printf(message, "; a row of %s has the status %s: %s",
			   quoted(intern_key(&table->variants, worst->variant)),
			   status_name(worst->status), complaint_of(table, worst).message.at);
	die("%s", buf_str(message));
}

static _Noreturn void refuse_variants(const struct sample_table *table, const char *problem)
{
	struct view by = header_name(&table->columns->header, table->columns->by);
	struct buf message = { 0 };

	buf_printf(&message, "%s; %s holds ", problem, by.at);
	for (size_t i = 0; i < MIN(table->variants.count, VARIANTS_SHOWN); i++)
		buf_printf(&message, "%s%s", i > 0 ? ", " : "",
			   quoted(intern_key(&table->variants, i)));
	if (table->variants.count > VARIANTS_SHOWN)
		buf_add_str(&message, "...");
	die_with_worst_row(table, &message);
}

static size_t find_usual_base(const struct sample_table *table)
{
	size_t base = NOT_FOUND;

	for (size_t i = 0; i < table->variants.count; i++) {
		if (!is_usual_base(intern_key(&table->variants, i)))
			continue;
		if (base != NOT_FOUND)
			refuse_variants(table, "two values could be the base, so use --base");
		base = i;
	}
	if (base == NOT_FOUND)
		refuse_variants(table, "no value is base or baseline, so use --base");
	return base;
}

size_t find_base(const struct sample_table *table, const char *wanted)
{
	size_t base =
		wanted ? intern_find(&table->variants, view_of(wanted)) : find_usual_base(table);

	if (base == NOT_FOUND)
		refuse_variants(table,
				text_printf("--base: no row is of %s", quoted(view_of(wanted))));
	if (table->variants.count == 1)
		refuse_variants(table, "nothing to compare: there is no candidate");
	return base;
}

void die_of_nothing_compared(const struct sample_table *table, bool any_case_shared)
{
	const struct columns *columns = table->columns;
	struct buf message = { 0 };

	buf_add_str(&message, "nothing to compare: ");
	if (columns->metrics.len == 0) {
		buf_add_str(&message, "no column holds a numeric measure");
	} else if (!any_case_shared) {
		buf_add_str(&message, "no case is on both sides (see --key); the keys are ");
		FOR_EACH (key, columns->keys)
			buf_printf(&message, "%s%s", key > columns->keys.at ? ", " : "",
				   header_name(&columns->header, *key).at);
	} else {
		buf_add_str(&message, "no metric was measured on both sides");
	}
	die_with_worst_row(table, &message);
}
