#include "cmd/bench-to-tsv/rows.h"

#include <math.h>
#include <zlib.h>

/* A name and job. Its samples and launches are numbered on from one run to the next. */
struct label {
	uint64_t samples, launches;
};

/* Files that tsv-each has labelled are runs of the same benchmarks. */
#define COMMON_TRAITS "file=run"

struct rows {
	struct tsv_writer out;
	struct tally *tally;
	MAP(uint64_t)
	settings; /* how many benchmarks have each name and job, and each setting of it */
	MAP(struct label) labels; /* by their cells */
	MAP(uint64_t) launches;   /* the number that each has for a label */

	ARRAY(struct measure *) used; /* by the current benchmark */
	const struct value **values;  /* of the current row, by column */
	struct buf text;
};

static void set_cells(struct buf *cells, const struct benchmark *benchmark)
{
	cells->len = 0;
	tsv_escape(cells, benchmark->name);
	buf_add_char(cells, '\t');
	tsv_escape(cells, benchmark->job);
}

/* The empty setting is the one that every benchmark has. */
static uint64_t *count_with(struct rows *rows, const struct benchmark *benchmark,
			    struct view setting)
{
	set_cells(&rows->text, benchmark);
	buf_add_char(&rows->text, '\t');
	buf_add(&rows->text, setting);
	return MAP_ADD(rows->settings, buf_view(&rows->text), 0);
}

static void count_settings(struct rows *rows, const struct benchmark *benchmark)
{
	++*count_with(rows, benchmark, VIEW(""));
	FOR_FIELDS (setting, benchmark->settings, '\n')
		if (setting.len > 0)
			++*count_with(rows, benchmark, setting);
}

/*
 * Only their order tells apart the benchmarks of one name and job in a run, and another run may
 * have others in those places. So their job gets a digest of their figures, which no other run has.
 */
static void mark_namesake(const struct benchmark *benchmark)
{
	struct benchmark *original = benchmark->original;

	if (original->namesakes == 0)
		return;
	for (const struct sample *sample = benchmark->first; sample; sample = sample->next)
		for (const struct value *value = sample->values; value; value = value->next)
			original->digest = (uint32_t)crc32(
				original->digest, (const Bytef *)&value->real, sizeof value->real);
}

static struct buf *extend_job(struct buf *cells)
{
	if (!view_ends_with(buf_view(cells), "\t"))
		buf_add_str(cells, ", ");
	return cells;
}

/* A setting that all namesakes share stays unsaid, so that runs on two machines can be compared. */
static struct label *label_of(struct rows *rows, const struct benchmark *benchmark)
{
	uint64_t namesakes = *count_with(rows, benchmark, VIEW(""));
	struct buf cells = { 0 };
	struct label *label;

	set_cells(&cells, benchmark);
	FOR_FIELDS (setting, benchmark->settings, '\n')
		if (*count_with(rows, benchmark, setting) < namesakes)
			tsv_escape(extend_job(&cells), setting);
	if (benchmark->original->namesakes > 0)
		buf_printf(extend_job(&cells), "name not unique (%08x)",
			   benchmark->original->digest);
	label = MAP_ADD(rows->labels, buf_view(&cells), (struct label){ 0 });
	buf_free(&cells);
	return label;
}

static uint64_t launch_number(struct rows *rows, struct label *label, const struct sample *sample)
{
	const uint64_t launch[] = { (uint64_t)(label - rows->labels.at), sample->launch,
				    sample->fork };

	return *MAP_ADD(rows->launches, KEY_OF(launch), ++label->launches);
}

static void note_measures(struct rows *rows, const struct sample *sample)
{
	for (const struct value *value = sample->values; value; value = value->next) {
		if (!value->measure->is_listed)
			ARRAY_PUSH(rows->used, value->measure);
		value->measure->is_listed = true;
	}
}

static void state_traits(struct rows *rows, const struct measure *measure, double resolution)
{
	struct traits traits = measure->traits;

	traits.resolution = resolution;
	schema_state_traits(&rows->text, header_name(measure_columns(), measure->place), traits);
}

/* Gives each of a benchmark's measures its column. */
static void place_measures(struct rows *rows, const struct benchmark *benchmark)
{
	rows->used.len = 0;
	note_measures(rows, &benchmark->once);
	for (const struct sample *sample = benchmark->first; sample; sample = sample->next)
		note_measures(rows, sample);
	measures_place(rows->used.at, rows->used.len);
	FOR_EACH (measure, rows->used)
		(*measure)->is_listed = false;
}

/* Fills the values that are still unset, and returns whether it filled any. */
static bool take_values(struct rows *rows, const struct sample *sample)
{
	bool any = false;

	for (const struct value *value = sample->values; value; value = value->next) {
		size_t place = value->measure->place;

		if (!rows->values[place] && isfinite(value->real)) {
			rows->values[place] = value;
			any = true;
		}
	}
	return any;
}

static void write_outcome(struct rows *rows, struct label *label, enum status status,
			  struct view message)
{
	tsv_put_raw(&rows->out, MAP_KEY(rows->labels, label), 2);
	tsv_put_empty(&rows->out, 1);
	result_put(&rows->out, rows->tally, status, message);
	tsv_put_empty(&rows->out, rows->out.width - rows->out.cells - 1);
	tsv_put_str(&rows->out, COMMON_TRAITS);
	tsv_end_row(&rows->out);
}

/* Writes the values that were taken, and leaves them unset. */
static void write_sample(struct rows *rows, struct label *label, const struct sample *sample)
{
	tsv_put_raw(&rows->out, MAP_KEY(rows->labels, label), 2);
	tsv_put_uint(&rows->out, ++label->samples);
	result_put(&rows->out, rows->tally, STATUS_PASS, VIEW(""));
	buf_set(&rows->text, VIEW(COMMON_TRAITS));
	for (size_t i = 0; i < measure_columns()->width; i++) {
		const struct value *value = rows->values[i];

		tsv_put_real(&rows->out, value ? value->real : NAN);
		if (value)
			state_traits(rows, value->measure, value->resolution);
		rows->values[i] = NULL;
	}
	tsv_put_uint(&rows->out, launch_number(rows, label, sample));
	tsv_put(&rows->out, buf_view(&rows->text));
	tsv_end_row(&rows->out);
}

static void write_samples(struct rows *rows, struct label *label, const struct benchmark *benchmark)
{
	enum statistic best = OTHER_AGGREGATE;
	bool is_first = true;

	for (const struct sample *sample = benchmark->first; sample; sample = sample->next)
		best = MIN(best, sample->statistic);
	if (best == OTHER_AGGREGATE) {
		write_outcome(rows, label, STATUS_FAIL, VIEW("it has no samples"));
		return;
	}
	place_measures(rows, benchmark);
	for (const struct sample *sample = benchmark->first; sample; sample = sample->next) {
		bool is_measured;

		if (sample->statistic != best)
			continue;
		is_measured = take_values(rows, sample);
		is_measured |= is_first && take_values(rows, &benchmark->once);
		is_first = false;
		if (is_measured)
			write_sample(rows, label, sample);
		else
			write_outcome(rows, label, STATUS_SKIP, VIEW("nothing was counted"));
	}
}

static void write_header(struct rows *rows, struct output *output)
{
	struct header header = { 0 };

	header_add_words(&header, "name job sample status message");
	header_add_first(&header, measure_columns(), measure_columns()->width);
	header_add_words(&header, "iteration " TRAITS_COLUMN);
	rows->out = tsv_start(output, &header);
}

void write_rows(struct output *output, struct tally *tally)
{
	benchmark_list all = all_benchmarks();
	struct rows rows = { .tally = tally };

	FOR_EACH (one, all) {
		count_settings(&rows, *one);
		mark_namesake(*one);
		if ((*one)->status == STATUS_PASS)
			place_measures(&rows, *one);
	}
	write_header(&rows, output);
	rows.values = allocate(measure_columns()->width, sizeof(struct value *));
	FOR_EACH (one, all) {
		if ((*one)->dropped)
			continue;
		if ((*one)->status == STATUS_PASS)
			write_samples(&rows, label_of(&rows, *one), *one);
		else
			write_outcome(&rows, label_of(&rows, *one), (*one)->status,
				      (*one)->message);
	}
}
