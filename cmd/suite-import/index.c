#include "cmd/suite-import/index.h"

void index_add(struct index *index, const struct node *map)
{
	for (const struct node *member = node_members(map); member; member = member->next) {
		size_t number = intern_add(&index->keys, view_of(member->key));

		if (number == index->members.len)
			ARRAY_PUSH(index->members, member);
		else
			index->members.at[number] = member;
	}
}

const struct node *index_find(const struct index *index, struct view key)
{
	size_t number = intern_find(&index->keys, key);

	return number == NOT_FOUND ? NULL : index->members.at[number];
}

void index_free(struct index *index)
{
	intern_free(&index->keys);
	free(index->members.at);
}
