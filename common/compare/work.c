#include "common/compare/work.h"

#include <ctype.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { TOO_GOOD = 10 };

struct work_columns work_find(const struct header *header)
{
	return (struct work_columns){ header_find_measure(header, "command"),
				      header_find_measure(header, "stdout"),
				      header_find_measure(header, "stderr"),
				      header_find_measure(header, "expect") };
}

static size_t span(struct view text, size_t from, int (*is_kind)(int))
{
	while (from < text.len && is_kind((unsigned char)text.at[from]))
		from++;
	return from;
}

static int is_in_number(int byte)
{
	return isdigit(byte) || byte == '.' || byte == ',';
}

static int is_in_unit(int byte)
{
	return isalpha(byte) || byte > 127;
}

/* A program that says how long it took prints something else each time, so times are left out. */
static uint32_t digest_of(struct view text)
{
	uint64_t digest = 0;
	size_t start = 0;

	for (size_t at = 0; at < text.len; at++) {
		if (!isdigit((unsigned char)text.at[at]))
			continue;

		size_t end = span(text, at, is_in_number), unit = span(text, end, isblank);
		size_t after = span(text, unit, is_in_unit);

		if (view_is_one_of(view_between(text.at + unit, text.at + after),
				   "ns us µs μs ms s sec secs seconds")) {
			digest = XXH3_64bits_withSeed(text.at + start, at - start, digest);
			start = after;
		}
		at = end - 1;
	}
	digest = XXH3_64bits_withSeed(text.at + start, text.len - start, digest);
	return MAX((uint32_t)digest, WORK_SHOWN + 1);
}

static bool has_cell(const struct view *cells, size_t column)
{
	return view_trim(cell_at(cells, column)).len > 0;
}

uint32_t work_of_row(const struct work_columns *at, const struct view *cells)
{
	if (at->output == NOT_FOUND || !has_cell(cells, at->command) || has_cell(cells, at->expect))
		return WORK_SHOWN;
	if (has_cell(cells, at->output))
		return digest_of(cells[at->output]);
	return has_cell(cells, at->errors) ? digest_of(cells[at->errors]) : WORK_NOT_SHOWN;
}

void work_doubt(struct judgement *judgement, const struct metric *metric)
{
	if (metric->zero == ZERO_OK || judgement->cand.real * TOO_GOOD > judgement->base.real ||
	    !view_is_one_of(metric->name, "wall_s cpu_s task_clock_ns instructions cycles") ||
	    (judgement->verdict != VERDICT_IMPROVEMENT &&
	     judgement->verdict != VERDICT_INCONCLUSIVE))
		return;
	judgement->verdict = VERDICT_SUSPECT;
	judgement->shows_no_work = true;
}
