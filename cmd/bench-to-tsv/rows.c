#include "cmd/bench-to-tsv/rows.h"

#include <math.h>
#include <zlib.h>

/* How often each text has been counted. */
struct census {
	struct intern texts;
	ARRAY(uint64_t) counts;
};

/* A name and job. Its samples and launches are numbered on from one run to the next. */
struct label {
	uint64_t samples, launches;
};

/* Files that tsv-each has labelled are runs of the same benchmarks. */
#define COMMON_TRAITS "file=run"

struct rows {
	struct measures *measures;
	struct tsv_writer out;
	struct tally *tally;
	struct census
		settings; /* the benchmarks of each name and job, and of each setting of theirs */
	struct intern label_cells;
	ARRAY(struct label) labels;
	struct census launches; /* holds the number that each launch has for a label */

	/* Of the current benchmark. */
	ARRAY(struct measure *) used;
	bool *is_used;               /* by measure */
	const struct value **values; /* of the current row, by column */
	struct buf text;
};

static uint64_t *count_of(struct census *census, struct view text)
{
	size_t place = intern_add(&census->texts, text);

	if (place == census->counts.len)
		ARRAY_PUSH(census->counts, 0);
	return &census->counts.at[place];
}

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
	return count_of(&rows->settings, buf_view(&rows->text));
}

static void count_settings(struct rows *rows, const struct benchmark *benchmark)
{
	++*count_with(rows, benchmark, VIEW(""));
	for (struct view rest = benchmark->settings, setting; view_split(&rest, '\n', &setting);)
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
static size_t label_of(struct rows *rows, const struct benchmark *benchmark)
{
	uint64_t namesakes = *count_with(rows, benchmark, VIEW(""));
	struct buf cells = { 0 };
	size_t label;

	set_cells(&cells, benchmark);
	for (struct view rest = benchmark->settings, setting; view_split(&rest, '\n', &setting);) {
		if (*count_with(rows, benchmark, setting) < namesakes)
			tsv_escape(extend_job(&cells), setting);
	}
	if (benchmark->original->namesakes > 0)
		buf_printf(extend_job(&cells), "name not unique (%08x)",
			   benchmark->original->digest);
	label = intern_add(&rows->label_cells, buf_view(&cells));
	if (label == rows->labels.len)
		ARRAY_PUSH(rows->labels, (struct label){ 0 });
	buf_free(&cells);
	return label;
}

static uint64_t launch_number(struct rows *rows, size_t label, const struct sample *sample)
{
	const uint64_t launch[] = { label, sample->launch, sample->fork };
	uint64_t *number = count_of(&rows->launches, KEY_OF(launch));

	if (*number == 0)
		*number = ++rows->labels.at[label].launches;
	return *number;
}

static void note_measures(struct rows *rows, const struct sample *sample)
{
	for (const struct value *value = sample->values; value; value = value->next) {
		if (!rows->is_used[value->measure])
			ARRAY_PUSH(rows->used, &rows->measures->all.at[value->measure]);
		rows->is_used[value->measure] = true;
	}
}

static void state_traits(struct rows *rows, const struct measure *measure, double resolution)
{
	struct traits traits = measure->traits;

	traits.resolution = resolution;
	schema_state_traits(&rows->text, header_name(&rows->measures->columns, measure->place),
			    traits);
}

/* Gives each of a benchmark's measures its column. */
static void place_measures(struct rows *rows, const struct benchmark *benchmark)
{
	rows->used.len = 0;
	note_measures(rows, &benchmark->once);
	for (const struct sample *sample = benchmark->first; sample; sample = sample->next)
		note_measures(rows, sample);
	measures_place(rows->measures, rows->used.at, rows->used.len);
	for (size_t i = 0; i < rows->used.len; i++)
		rows->is_used[rows->used.at[i] - rows->measures->all.at] = false;
}

/* Fills the values that are still unset, and returns whether it filled any. */
static bool take_values(struct rows *rows, const struct sample *sample)
{
	bool any = false;

	for (const struct value *value = sample->values; value; value = value->next) {
		size_t place = rows->measures->all.at[value->measure].place;

		if (!rows->values[place] && isfinite(value->real)) {
			rows->values[place] = value;
			any = true;
		}
	}
	return any;
}

static void write_outcome(struct rows *rows, size_t label, enum status status, struct view message)
{
	tsv_put_raw(&rows->out, intern_key(&rows->label_cells, label), 2);
	tsv_put_empty(&rows->out, 1);
	result_put(&rows->out, rows->tally, status, message);
	tsv_put_empty(&rows->out, rows->out.width - rows->out.cells - 1);
	tsv_put_str(&rows->out, COMMON_TRAITS);
	tsv_end_row(&rows->out);
}

/* Writes the values that were taken, and leaves them unset. */
static void write_sample(struct rows *rows, size_t label, const struct sample *sample)
{
	tsv_put_raw(&rows->out, intern_key(&rows->label_cells, label), 2);
	tsv_put_uint(&rows->out, ++rows->labels.at[label].samples);
	result_put(&rows->out, rows->tally, STATUS_PASS, VIEW(""));
	rows->text.len = 0;
	buf_add_str(&rows->text, COMMON_TRAITS);
	for (size_t i = 0; i < rows->measures->columns.width; i++) {
		const struct value *value = rows->values[i];

		tsv_put_real(&rows->out, value ? value->real : NAN);
		if (value)
			state_traits(rows, &rows->measures->all.at[value->measure],
				     value->resolution);
		rows->values[i] = NULL;
	}
	tsv_put_uint(&rows->out, launch_number(rows, label, sample));
	tsv_put(&rows->out, buf_view(&rows->text));
	tsv_end_row(&rows->out);
}

static void write_samples(struct rows *rows, size_t label, const struct benchmark *benchmark)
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
	for (size_t i = 0; i < rows->measures->columns.width; i++)
		header_add(&header, header_name(&rows->measures->columns, i));
	header_add_words(&header, "iteration " TRAITS_COLUMN);
	rows->out = tsv_start(output, &header);
}

void write_rows(struct results *results, struct output *output, struct tally *tally)
{
	struct benchmark **all = results->benchmarks.at;
	struct rows rows = { .measures = &results->measures, .tally = tally };

	rows.is_used = allocate(rows.measures->all.len, sizeof *rows.is_used);
	for (size_t i = 0; i < results->benchmarks.len; i++) {
		count_settings(&rows, all[i]);
		mark_namesake(all[i]);
		if (all[i]->status == STATUS_PASS)
			place_measures(&rows, all[i]);
	}
	write_header(&rows, output);
	rows.values = allocate(rows.measures->columns.width, sizeof(struct value *));
	for (size_t i = 0; i < results->benchmarks.len; i++) {
		if (all[i]->dropped)
			continue;
		if (all[i]->status == STATUS_PASS)
			write_samples(&rows, label_of(&rows, all[i]), all[i]);
		else
			write_outcome(&rows, label_of(&rows, all[i]), all[i]->status,
				      all[i]->message);
	}
}
