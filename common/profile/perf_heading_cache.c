#include "common/profile/perf_heading_cache.h"

#include "common/base/scan.h"
#include "common/profile/perf_word.h"

enum { SHAPE_SIZE = 4 * SCAN_WIDTH, MAX_SHAPES = 4096 };

/*
 * The shape is the line up to its second colon before a blank, which should end the event, with 0
 * for every digit. It is empty if there is no such colon.
 */
static struct view find_shape(struct view line, char shape[restrict SHAPE_SIZE])
{
	bool after_time = false;

	for (size_t start = 0; start < line.len && start < SHAPE_SIZE; start += SCAN_WIDTH) {
		const char *block = line.at + start;
		uint32_t colons = scan_for(block, ':') & scan_for(block + 1, ' ');

		for (size_t i = 0; i < SCAN_WIDTH; i++)
			shape[start + i] = (char)(is_digit(block[i]) ? '0' : block[i]);
		for (; colons; colons &= colons - 1) {
			size_t len = start + (size_t)__builtin_ctz(colons) + 1;

			if (after_time && len < line.len)
				return (struct view){ shape, len };
			after_time = true;
		}
	}
	return VIEW("");
}

static void remember(heading_cache *cache, struct view shape, struct view line,
		     const struct heading *heading)
{
	if (cache->len == MAX_SHAPES)
		heading_cache_free(cache);

	struct heading *kept = MAP_ADD(*cache, shape, *heading);

	move_heading(kept, line.at, MAP_KEY(*cache, kept).at);
}

bool heading_cache_parse(heading_cache *cache, struct view line, const struct layouts *layouts,
			 struct heading *heading)
{
	char room[SHAPE_SIZE];
	struct view shape = find_shape(line, room);
	const struct heading *kept = MAP_FIND(*cache, shape);

	if (kept) {
		*heading = *kept;
		move_heading(heading, MAP_KEY(*cache, kept).at, line.at);
		heading->rest = view_after(line, shape.len);
		return true;
	}
	if (!heading_parse(line, layouts, heading))
		return false;
	if (heading_is_beyond_doubt(heading, layouts) && (heading->layout & HAS_EVENT) &&
	    heading->rest.at == line.at + shape.len)
		remember(cache, shape, line, heading);
	return true;
}

void heading_cache_free(heading_cache *cache)
{
	intern_free(&cache->keys);
	free(cache->at);
	*cache = (heading_cache){ 0 };
}
