#include "cmd/bench-to-tsv/google.h"

#include <math.h>

/* What the rows of one name show together. */
struct named_rows {
	size_t count;
	double iterations; /* of the last */
	double groups;     /* so far, of rows that follow each other */
};

typedef MAP(struct named_rows) rows_by_name;

static struct named_rows *rows_named(rows_by_name *all, struct view stem, const char *suffix)
{
	struct buf name = { 0 };

	buf_add(&name, stem);
	buf_add_str(&name, suffix);
	return MAP_FIND(*all, results_take(&name));
}

/* X_mean and X_stddev together show that X was repeated. Returns the rows of X_mean, or NULL. */
static const struct named_rows *means_of(rows_by_name *all, struct view stem)
{
	return rows_named(all, stem, "_stddev") ? rows_named(all, stem, "_mean") : NULL;
}

/* A statistic of the user's own has the count of repetitions as its iterations, like the mean. */
static void split_aggregate(rows_by_name *all, struct google_run *run)
{
	enum { LONGEST_STATISTIC = 100 };

	if (run->status != STATUS_PASS || means_of(all, run->name))
		return;
	for (size_t len = run->name.len; len-- > 1 && run->name.len - len < LONGEST_STATISTIC;) {
		struct view stem = view_first(run->name, len),
			    suffix = view_after(run->name, len + 1);
		const struct named_rows *means =
			run->name.at[len] == '_' ? means_of(all, stem) : NULL;

		if (means && (view_is_one_of(suffix, "mean median stddev cv") ||
			      means->iterations == run->iterations)) {
			run->name = stem;
			run->aggregate = suffix;
			return;
		}
	}
}

static struct named_rows *add_name(rows_by_name *all, struct view name)
{
	return MAP_ADD(*all, name, (struct named_rows){ 0 });
}

/* A benchmark's rows follow each other, its aggregates last. A name that returns is another's. */
void infer_from_names(google_runs *runs)
{
	rows_by_name all = { 0 };

	FOR_EACH (run, *runs) {
		struct named_rows *rows = add_name(&all, run->name);

		rows->count++;
		rows->iterations = run->iterations;
	}
	FOR_EACH (run, *runs)
		split_aggregate(&all, run);
	FOR_EACH (run, *runs) {
		const struct named_rows *means = means_of(&all, run->name);
		bool is_sorted = means && means->count <= 1; /* one mean: the rows were sorted */
		struct named_rows *rows = add_name(&all, run->name);
		bool goes_on = run > runs->at && view_equal(run[-1].name, run->name) &&
			       (run->aggregate.len > 0 || run[-1].aggregate.len == 0);

		if (!goes_on && !is_sorted)
			rows->groups++;
		run->family[0] = rows->groups;
		run->family[1] = 0;
	}
	intern_free(&all.keys);
	free(all.at);
}

static enum statistic statistic_of(struct view aggregate)
{
	if (aggregate.len == 0)
		return MEASURED;
	if (view_is(aggregate, "median"))
		return MEDIAN;
	return view_is(aggregate, "mean") ? MEAN : OTHER_AGGREGATE;
}

static void add_run(const struct google_run *run)
{
	struct benchmark *benchmark = identify_benchmark(run->name, VIEW(""), KEY_OF(run->family));
	struct sample *sample;

	if (run->status != STATUS_PASS) {
		set_outcome(benchmark, run->status,
			    run->message.len > 0 ? run->message : VIEW("it gave no reason"));
		return;
	}
	if (statistic_of(run->aggregate) == OTHER_AGGREGATE)
		return;
	if (run->iterations == 0 && run->aggregate.len == 0)
		fail_benchmark(benchmark, VIEW("it ran no iterations"));
	sample = (run->is_rounded ? add_rounded_timing : add_timing)(benchmark, run->time_ns);
	sample->statistic = statistic_of(run->aggregate);
	sample->values->next = run->others.values;
}

void add_google_runs(google_runs *runs)
{
	FOR_EACH (run, *runs)
		add_run(run);
	FOR_EACH (run, *runs) {
		const struct benchmark *benchmark =
			identify_benchmark(run->name, VIEW(""), KEY_OF(run->family));

		if (!benchmark->first && benchmark->status == STATUS_PASS)
			die("%s: %s has a %s, but no run, median or mean", results_input()->name,
			    quoted(run->name), quoted(run->aggregate));
	}
	end_run();
	free(runs->at);
	*runs = (google_runs){ 0 };
}

void add_google_counter(struct sample *sample, struct view name, double real)
{
	struct view spelling = name;

	if (view_ends_with(name, "_per_second") || view_ends_with(name, "_PER_SECOND"))
		spelling.len -= strlen("econd");
	if (view_is(name, "bytes_per_second"))
		set_own(sample, "bytes_per_s", real);
	else if (view_is(name, "items_per_second"))
		set_own(sample, "items_per_s", real);
	else if (view_is(name, "allocs_per_iter"))
		set_own(sample, "allocation_count", real);
	else if (view_is(name, "max_bytes_used"))
		set_own(sample, "heap_peak_bytes", real);
	else
		set_value(sample, counter_measure(name, spelling), real);
}

double google_scale(struct view unit)
{
	double scale = nanoseconds_in(unit.len > 0 ? unit : VIEW("ns"));

	if (isnan(scale))
		die("%s: time_unit: %s is not ns, us, ms or s", results_input()->name,
		    quoted(unit));
	return scale;
}
