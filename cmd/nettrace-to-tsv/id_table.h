/* Rows found by the number that a trace gives them. A table starts zeroed and owns its rows. */
#pragma once

#include "common/base/intern.h"

enum { ID_TABLE_RECENT = 256 };

struct id_table {
	MAP(void *) rows;
	struct arena arena;
	struct recent_row {
		uint64_t id;
		void *row;
	} recent[ID_TABLE_RECENT]; /* spares most events the hashing */
};

/* The row, zeroed if it is new. It does not move. */
void *id_table_add(struct id_table *table, uint64_t id, size_t row_size);

void *id_table_search(struct id_table *table, uint64_t id);

/* The row, or NULL. */
static inline void *id_table_find(struct id_table *table, uint64_t id)
{
	const struct recent_row *recent = &table->recent[id % ID_TABLE_RECENT];

	return recent->row && recent->id == id ? recent->row : id_table_search(table, id);
}

/* Leaves an empty table. */
void id_table_free(struct id_table *table);
