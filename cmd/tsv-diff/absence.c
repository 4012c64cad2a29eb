#include "cmd/tsv-diff/absence.h"

static struct view name_family(struct buf *name, const struct sample_table *table, size_t key,
			       size_t variant)
{
	buf_set(name, KEY_OF(variant));
	buf_add(name, key_without_last(intern_key(&table->keys, key), table->columns->keys.len));
	return buf_view(name);
}

struct absence absence_count(const struct sample_table *table)
{
	struct absence absence = { .table = table };
	struct intern seen = { 0 };
	struct buf name = { 0 };

	for (size_t i = 0; table->runs.count > 0 && i < table->rows.len; i++) {
		const struct row *row = &table->rows.at[i];
		size_t family = intern_add(&absence.families,
					   name_family(&name, table, row->key, row->variant));
		size_t run[2] = { family, row->run }, known = seen.count;

		if (family == absence.runs.len)
			ARRAY_PUSH(absence.runs, 0);
		if (row->status == STATUS_PASS && intern_add(&seen, KEY_OF(run)) == known)
			absence.runs.at[family]++;
	}
	intern_free(&seen);
	buf_free(&name);
	return absence;
}

size_t absence_runs(const struct absence *absence, size_t key, size_t variant)
{
	struct buf name = { 0 };
	size_t family =
		intern_find(&absence->families, name_family(&name, absence->table, key, variant));

	buf_free(&name);
	return family == NOT_FOUND ? 0 : absence->runs.at[family];
}
