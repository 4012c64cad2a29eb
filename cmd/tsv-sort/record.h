/* A row with its sort key: bytes whose order, as memcmp sees it, is the order that was asked for.
 */
#pragma once

#include "common/pipe/tsv_reader.h"

struct sort_column {
	size_t column;
	bool is_down, is_text;
	bool has_unit; /* so a word in it is a fault */
};

typedef ARRAY(struct sort_column) sort_order;

/* Reads COLUMN[:down][:text][,...]. */
sort_order parse_order(const char *text, const struct tsv_reader *in);

/* A record is these sizes, the key and the escaped row, unaligned. No key begins another. */
struct record_head {
	uint32_t key_len, line_len;
};

/* Adds the record of the current row. */
void record_add(struct buf *to, const sort_order *order, struct tsv_reader *in);

static inline struct record_head record_head(const char *record)
{
	struct record_head head;

	memcpy(&head, record, sizeof head);
	return head;
}

static inline struct view record_key(const char *record)
{
	return (struct view){ record + sizeof(struct record_head), record_head(record).key_len };
}

static inline struct view record_line(const char *record)
{
	struct view key = record_key(record);

	return (struct view){ key.at + key.len, record_head(record).line_len };
}

static inline struct view record_whole(const char *record)
{
	struct view line = record_line(record);

	return view_between(record, line.at + line.len);
}
