#include "cmd/nettrace-to-tsv/id_table.h"

void *id_table_add(struct id_table *table, uint64_t id, size_t row_size)
{
	size_t number = intern_add(&table->ids, KEY_OF(id));

	if (number == table->rows.len)
		ARRAY_PUSH(table->rows, arena_allocate(&table->arena, row_size));
	return table->rows.at[number];
}

void *id_table_search(struct id_table *table, uint64_t id)
{
	size_t number = intern_find(&table->ids, KEY_OF(id));

	if (number == NOT_FOUND)
		return NULL;
	table->recent[id % ID_TABLE_RECENT] = (struct recent_row){ id, table->rows.at[number] };
	return table->rows.at[number];
}

void id_table_free(struct id_table *table)
{
	intern_free(&table->ids);
	free(table->rows.at);
	arena_free(&table->arena);
	*table = (struct id_table){ 0 };
}
