#include "cmd/tsv-diff/pairs.h"

enum { FETCH_AHEAD = 32 };

enum row_field { BY_RUN, BY_VARIANT, BY_KEY };

static size_t field_of(const struct row *row, enum row_field field)
{
	if (field == BY_RUN)
		return row->status == STATUS_PASS ? row->run : 0;
	return field == BY_KEY ? row->key : row->variant;
}

/* A stable counting sort of the order, by a field whose values are below `limit`. */
static void sort_by(struct pairs *pairs, enum row_field field, size_t limit)
{
	const struct row *rows = pairs->table->rows.at;
	size_t count = pairs->table->rows.len;
	uint32_t *starts = allocate(limit + 1, sizeof *starts);
	uint32_t *sorted = allocate(count, sizeof *sorted);

	for (size_t i = 0; i < count; i++)
		starts[field_of(&rows[i], field) + 1]++;
	for (size_t value = 1; value < limit; value++)
		starts[value] += starts[value - 1];
	for (size_t i = 0; i < count; i++)
		sorted[starts[field_of(&rows[pairs->order[i]], field)]++] = pairs->order[i];
	free(starts);
	free(pairs->order);
	pairs->order = sorted;
}

struct pairs pairs_make(const struct sample_table *table, size_t base)
{
	struct pairs pairs = { table, base, allocate(table->rows.len, sizeof *pairs.order) };

	for (uint32_t i = 0; i < table->rows.len; i++)
		pairs.order[i] = i;
	if (table->runs.count > 1)
		sort_by(&pairs, BY_RUN, table->runs.count);
	/* Two files are read one after the other, and so are in that order already. */
	if (table->runs.count > 1 || table->columns->by != NOT_FOUND)
		sort_by(&pairs, BY_VARIANT, table->variants.count);
	sort_by(&pairs, BY_KEY, table->keys.count);
	return pairs;
}

/* The rows of a case lie all over the table, so each is fetched before its turn. */
static void fetch_ahead(const struct pairs *pairs, size_t next)
{
	const struct sample_table *table = pairs->table;
	uint32_t place = pairs->order[MIN(next + FETCH_AHEAD, table->rows.len - 1)];

	__builtin_prefetch(&table->rows.at[place]);
	for (size_t metric = 0; metric < table->columns->metrics.len; metric++)
		__builtin_prefetch(&table->values[metric].reals[place]);
}

/* Takes the rows of a key and variant from *next on, in the order. */
static void take_side(const struct pairs *pairs, size_t *next, size_t key, size_t variant,
		      struct side *side)
{
	const struct sample_table *table = pairs->table;
	const struct row *last_passed = NULL;
	size_t runs = 0;

	*side = (struct side){ .rows = pairs->order + *next };
	for (; *next < table->rows.len; ++*next) {
		const struct row *row = &table->rows.at[pairs->order[*next]];

		if (row->key != key || row->variant != variant)
			break;
		fetch_ahead(pairs, *next);
		side->len++;
		if (row->status == STATUS_PASS) {
			side->passed++;
			side->idle |= row->idle;
			runs += !last_passed || last_passed->run != row->run;
			last_passed = row;
			if (table->traits.len > 0 && side->traits.len == 0)
				side->traits = intern_key(&table->statements,
							  table->traits.at[pairs->order[*next]]);
		} else {
			side->bad += status_is_bad(row->status);
			if (!side->worst || row->status > side->worst->status)
				side->worst = row;
		}
	}
	side->by_run = runs > 1 && side->passed > runs;
	side->is_one_run = runs == 1 && table->columns->runs.len > 0 &&
			   (side->passed > 1 || table->columns->sample != NOT_FOUND);
	side->has_like_rows = side->passed > runs;
	if (side->by_run)
		side->passed = runs;
}

static size_t key_at(const struct pairs *pairs, size_t place)
{
	return pairs->table->rows.at[pairs->order[place]].key;
}

struct span pairs_span(const struct pairs *pairs, size_t start, size_t size)
{
	size_t count = pairs->table->rows.len, end = start + MIN(size, count - start);

	while (end < count && key_at(pairs, end) == key_at(pairs, end - 1))
		end++;
	return (struct span){ start, end };
}

void pairs_visit(const struct pairs *pairs, struct span span,
		 void (*visit)(const struct pair *pair, void *context), void *context)
{
	const struct sample_table *table = pairs->table;
	size_t variants = table->variants.count;
	struct side *sides = allocate(variants, sizeof *sides);
	size_t unnamed = intern_find(&table->variants, VIEW(""));

	for (size_t next = span.start; next < span.end;) {
		size_t key = key_at(pairs, next);

		for (size_t variant = 0; variant < variants; variant++)
			take_side(pairs, &next, key, variant, &sides[variant]);
		for (size_t variant = 0; variant < variants; variant++) {
			struct pair pair = { key, variant, &sides[pairs->base], &sides[variant] };
			/* A failure that names no variant is reported, but is not a candidate. */
			bool expected = pair.base->len > 0 && variant != unnamed;

			if (variant != pairs->base && (expected || pair.cand->len > 0))
				visit(&pair, context);
		}
	}
	free(sides);
}

/* Moves the median of `run`, if it has one, to `samples`. */
static void end_run(struct numbers *run, struct numbers *samples)
{
	if (run->len > 0)
		numbers_add(samples, numbers_percentile(run, 50));
	numbers_clear(run);
}

void side_samples(const struct sample_table *table, const struct side *side, size_t metric,
		  struct numbers *samples)
{
	static _Thread_local struct numbers run;
	const struct numbers *values = &table->values[metric];
	uint32_t current = 0;

	numbers_clear(samples);
	for (size_t i = 0; i < side->len; i++) {
		uint32_t place = side->rows[i];

		if (isnan(values->reals[place]))
			continue;
		if (side->by_run && table->rows.at[place].run != current) {
			end_run(&run, samples);
			current = table->rows.at[place].run;
		}
		numbers_add_from(side->by_run ? &run : samples, values, place);
	}
	if (side->by_run)
		end_run(&run, samples);
}
