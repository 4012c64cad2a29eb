#include "cmd/tsv-diff/absence.h"

static size_t number_family(struct absence *absence, size_t key, size_t variant)
{
	const struct sample_table *table = absence->table;
	size_t family;

	absence->scratch.len = 0;
	buf_add(&absence->scratch, KEY_OF(variant));
	buf_add(&absence->scratch,
		key_without_last(intern_key(&table->keys, key), table->columns->keys.len));
	family = intern_add(&absence->families, buf_view(&absence->scratch));
	if (family == absence->runs.len)
		ARRAY_PUSH(absence->runs, 0);
	return family;
}

struct absence absence_count(const struct sample_table *table)
{
	struct absence absence = { .table = table };
	struct intern seen = { 0 };

	for (size_t i = 0; table->runs.count > 0 && i < table->rows.len; i++) {
		const struct row *row = &table->rows.at[i];
		size_t run[2] = { number_family(&absence, row->key, row->variant), row->run };
		size_t known = seen.count;

		if (row->status == STATUS_PASS && intern_add(&seen, KEY_OF(run)) == known)
			absence.runs.at[run[0]]++;
	}
	intern_free(&seen);
	return absence;
}

size_t absence_runs(struct absence *absence, size_t key, size_t variant)
{
	size_t family = number_family(absence, key, variant);

	return absence->runs.at[family];
}
