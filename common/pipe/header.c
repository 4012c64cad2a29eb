#include "common/pipe/header.h"

#include <ctype.h>

#include "common/base/text.h"

/* The caller frees the result. */
static struct buf fold(struct view name)
{
	struct buf folded = { 0 };

	buf_add(&folded, view_trim(name));
	for (size_t i = 0; i < folded.len; i++)
		folded.at[i] = (char)tolower((unsigned char)folded.at[i]);
	return folded;
}

size_t header_add(struct header *header, struct view name)
{
	struct buf folded;
	size_t alike;

	if (header->width == MAX_COLUMNS)
		die("more columns than the limit of %d", MAX_COLUMNS);
	if (intern_add(&header->names, name) < header->width)
		die("the column %s is repeated", quoted(name));
	folded = fold(name);
	alike = intern_add(&header->folded, buf_view(&folded));
	buf_free(&folded);
	if (alike < header->folded_column.len)
		header->folded_column.at[alike] = NOT_FOUND;
	else
		ARRAY_PUSH(header->folded_column, header->width);
	return header->width++;
}

void header_add_words(struct header *header, const char *names)
{
	FOR_WORDS (name, view_of(names))
		header_add(header, name);
}

struct view header_name(const struct header *header, size_t column)
{
	return intern_key(&header->names, column);
}

size_t header_find(const struct header *header, struct view name)
{
	size_t found = intern_find(&header->names, name);
	struct buf folded;

	if (found != NOT_FOUND)
		return found;
	folded = fold(name);
	found = intern_find(&header->folded, buf_view(&folded));
	buf_free(&folded);
	return found == NOT_FOUND ? NOT_FOUND : header->folded_column.at[found];
}

size_t header_find_status(const struct header *header)
{
	size_t status = header_find(header, VIEW("status"));

	if (status == NOT_FOUND || header_find(header, VIEW("message")) != status + 1)
		return NOT_FOUND;
	return status;
}

size_t header_find_measure(const struct header *header, const char *name)
{
	size_t column = header_find(header, view_of(name));

	return column > header_find_status(header) ? column : NOT_FOUND;
}

size_t header_match(const struct header *header, const struct header *other, size_t column)
{
	struct view name = header_name(other, column);
	size_t match = header_find(header, name);

	/* `Size` must not take the place of `size` when the other header has both. */
	if (match != NOT_FOUND && header_find(other, header_name(header, match)) != column)
		return NOT_FOUND;
	return match;
}

static void add_range(struct header *to, const struct header *from, size_t start, size_t end,
		      const struct header *except)
{
	for (size_t i = start; i < end; i++)
		if (!except || header_match(except, from, i) == NOT_FOUND)
			header_add(to, header_name(from, i));
}

void header_add_first(struct header *header, const struct header *from, size_t count)
{
	add_range(header, from, 0, count, NULL);
}

void header_merge(struct header *header, const struct header *more)
{
	size_t labels = MIN(header_find_status(header), header->width);
	size_t more_labels = header_find_status(more);
	struct header merged = { 0 };

	if (more_labels == NOT_FOUND)
		more_labels = 0;
	add_range(&merged, header, 0, labels, NULL);
	add_range(&merged, more, 0, more_labels, header);
	add_range(&merged, header, labels, header->width, NULL);
	add_range(&merged, more, more_labels, more->width, header);
	header_free(header);
	*header = merged;
}

void header_free(struct header *header)
{
	intern_free(&header->names);
	intern_free(&header->folded);
	free(header->folded_column.at);
	*header = (struct header){ 0 };
}
