#include "cmd/bench-to-tsv/results.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/base/text.h"
#include "common/stream/column_name.h"

enum { MOST_HELD = 128 << 20, MOST_MEASURES = 1000 };

void results_start(struct results *results)
{
	*results = (struct results){ 0 };
	header_add_words(&results->measures, "time_ns");
}

void results_free(struct results *results)
{
	header_free(&results->measures);
	free(results->benchmarks.at);
	intern_free(&results->run_keys);
	buf_free(&results->text);
	arena_free(&results->arena);
}

void *results_allocate(struct results *results, size_t size)
{
	results->held += size;
	if (results->held > MOST_HELD)
		die("%s: the results take more than the limit of %d MiB", results->input->name,
		    MOST_HELD >> 20);
	return arena_allocate(&results->arena, size);
}

struct view results_keep(struct results *results, struct view text)
{
	char *copy = results_allocate(results, text.len + 1);

	if (text.len > 0)
		memcpy(copy, text.at, text.len);
	return (struct view){ copy, text.len };
}

struct view results_format(struct results *results, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		die("out of memory");
	va_end(arguments);
	results->text.len = 0;
	buf_add_str(&results->text, text);
	free(text);
	return buf_view(&results->text);
}

/* The caller frees the result. */
static struct buf key_of(struct view name, struct view job)
{
	struct buf key = { 0 };

	buf_add(&key, name);
	buf_add_char(&key, '\0');
	buf_add(&key, job);
	return key;
}

struct benchmark *find_benchmark(struct results *results, struct view name, struct view job)
{
	struct buf key = key_of(name, job);
	size_t place = intern_find(&results->run_keys, buf_view(&key));

	buf_free(&key);
	return place == NOT_FOUND ? NULL : results->benchmarks.at[results->run_start + place];
}

struct benchmark *get_benchmark(struct results *results, struct view name, struct view job)
{
	struct benchmark *benchmark = find_benchmark(results, name, job);
	struct buf key;

	if (benchmark)
		return benchmark;
	benchmark = results_allocate(results, sizeof *benchmark);
	benchmark->name = results_keep(results, name);
	benchmark->job = results_keep(results, job);
	ARRAY_PUSH(results->benchmarks, benchmark);
	key = key_of(name, job);
	intern_add(&results->run_keys, buf_view(&key));
	buf_free(&key);
	return benchmark;
}

struct benchmark *add_benchmark(struct results *results, struct view name, struct view job)
{
	struct benchmark *first = find_benchmark(results, name, job);

	while (first && find_benchmark(results, name, job))
		name = results_format(results, "%.*s #%zu", VIEW_ARGS(first->name),
				      ++first->namesakes + 1);
	return get_benchmark(results, name, job);
}

void end_run(struct results *results)
{
	struct benchmark **all = results->benchmarks.at;
	bool one_job = true;

	for (size_t i = results->run_start; i < results->benchmarks.len; i++)
		one_job &= view_equal(all[i]->job, all[results->run_start]->job);
	for (size_t i = results->run_start; one_job && i < results->benchmarks.len; i++)
		all[i]->job = VIEW("");
	results->run_start = results->benchmarks.len;
	intern_free(&results->run_keys);
}

void fail_benchmark(struct results *results, struct benchmark *benchmark, struct view message)
{
	if (benchmark->status == STATUS_FAIL)
		return;
	benchmark->status = STATUS_FAIL;
	benchmark->message = results_keep(results, message.len > 0 ? message : VIEW("it failed"));
}

struct sample *add_sample(struct results *results, struct benchmark *benchmark)
{
	struct sample *sample = results_allocate(results, sizeof *sample);

	if (benchmark->first)
		benchmark->last->next = sample;
	else
		benchmark->first = sample;
	benchmark->last = sample;
	return sample;
}

struct sample *add_timing(struct results *results, struct benchmark *benchmark, double time_ns)
{
	struct sample *sample = add_sample(results, benchmark);

	if (!isfinite(time_ns) || time_ns < 0)
		die("%s: a time of %s is absent, negative or not finite", results->input->name,
		    quoted(benchmark->name));
	set_value(results, sample, TIME_MEASURE, time_ns);
	return sample;
}

size_t measure_named(struct results *results, struct view counter)
{
	struct buf name = { 0 };
	size_t measure;

	column_name_add(&name, counter);
	/* Other programs would not take a column with one of these names for a measure. */
	if (name.len == 0 ||
	    schema_role(buf_view(&name), AMONG_MEASURES, (struct survey){ 0 }) != ROLE_METRIC ||
	    view_is_one_of(buf_view(&name), "name job status message verdict"))
		column_name_add(&name, VIEW("counter"));
	measure = header_find(&results->measures, buf_view(&name));
	if (measure == NOT_FOUND && results->measures.width == MOST_MEASURES)
		die("%s: more than %d kinds of counter", results->input->name, MOST_MEASURES);
	if (measure == NOT_FOUND)
		measure = header_add(&results->measures, buf_view(&name));
	buf_free(&name);
	return measure;
}

void set_value(struct results *results, struct sample *sample, size_t measure, double real)
{
	struct value *value = results_allocate(results, sizeof *value);

	*value = (struct value){ sample->values, measure, real };
	sample->values = value;
}

void set_named(struct results *results, struct sample *sample, const char *counter, double real)
{
	set_value(results, sample, measure_named(results, view_of(counter)), real);
}

double nanoseconds_in(struct view unit)
{
	static const struct {
		const char *names;
		double nanoseconds;
	} units[] = {
		{ "ns", 1 },        { "us \u03BCs \u00B5s", 1e3 },
		{ "ms msec", 1e6 }, { "s", 1e9 },
		{ "m", 6e10 },      { "h", 3.6e12 },
	};

	for (size_t i = 0; i < LENGTH_OF(units); i++)
		if (view_is_one_of(unit, units[i].names))
			return units[i].nanoseconds;
	return NAN;
}
