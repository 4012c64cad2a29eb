#include "cmd/nettrace-to-tsv/id_table.h"

void *id_table_add(struct id_table *table, uint64_t id, size_t row_size)
{
	return *MAP_ADD(table->rows, KEY_OF(id), arena_allocate(&table->arena, row_size));
}

void *id_table_search(struct id_table *table, uint64_t id)
{
	void **row = MAP_FIND(table->rows, KEY_OF(id));

	if (!row)
		return NULL;
	table->recent[id % ID_TABLE_RECENT] = (struct recent_row){ id, *row };
	return *row;
}

void id_table_free(struct id_table *table)
{
	intern_free(&table->rows.keys);
	free(table->rows.at);
	arena_free(&table->arena);
	*table = (struct id_table){ 0 };
}
