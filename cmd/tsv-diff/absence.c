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
		size_t *runs =
			MAP_ADD(absence.runs, name_family(&name, table, row->key, row->variant), 0);
		size_t run[2] = { (size_t)(runs - absence.runs.at), row->run }, known = seen.count;

		*runs += row->status == STATUS_PASS && intern_add(&seen, KEY_OF(run)) == known;
	}
	intern_free(&seen);
	return absence;
}

size_t absence_runs(const struct absence *absence, size_t key, size_t variant)
{
	struct buf name = { 0 };
	const size_t *runs =
		MAP_FIND(absence->runs, name_family(&name, absence->table, key, variant));

	buf_free(&name);
	return runs ? *runs : 0;
}
