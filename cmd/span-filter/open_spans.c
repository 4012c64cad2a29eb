#include "cmd/span-filter/open_spans.h"

#include <search.h>

static int by_key(const void *a, const void *b)
{
	const struct span *left = a, *right = b;

	return view_compare(left->key, right->key);
}

struct span *open_spans_add(struct open_spans *set, struct view key)
{
	struct span *span = allocate(1, sizeof *span + key.len);
	struct span **place;

	span->key = (struct view){ memcpy(span + 1, key.at, key.len), key.len };
	place = tsearch(span, &set->tree, by_key);
	if (!place)
		die("out of memory");
	if (*place != span)
		span->outer = *place;
	*place = span;
	span->older = set->newest;
	*(span->older ? &span->older->newer : &set->oldest) = span;
	set->newest = span;
	return span;
}

struct span *open_spans_find(const struct open_spans *set, struct view key)
{
	struct span **place = tfind(&(struct span){ .key = key }, &set->tree, by_key);

	return place ? *place : NULL;
}

void open_spans_remove(struct open_spans *set, struct span *span)
{
	if (span->outer)
		*(struct span **)tfind(span, &set->tree, by_key) = span->outer;
	else
		tdelete(span, &set->tree, by_key);
	*(span->older ? &span->older->newer : &set->oldest) = span->newer;
	*(span->newer ? &span->newer->older : &set->newest) = span->older;
	buf_free(&span->name);
	buf_free(&span->detail);
	buf_free(&span->code);
	free(span);
}
