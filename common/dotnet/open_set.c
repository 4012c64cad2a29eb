#include "common/dotnet/open_set.h"

#include <search.h>

static int by_key(const void *a, const void *b)
{
	const struct opened *left = a, *right = b;

	return view_compare(left->key, right->key);
}

void *open_add(struct open_set *set, struct view key, size_t size)
{
	char *bytes = allocate(1, size + key.len);
	struct opened *item = (void *)bytes, *older = set->newest;
	void **place;

	item->key = (struct view){ memcpy(bytes + size, key.at, key.len), key.len };
	place = tsearch(item, &set->tree, by_key);
	if (!place)
		die("out of memory");
	if (*place != item)
		item->outer = *place;
	item->older = older;
	*(older ? &older->newer : &set->oldest) = item;
	return *place = set->newest = item;
}

void *open_find(const struct open_set *set, struct view key)
{
	void **place = tfind(&(struct opened){ .key = key }, &set->tree, by_key);

	return place ? *place : NULL;
}

void open_remove(struct open_set *set, struct opened *item)
{
	struct opened *older = item->older, *newer = item->newer;
	void **place = tfind(item, &set->tree, by_key);

	if (*place == item && !item->outer) {
		tdelete(item, &set->tree, by_key);
	} else {
		while (*place != item)
			place = &((struct opened *)*place)->outer;
		*place = item->outer;
	}
	*(older ? &older->newer : &set->oldest) = newer;
	*(newer ? &newer->older : &set->newest) = older;
	free(item);
}
