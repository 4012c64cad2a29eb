#include "cmd/nettrace-to-tsv/counts.h"

#include "common/pipe/tsv_writer.h"

void counts_define(struct counts *counts, const struct event_kind *kind)
{
	ARRAY_PUSH(counts->kinds, (struct kind_count){ kind, 0 });
}

/* The versions of one event compare equal. */
static int compare_kinds(const void *left, const void *right)
{
	const struct event_kind *a = ((const struct kind_count *)left)->kind;
	const struct event_kind *b = ((const struct kind_count *)right)->kind;
	int order = view_compare(a->provider, b->provider);

	if (order == 0)
		order = ORDER(a->id, b->id);
	return order != 0 ? order : view_compare(a->name, b->name);
}

void counts_write(struct counts *counts)
{
	struct tsv_writer out = tsv_stdout_words("provider event id count");
	struct kind_count *kinds = counts->kinds.at;
	size_t len = counts->kinds.len;

	ARRAY_SORT(counts->kinds, compare_kinds);
	for (size_t i = 0; i < len; i++) {
		if (i + 1 < len && compare_kinds(&kinds[i], &kinds[i + 1]) == 0) {
			kinds[i + 1].count += kinds[i].count;
		} else if (kinds[i].count > 0) {
			tsv_put(&out, kinds[i].kind->provider);
			tsv_put(&out, kinds[i].kind->name);
			tsv_put_uint(&out, kinds[i].kind->id);
			tsv_put_uint(&out, kinds[i].count);
			tsv_end_row(&out);
		}
	}
}
